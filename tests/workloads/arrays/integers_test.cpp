// Integers stay exact in copy, sort, reduce, scan and histogram.

#include <numeric>
#include <random>

#include "tests/workloads/job.hpp"
#include "workloads/catalogue.hpp"

namespace crosslane::workloads::integer_tests {

using doctest::Contains;
using testing::for_each_device;
using Signed = std::vector<std::int64_t>;
using Unsigned = std::vector<std::uint64_t>;

constexpr std::int64_t large = 1'800'000'000'000'000'000;

struct IntegerBench : Workbench {
  template <class T>
  std::string npy(const std::vector<T>& values) {
    io::write_array<T>(path("in.npy"), values, {values.size()});
    return path("in.npy");
  }

  /// Whether the job writes these numbers, in their type.
  template <class T>
  bool gives(const Job& job, const std::vector<T>& right) {
    result = solve(job, device, "out.npy");
    return io::read_array(path("out.npy"), {}, warnings).values == io::Numbers(right);
  }

  template <class T>
  void check_seeded_integers() {
    std::mt19937_64 random(sizeof(T));
    std::vector<T> x{std::numeric_limits<T>::max(), std::numeric_limits<T>::min()};
    while (x.size() < 300) x.push_back(static_cast<T>(random()));
    const std::string in = npy(x);
    CHECK(gives({"copy", {in}}, x));
    CHECK(gives<T>({"reduce", {in}, {{"op", "max"}}}, {x[0]}));
    CHECK(gives<T>({"reduce", {in}, {{"op", "min"}}}, {x[1]}));
    Unsigned order(x.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint64_t i) { return x[i]; });
    CHECK(gives({"sort", {in}, {{"indices", ""}}}, order));
    std::ranges::sort(x);
    CHECK(gives({"sort", {in}}, x));
  }

  Device device = Device::open("check:32");
  Result result;
};

TEST_CASE_FIXTURE(IntegerBench, "integers beyond 2^53 are exact on every device") {
  const Signed x{large + 3, large + 1, large + 7, large + 2};
  const std::string in = npy(x);
  for_each_device([&](const Device& one) {
    device = one;
    CHECK(gives({"copy", {in}}, x));
    CHECK(gives({"sort", {in}, {{"indices", ""}}}, Unsigned{1, 3, 0, 2}));
    CHECK(gives({"reduce", {in}}, Signed{4 * large + 13}));
    CHECK(field<std::int64_t>(result, "value") == 4 * large + 13);
    CHECK(gives({"reduce", {in}, {{"op", "min"}}}, Signed{large + 1}));
    CHECK(gives({"scan", {in}}, Signed{large + 3, 2 * large + 4, 3 * large + 11, 4 * large + 13}));
    CHECK(gives({"histogram", {in}, {{"bins", "3"}}}, Unsigned{2, 1, 1}));
    CHECK(field<std::int64_t>(result, "high") == large + 7);
  });
  CHECK(take_warnings() == "");
}

TEST_CASE_FIXTURE(IntegerBench, "each type of integer comes back as it went in") {
  check_seeded_integers<std::int8_t>();
  check_seeded_integers<std::uint16_t>();
  check_seeded_integers<std::int32_t>();
  check_seeded_integers<std::int64_t>();
  check_seeded_integers<std::uint64_t>();
  CHECK(take_warnings() == "");
  solve({"reduce", {npy(Unsigned{UINT64_MAX})}}, device);
  CHECK(contents("out.csv") == "18446744073709551615\n");
  CHECK(gives({.workload = "copy", .files = {npy(Signed{large + 1})}, .precision = Precision::f64},
              std::vector<double>{large}));
  CHECK(take_warnings() == Contains("f64 cannot hold the integer 1800000000000000001"));
}

