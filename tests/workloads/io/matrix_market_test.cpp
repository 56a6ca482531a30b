#include <string>
#include <vector>

#include "tests/workloads/io/scratch.hpp"
#include "workloads/io/arrays/sparse.hpp"

namespace crosslane::io {
namespace {

using doctest::Contains;

struct MatrixFiles : Scratch {
  std::string matrix(const std::string& rest) { return file("%%MatrixMarket matrix " + rest); }
  SparseMatrix sparse(const std::string& rest) {
    return std::get<SparseMatrix>(read_matrix(matrix("coordinate " + rest), {}, warnings));
  }
  std::vector<double> dense(const std::string& rest) {
    return read_array(matrix(rest), {}, warnings).take<double>(warnings);
  }
  doctest::String error(const std::string& rest) {
    return refusal([&] { return dense(rest); });
  }
};

TEST_CASE_FIXTURE(MatrixFiles, "repeated entries add, and all are counted") {
  const std::string start = "real general\n2 2 5\n1 1 3\n2 2 3\n2 1 1\n1 2 1\n";
  const SparseMatrix read = sparse(start + "1 1 1\n");
  CHECK(read.row_starts() == std::vector<std::uint32_t>{0, 2, 4});
  CHECK(read.column_indices == std::vector<std::uint32_t>{0, 1, 0, 1});
  CHECK(read.values == std::vector<double>{4, 1, 1, 3});
  CHECK(!read.first_empty_row());
  CHECK(error("coordinate " + start) == Contains("promises 5 entries, but the file holds 4"));
  CHECK(error("coordinate " + start + "1 1 1\n1 1 1") == Contains("the file holds 6"));
}

TEST_CASE_FIXTURE(MatrixFiles, "every Matrix Market kind expands to its matrix") {
  using Values = std::vector<double>;
  CHECK(dense("coordinate integer symmetric\n2 2 2\n1 1 4\n2 1 7") == Values{4, 7, 7, 0});
  CHECK(dense("coordinate real skew-symmetric\n2 2 1\n2 1 7") == Values{0, -7, 7, 0});
  CHECK(dense("COORDINATE Pattern General\r\n%\r\n\r\n1 3 1\r\n1\t2\r\n") == Values{0, 1, 0});
  CHECK(dense("array real general\n2 3\n1\n2\n3\n4\n5\n6") == Values{1, 3, 5, 2, 4, 6});
  CHECK(dense("array real symmetric\n2 2\n1\n2\n3D0") == Values{1, 2, 2, 3});
  CHECK(dense("array real skew-symmetric\n3 3\n1\n2\n3") == Values{0, -1, -2, 1, 0, -3, 2, 3, 0});
  CHECK(dense("array\u00A0real general\n1 1\n\u22122") == Values{-2});
  CHECK(dense("array real general\n0 0\n").empty());
  CHECK(take_warnings() == "");
  CHECK(dense("coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1") == Values{0, 2, 2, 0});
  CHECK(take_warnings() == Contains("both sides"));
}

TEST_CASE_FIXTURE(MatrixFiles, "a Matrix Market file is never read as a table") {
  const std::string entries = "2 2 2\n1 1 4\n2 2 5\n";
  for (const char* start : {"% my matrix\n%%", "\n# mine\n%", "% "}) {
    const std::string path =
        file(start + ("MatrixMarket matrix coordinate real general\n" + entries));
    CHECK(read_array(path, {}, warnings).take<double>(warnings) == std::vector<double>{4, 0, 0, 5});
  }
  CHECK(refusal([&] { return read_array(file(entries, "a.MTX"), {}, warnings); }) ==
        Contains("banner is missing"));
}

TEST_CASE_FIXTURE(MatrixFiles, "a matrix of integers is read exactly") {
  using Integers = std::vector<std::int64_t>;
  constexpr std::int64_t odd = 9007199254740993;
  const auto numbers = [&](const std::string& rest) {
    return read_array(matrix(rest), {}, warnings).values;
  };
  CHECK(numbers("array integer skew-symmetric\n2 2\n9007199254740993") ==
        Numbers{Integers{0, -odd, odd, 0}});
  CHECK(numbers("coordinate integer general\n1 2 2\n1 2 9007199254740992\n1 2 1") ==
        Numbers{Integers{0, odd}});
  CHECK(numbers("array unsigned-integer general\n1 1\n18446744073709551615") ==
        Numbers{std::vector<std::uint64_t>{UINT64_MAX}});
  CHECK(numbers("array integer general\n1 1\n1.5") == Numbers{std::vector{1.5}});
  CHECK(take_warnings() == "");
  for (const char* field : {"integer", "real"}) {
    CHECK(sparse(field + std::string(" general\n1 1 1\n1 1 9007199254740993")).values[0] == 0x1p53);
    CHECK(take_warnings() == Contains("f64 cannot hold the integer 9007199254740993"));
  }
  CHECK(error("coordinate integer general\n1 1 2\n1 1 18446744073709551615\n1 1 1") ==
        Contains("beyond 64 bits"));
}

TEST_CASE_FIXTURE(MatrixFiles, "a huge order costs no memory") {
  const std::string huge = "real general\n2000000000 2000000000 2\n1 1 1\n2 2 1\n";
  CHECK(sparse(huge).first_empty_row() == 2);
  CHECK(sparse("real general\n3 3 2\n1 1 1\n3 3 1").first_empty_row() == 1);
  CHECK(error("coordinate " + huge) == Contains("GiB of memory"));
  CHECK(error("coordinate real general\n4294967298 4294967298 2\n1 1 1\n2 2 1") ==
        Contains("line 2: the number of rows is \"4294967298\""));
  CHECK(error("coordinate real general\n9 9 2000000000\n") == Contains("the file holds 0"));
  CHECK(error("array real general\n2000000000 2000000000\n1") == Contains("the file holds 1"));
}

TEST_CASE_FIXTURE(MatrixFiles, "a bad Matrix Market file is refused with its cause") {
  const std::string start = "coordinate real general\n2 2 1\n";
  CHECK(error(start + "0 1 1") == Contains("line 3: the row is \"0\""));
  CHECK(error(start + "1 3 1") == Contains("from 1 to 2"));
  CHECK(error(start + "1.5 1 1") == Contains("must be an integer"));
  CHECK(error(start + "1 1") == Contains("found 2 fields"));
  CHECK(error(start + "1 1 one") == Contains("\"one\" is not a number"));
  CHECK(error(start + "1 1 1,5") == Contains("--decimal-comma"));
  CHECK(error("coordinate complex general\n1 1 1\n1 1 1 1") == Contains("\"complex\""));
  CHECK(error("coordinate real symmetric\n2 3 0") == Contains("must be square"));
  CHECK(error("coordinate real skew-symmetric\n2 2 1\n1 1 5") == Contains("diagonal"));
  CHECK(error("array real general\n") == Contains("size is missing"));
}

TEST_CASE_FIXTURE(Scratch, "the corpus's matrices") {
  const std::string folder = corpus_file("mtx/");
  if (folder.empty()) return;
  const auto grid = std::get<SparseMatrix>(read_matrix(folder + "gr_30_30.mtx", {}, warnings));
  CHECK(grid.rows == 900);
  CHECK(grid.values.size() == 7744);
  CHECK(describe_shape(read_array(folder + "lp_afiro.mtx", {}, warnings).shape) == "27x51");
  CHECK(read_array(folder + "full.mtx", {}, warnings).take<double>(warnings)[1] == 0.276);
  CHECK(read_array(folder + "Trefethen_20b_rhs.mtx", {}, warnings).is_vector());
  CHECK(take_warnings() == "");
}

}  // namespace
}  // namespace crosslane::io
