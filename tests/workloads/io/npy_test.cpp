#include <cmath>
#include <limits>
#include <numeric>
#include <string>
#include <tuple>
#include <vector>

#include "tests/workloads/io/scratch.hpp"
#include "workloads/io/arrays/array.hpp"
#include "workloads/io/arrays/signal.hpp"
#include "workloads/io/arrays/table.hpp"

namespace crosslane::io {
namespace {

using doctest::Contains;

struct NpyFiles : Scratch {
  std::string npy(const std::string& type, const std::string& shape,
                  const std::vector<int>& bytes) {
    const std::string header =
        "{'descr': " + type + ", 'fortran_order': " + fortran_order + ", 'shape': " + shape + "}\n";
    std::string all = "\x93NUMPY";
    all += {version, 0, static_cast<char>(header.size())};
    all.append(version == 1 ? 1 : 3, '\0').append(header);
    for (const int byte : bytes) all += static_cast<char>(byte);
    return file(all);
  }
  std::vector<double> values(const std::string& path) {
    return read_array(path, {}, warnings).take<double>(warnings);
  }
  doctest::String error(const std::string& path) {
    return refusal([&] { return values(path); });
  }

  char version = 1;
  std::string fortran_order = "False";
};

TEST_CASE_FIXTURE(NpyFiles, "NPY types, byte orders and versions") {
  using Values = std::vector<double>;
  for (version = 1; version <= 3; ++version) {
    CHECK(values(npy("'|i1'", "(2,)", {0xFF, 2})) == Values{-1, 2});
    CHECK(values(npy("'|b1'", "(2L,)", {1, 0})) == Values{1, 0});
    CHECK(values(npy("'<u2'", "()", {1, 0x80})) == Values{0x8001});
    CHECK(values(npy("'>i4'", "(1,)", {0xFF, 0xFF, 0xFF, 0xFE})) == Values{-2});
    CHECK(values(npy("'>f4'", "(1, 1)", {0x3F, 0xC0, 0, 0})) == Values{1.5});
    CHECK(values(npy("'>f2'", "(3,)", {0xC1, 0, 0, 1, 0x7C, 0})) ==
          Values{-2.5, 0x1p-24, INFINITY});
  }
  CHECK(take_warnings() == "");
  CHECK(error(npy("'|i1'", "(1,)", {0})) == Contains("unknown NPY version 4"));
}

TEST_CASE_FIXTURE(NpyFiles, "integers keep their type and value through NPY") {
  const auto round_trip = [&]<class T>(T) {
    using Limits = std::numeric_limits<T>;
    const std::vector<T> integers{Limits::min(), Limits::max() - 1, Limits::max()};
    write_array<T>(path("a.npy"), integers, {3});
    const Array array = read_array(path("a.npy"), {}, warnings);
    CHECK(array.holds_integers());
    CHECK((array.values == Numbers(integers)));
  };
  std::apply([&](auto... zeros) { (round_trip(zeros), ...); },
             std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                        std::uint32_t, std::int64_t, std::uint64_t>{});
  CHECK(take_warnings() == "");
  CHECK(read_array(npy("'<i4'", "(1,)", {1, 0, 0, 1}), {}, warnings).take<float>(warnings) ==
        std::vector<float>{0x1p24F});
  CHECK(take_warnings() == Contains("f32 cannot hold the integer 16777217"));
}

TEST_CASE_FIXTURE(NpyFiles, "column-major NPY becomes row-major") {
  fortran_order = "True";
  CHECK(values(npy("'|u1'", "(2, 2, 3)", {0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11})) ==
        std::vector<double>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  const Table table = read_table(npy("'|u1'", "(2, 2)", {1, 2, 3, 4}), {}, warnings);
  CHECK(table.numbers(1, warnings) == std::vector<double>{3, 4});
}

TEST_CASE_FIXTURE(NpyFiles, "a signal may be complex NPY, in either order") {
  fortran_order = "True";
  std::vector<int> bytes;
  for (const int top : {0x00, 0x40, 0x80, 0xA0, 0xC0, 0xE0, 0x20, 0x60}) {
    bytes.insert(bytes.end(), {0x40, top, 0, 0});
  }
  Signal signal = read_signal(npy("'>c8'", "(2, 2)", bytes), {}, warnings);
  CHECK(signal.is_complex);
  const std::vector<float> parts = signal.samples.take<float>(warnings);
  CHECK(parts == std::vector<float>{2, 3, 6, 7, 4, 5, 2.5, 3.5});
  CHECK(refusal([&] { return read_signal(npy("'<c16'", "(3,)", bytes), {}, warnings); }) ==
        Contains("in 48 bytes, but the file holds 32"));
  write_complex_array<float>(path("out.npy"), parts, {4});
  CHECK(contents("out.npy").find("c8', 'fortran_order': False, 'shape': (4, )") !=
        std::string::npos);
  CHECK(read_signal(path("out.npy"), {}, warnings).samples.take<float>(warnings) == parts);
}

TEST_CASE_FIXTURE(NpyFiles, "empty, lossy and bad NPY files") {
  const Array empty = read_array(npy("'<f4'", "(0,)", {}), {}, warnings);
  CHECK(empty.size() == 0);
  CHECK(empty.is_f32());
  CHECK(read_table(npy("'<f8'", "(0, 99999999999)", {}), {}, warnings).rows == 0);
  values(npy("'<i8'", "(1,)", {1, 0, 0, 0, 0, 0, 0x20, 0}));
  CHECK(take_warnings() == Contains("9007199254740993"));
  values(npy("'|u1'", "(1,)", {1, 2, 3}));
  CHECK(take_warnings() == Contains("2 bytes after"));
  CHECK(error(npy("'<f8'", "(2,)", {0})) == Contains("in 16 bytes, but the file holds 1"));
  CHECK(error(npy("'<f8'", "(4294967296, 4294967296)", {})) == Contains("the header promises"));
  CHECK(error(npy("'<f8'", "(-1,)", {})) == Contains("bad shape"));
  CHECK(error(npy("'<c16'", "(0,)", {})) == Contains("complex"));
  CHECK(error(npy("[('x', '<f8')]", "(0,)", {})) == Contains("records"));
  CHECK(error(file("\x93NUMPY\x01")) == Contains("ends inside"));
}

TEST_CASE_FIXTURE(NpyFiles, "the corpus's NPY files") {
  const std::string folder = corpus_file("npy/");
  if (folder.empty()) return;
  std::vector<double> counting(24);
  std::iota(counting.begin(), counting.end(), 0);
  CHECK(values(folder + "example_f64_big_endian_fortran.npy") == counting);
  CHECK(values(folder + "data_float64_2x3_forder.npy") == std::vector<double>{0, 2, 4, 1, 3, 5});
  CHECK(read_array(folder + "data_float32_2x3_corder.npy", {}, warnings).is_f32());
  CHECK(std::isnan(values(folder + "nans_inf.npy")[0]));
}

}  // namespace
}  // namespace crosslane::io