TEST_CASE_FIXTURE(IntegerBench, "a sum widens, or says that it overflows") {
  using Narrow = std::vector<std::int32_t>;
  CHECK(gives({"scan", {npy(Narrow{5, -7})}}, Narrow{5, -2}));
  CHECK(take_warnings() == "");
  CHECK(gives({"scan", {npy(Narrow{INT32_MIN, -1})}}, Signed{INT32_MIN, INT32_MIN - 1L}));
  CHECK(take_warnings() == Contains("overflow i32, so the file holds i64"));

  const std::string over_and_back = npy(Signed{INT64_MAX, 1, -5});
  CHECK(gives({"reduce", {over_and_back}}, Signed{INT64_MAX - 4}));
  CHECK(refusal_of({"scan", {over_and_back}}) ==
        Contains("2 numbers is 9223372036854775808, which overflows i64"));
  const std::string over = npy(Unsigned{UINT64_MAX, 1});
  CHECK(refusal_of({"reduce", {over}}) == Contains("overflows u64"));
  CHECK(gives({"scan", {over}, {{"exclusive", ""}}}, Unsigned{0, UINT64_MAX}));

  for (const char* workload : {"reduce", "scan", "dot"}) {
    const auto warning = [&](const char* terms) {
      const std::size_t files = find_workload(workload).files.size();
      solve({workload, std::vector(files, file(terms))}, device);
      return take_warnings();
    };
    CHECK(warning("1e308 1e308") == Contains("overflows f64"));
    CHECK(warning("1 inf") == "");
  }
}

TEST_CASE_FIXTURE(IntegerBench, "histogram bins large integers without rounding") {
  const auto range = [](std::int64_t low, std::int64_t high) {
    return std::to_string(low) + ":" + std::to_string(high);
  };
  std::mt19937_64 random(5);
  for (int trial = 0; trial < 10; ++trial) {
    const std::int64_t low = (trial % 2 == 0 ? large : -large) + random() % 1000;
    const std::int64_t width = 1 + random() % 90;
    const std::int64_t bins = 1 + random() % 40;
    Signed x(width + 3);
    std::iota(x.begin(), x.end(), low - 1);
    Unsigned right(bins);
    for (std::int64_t k = 0; k <= width; ++k) ++right[std::min(k * bins / width, bins - 1)];
    const Options::Values options{{"bins", std::to_string(bins)},
                                  {"range", range(low, low + width)}};
    CHECK(gives({"histogram", {npy(x)}, options}, right));
  }
  const std::string ends = npy(Signed{INT64_MIN, -1, 0, INT64_MAX});
  CHECK(gives({"histogram", {ends}, {{"bins", "2"}, {"with-edges", ""}}},
              Signed{INT64_MIN, 0, 2, 0, INT64_MAX, 2}));
  CHECK(
      gives({"histogram", {ends}, {{"bins", "4"}, {"range", "-2e19:2e19"}}}, Unsigned{0, 2, 2, 0}));
  CHECK(gives({"histogram", {npy(Signed{large, large})}, {{"bins", "2"}}}, Unsigned{0, 2}));
  CHECK(take_warnings() == "");
}

TEST_CASE_FIXTURE(IntegerBench, "an image's levels are binned as the same integers in an array") {
  // In f64 the edge 25 * (28 / 100) lies just above 7, and in f32 it is 7.
  const Options::Values options{{"bins", "100"}};
  Unsigned right(100);
  right[0] = right[24] = right[99] = 1;
  CHECK(gives({"histogram", {npy(Signed{0, 7, 28})}, options}, right));
  CHECK(gives({"histogram", {file("P2 3 1 255 0 7 28\n", "in.pgm")}, options}, right));
}

TEST_CASE_FIXTURE(IntegerBench,
                  "the checks of integers pass a step, and find the lowest bit wrong") {
  const std::string in = npy(Signed{large + 3, -large, large + 7, large + 2});
  for (const Job& job :
       {Job{"copy", {in}}, Job{"sort", {in}}, Job{"scan", {in}}, Job{"reduce", {in}},
        Job{"reduce", {in}, {{"op", "max"}}}, Job{"histogram", {in}}}) {
    CAPTURE(job.workload);
    const auto problem = job.load(warnings);
    CHECK(problem->facts().type == "i64");
    CHECK(measure(*problem, device).passed());
    problem->poison();
    Progress progress;
    problem->serial_step(progress);
    CHECK(problem->check(Rounding::defined).passed());
    step_output(*problem)[0] ^= std::byte{1};
    CHECK_FALSE(problem->check(Rounding::defined).passed());
  }
}

TEST_CASE("an option's integer is exact") {
  const auto integer = [](const char* text) {
    return Options({{"key", "N"}}, {{"key", text}}).integer("key", INT64_MIN, INT64_MAX);
  };
  CHECK(integer("1800000000000000001") == large + 1);
  CHECK(integer("-9223372036854775808") == INT64_MIN);
  CHECK(integer("1.8e18") == large);
  for (const char* text : {"9223372036854775808", "inf", "nan", "0.5"}) {
    CHECK(io::refusal([&] { return integer(text); }) == Contains("takes a whole number"));
  }
}

}  // namespace crosslane::workloads::integer_tests
