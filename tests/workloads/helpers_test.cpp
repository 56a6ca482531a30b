#include <algorithm>
#include <map>
#include <set>

#include <crosslane/compare/random.hpp>
#include "tests/workloads/io/scratch.hpp"
#include "workloads/catalogue.hpp"
#include "workloads/framework/hash.hpp"

namespace crosslane::workloads {

TEST_CASE("sizes are read in each of their spellings") {
  CHECK(parse_count("0") == 0);
  CHECK(parse_count("1e6") == 1'000'000);
  CHECK(parse_count("16M") == 16 << 20);
  CHECK(parse_count("1.5k") == 1536);
  CHECK(parse_count("5G") == std::int64_t{5} << 30);
  CHECK(parse_sizes("800x1143") == std::vector<std::int64_t>{800, 1143});
  CHECK(parse_sizes("2K") == std::vector<std::int64_t>{2048});
  for (const char* bad : {"", "M", "-1", "1.5", "nan", "inf", "1e30", "12 apples", "3x4"}) {
    CHECK(io::refusal([&] { return parse_count(bad); }) == doctest::Contains("--size takes"));
  }
  for (const char* bad : {"x", "3x", "3x4x", "-3x4", "1Tx1T"}) {
    CHECK(io::refusal([&] { return parse_sizes(bad); }) == doctest::Contains("--size"));
  }
}

TEST_CASE("options have defaults, ranges and choices") {
  const std::vector<Option> declared{{"steps", "N", "7"}, {"mode", "M", "a", "", {"a", "b"}}};
  const Options options(declared, {{"mode", "b"}});
  CHECK(options.integer("steps", 0, 7) == 7);
  CHECK(!options.has("steps"));
  CHECK(options.text("mode") == "b");
  CHECK(io::refusal([&] { return options.integer("steps", 0, 6); }) ==
        "--steps takes a whole number from 0 to 6, not '7'");
  CHECK(io::refusal([&] { return Options(declared, {{"mode", "c"}}); }) ==
        "--mode is one of a, b, not 'c'");
}

TEST_CASE("an option that workloads share is a flag in all of them or in none") {
  std::map<std::string, bool> is_flag;
  for (const Workload& workload : catalogue()) {
    for (const Option& option : workload.options) {
      INFO(workload.name, " --", option.name);
      const bool here = option.placeholder.empty();
      CHECK(is_flag.emplace(option.name, here).first->second == here);
    }
  }
}

TEST_CASE("a sample is ascending, has both ends, and is everything when that is affordable") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Random random(seed, 0);
    const std::size_t count = 1 + random.bits(1000) % 90;
    const std::size_t wanted = 1 + random.bits(1001) % 90;
    const std::vector<std::size_t> sample = random.sample(count, wanted);
    CHECK(std::ranges::adjacent_find(sample, std::greater_equal<>()) == sample.end());
    CHECK(sample.front() == 0);
    CHECK(sample.back() == count - 1);
    CHECK(sample.size() >= std::min(count, wanted));
  }
}

TEST_CASE("a hash changes with any byte and with the length") {
  std::vector<std::uint8_t> bytes((1 << 20) + 37);
  std::set<std::uint64_t> seen{Hasher().add_array(bytes).value()};
  for (const std::size_t at : {0, 7, 8, 31, 32, (1 << 20) - 1, 1 << 20, (1 << 20) + 36}) {
    bytes[at] = 128;
    CHECK(seen.insert(Hasher().add_array(bytes).value()).second);
    bytes[at] = 0;
  }
  bytes.pop_back();
  CHECK(seen.insert(Hasher().add_array(bytes).value()).second);
}

TEST_CASE("one NaN among the errors fails a verdict, wherever it is") {
  for (const std::size_t at : {0, 50, 99}) {
    CHECK(!worst_error(100, 7, 1, [&](std::size_t i) { return i == at ? NAN : 0.5; }).passed());
  }
}

}  // namespace crosslane::workloads
