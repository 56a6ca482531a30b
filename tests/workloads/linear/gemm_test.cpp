#include <bit>

#include "tests/workloads/job.hpp"
#include "workloads/linear/data.hpp"

namespace crosslane::workloads::gemm_tests {

using doctest::Contains;
using testing::for_each_device;
using Numbers = std::vector<double>;

TEST_CASE_FIXTURE(Workbench, "gemm multiplies files, and a vector stands whichever way fits") {
  const std::string a = file("1 2 3\n4 5 6\n", "a");
  const std::string b = file("1 0\n0 1\n10 100\n", "b");
  const std::string c = file("1 2\n3 4\n", "c");
  const std::string v = file("1 10 100\n", "v");
  for_each_device([&](const Device& device) {
    const auto product = [&](const std::vector<std::string>& files,
                             const Options::Values& options) {
      solve({"gemm", files, options}, device);
      return numbers();
    };
    CHECK(product({a, b}, {}) == Numbers{31, 302, 64, 605});
    CHECK(contents("out.csv") == "31,302\n64,605\n");
    CHECK(product({a, b, c}, {}) == Numbers{32, 304, 67, 609});
    CHECK(product({a, b, c}, {{"alpha", "2"}, {"beta", "-1"}}) == Numbers{61, 602, 125, 1206});
    CHECK(product({a, v}, {}) == Numbers{321, 654});
    CHECK(product({v, b}, {}) == Numbers{1001, 10010});
    CHECK(product({v, v}, {}) == Numbers{10101});
    if (!device.info().simulated) return;
    const std::string column = file("1\n2\n3\n", "column");
    CHECK(product({column, v}, {}) == Numbers{1, 10, 100, 2, 20, 200, 3, 30, 300});
    CHECK(product({column, column}, {{"transpose-b", ""}}) == Numbers{1, 2, 3, 2, 4, 6, 3, 6, 9});
    CHECK(product({column, column}, {}) == Numbers{14});
    CHECK(product({a, a}, {{"transpose-b", ""}}) == Numbers{14, 32, 32, 77});
    CHECK(product({a, c}, {{"transpose-a", ""}}) == Numbers{13, 18, 17, 24, 21, 30});
  });
}

TEST_CASE_FIXTURE(Workbench, "gemm keeps its bound over 4096 terms, and TF32 does not") {
  const auto problem = Job{"gemm", {}, {{"beta", "0.5"}}, "20x12x4096"}.load(warnings);
  for_each_device([&](const Device& device) {
    if (!device.info().simulated) CHECK(measure(*problem, device).passed());
  });
  Progress progress;
  problem->serial_step(progress);
  CHECK(problem->check(Rounding::defined).passed());
  CHECK(problem->check(Rounding::defined).bound == 32 * unit_roundoff<float>);

  const auto data = std::any_cast<gemm::Data<float>>(problem->plain_data());
  const auto shortened = [](float x) {
    return double{std::bit_cast<float>((std::bit_cast<std::uint32_t>(x) + 0x1000) & ~0x1fffU)};
  };
  for (int at = 0; at < 20 * 12; ++at) {
    double sum = 0.5 * data.c[at];
    for (int k = 0; k < 4096; ++k) {
      sum +=
          shortened(data.a.values[at / 12 * 4096 + k]) * shortened(data.b.values[k * 12 + at % 12]);
    }
    data.result[at] = static_cast<float>(sum);
  }
  CHECK_FALSE(problem->check(Rounding::defined).passed());
}

TEST_CASE_FIXTURE(Workbench, "gemm refuses shapes that do not fit") {
  const std::string a = file("1 2 3\n4 5 6\n", "a");
  CHECK(refusal_of({"gemm", {a}}) == Contains("the file for B is missing"));
  CHECK(refusal_of({"gemm", {a, a}}) == Contains("(2x3) must have as many columns as"));
  CHECK(refusal_of({"gemm", {a, a, a}, {{"transpose-b", ""}}}) == Contains("the product is 2x2"));
  CHECK(refusal_of({"gemm", {a, a}, {{"transpose-b", ""}, {"beta", "1"}}}) == Contains("--beta"));
  CHECK(refusal_of({"gemm", {a, file("x,y\n")}}) == Contains("no data"));
  CHECK(refusal_of({"gemm", {}, {{"alpha", "1e60"}}}) == Contains("--alpha"));
  for (const char* size : {"0", "3x4", "3x0x4"}) {
    CHECK(refusal_of({"gemm", {}, {}, size}) == Contains("MxNxK"));
  }
}

}  // namespace crosslane::workloads::gemm_tests
