#include "tests/workloads/images/darkroom.hpp"

namespace crosslane::workloads {
namespace {

using doctest::Contains;
using testing::for_each_device;

TEST_CASE_FIXTURE(Darkroom, "each border gives its known answer") {
  const std::string image = file("P2\n3 1\n255\n9 18 90\n");
  for_each_device([&](const Device& device) {
    const auto mean = [&](const char* border) {
      return filtered({"denoise", {image}, {{"border", border}}}, device);
    };
    CHECK(mean("clamp") == Levels{12, 39, 66});
    CHECK(mean("mirror") == Levels{15, 39, 42});
    CHECK(mean("zero") == Levels{3, 13, 12});
    CHECK(mean("wrap") == Levels{39, 39, 39});
  });
}

TEST_CASE_FIXTURE(Darkroom, "a mask lies as written; results round halves up and saturate") {
  const std::string image = file("P2\n3 2\n100\n5 15 90\n1 2 4\n");
  for_each_device([&](const Device& device) {
    const auto with = [&](const std::string& mask, Options::Values options = {}) {
      options["mask"] = mask;
      return filtered({"convolve", {image}, options}, device);
    };
    CHECK(with("0,0,1;0,0,0") == Levels{15, 90, 90, 15, 90, 90});
    CHECK(with(file("0 0 0\n-1 0 2\n", "mask")) == Levels{25, 100, 100, 3, 7, 6});
    CHECK(with("0,0,0;3,0,-1") == Levels{0, 0, 0, 1, 0, 2});
    CHECK(with("0,0,0;0,0.7,0") == Levels{4, 11, 63, 1, 1, 3});
    CHECK(with("0,0,0;-3,-3,0", {{"normalize", ""}}) == Levels{5, 10, 53, 1, 2, 3});
    CHECK(with("0,0,0;0,0.5,0", {{"passes", "3"}}) == Levels{1, 2, 12, 1, 1, 1});
    CHECK(with("0,0,0;0,0.333333333333,0") == Levels{2, 5, 30, 0, 1, 1});
  });
}

TEST_CASE_FIXTURE(Darkroom, "binomial weights are a row of Pascal's triangle") {
  const Job job{"denoise",
                {file("P2\n5 1\n255\n0 0 160 0 0\n")},
                {{"weights", "binomial"}, {"mask-size", "5"}}};
  CHECK(filtered(job, testing::devices().front()) == Levels{10, 40, 60, 40, 10});
}

TEST_CASE_FIXTURE(Darkroom, "seeded masks are exact at odd sizes") {
  check_exact({"convolve", {}, {{"mask-size", "3"}, {"passes", "2"}}, "701x5"});
  check_exact({"convolve", {}, {{"mask-size", "11"}, {"border", "mirror"}}, "9x13"});
  check_exact({"denoise", {}, {{"mask-size", "31"}, {"border", "wrap"}, {"channels", "1"}}, "7x3"});
  check_exact({"convolve", {}, {{"mask-size", "6"}, {"channels", "4"}}, "23x7"},
              {.tunables = {{"convolve.group_size", 24}, {"run", 3}, {"rows", 5}}});
}

TEST_CASE_FIXTURE(Darkroom, "a mask wider than a strip is exact") {
  std::string mask = "1";
  for (int k = 2; k <= 41; ++k) mask += "," + std::to_string(k);
  check_exact({"convolve", {}, {{"mask", mask}, {"normalize", ""}}, "50x2"});
}

TEST_CASE_FIXTURE(Darkroom, "16-bit sums never wrap") {
  const std::string image = deep_image(6, 3, 1);
  check_exact({"denoise", {image}, {{"mask-size", "25"}, {"weights", "binomial"}}});
  check_exact({"denoise", {image}, {{"mask-size", "7"}}});
  check_exact({"convolve", {image}, {{"mask", "3e12,-2e12,1"}, {"normalize", ""}}});
}

TEST_CASE_FIXTURE(Darkroom, "alpha passes through") {
  const std::string image = deep_image(5, 4, 2);
  const auto samples_of = [&](const std::string& name) {
    return std::get<1>(io::read_image(name, warnings).samples);
  };
  std::vector<std::uint16_t> expected = samples_of(image);
  for (std::size_t k = 0; k < expected.size(); k += 2) expected[k] = 0;
  for_each_device([&](const Device& device) {
    solve({"convolve", {image}, {{"mask", "-1,-1"}}}, device, "out.png");
    CHECK(samples_of(path("out.png")) == expected);
  });
}

TEST_CASE_FIXTURE(Darkroom, "bad masks are refused") {
  const auto refused = [&](const char* workload, const Options::Values& options) {
    return refusal_of({workload, {}, options});
  };
  CHECK(refused("convolve", {{"mask", "1,2;3"}}) == Contains("row 2 has 1"));
  CHECK(refused("convolve", {{"mask", "1,x"}}) == Contains("'x'"));
  CHECK(refused("convolve", {{"mask", "1,nan"}}) == Contains("row 1"));
  CHECK(refused("convolve", {{"mask", ";"}}) == Contains("no weights"));
  CHECK(refused("convolve", {{"mask", path("absent.txt")}}) == Contains("absent.txt"));
  CHECK(refused("convolve", {{"mask", "0.1,0.2,-0.3"}, {"normalize", ""}}) == Contains("zero"));
  CHECK(refused("convolve", {{"mask", "1"}, {"mask-size", "3"}}) == Contains("not both"));
  CHECK(refused("denoise", {{"mask-size", "4"}}) == Contains("odd"));
  CHECK(refused("denoise", {{"mask-size", "33"}}) == Contains("3 to 31"));
  CHECK(refused("denoise", {{"mask-size", "27"}, {"weights", "binomial"}}) == Contains("25"));
  CHECK(refused("denoise", {{"passes", "0"}}) == Contains("--passes"));
}

}  // namespace
}  // namespace crosslane::workloads
