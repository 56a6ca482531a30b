#include <algorithm>
#include <filesystem>

#include "tests/workloads/images/darkroom.hpp"

namespace crosslane::workloads::images_tests {
namespace {

using doctest::Contains;
using testing::for_each_device;

/// For sizes that would take the interpreter minutes.
template <class Test>
void for_each_real_device(Test test) {
  for_each_device([&](const Device& device) {
    if (!device.info().simulated) test(device);
  });
}

TEST_CASE_FIXTURE(Darkroom, "gray weighs the colours, rounds halves up and keeps alpha") {
  // 114 * 250 / 1000 is 28.5.
  const std::string colours = file("P3\n5 1\n255\n255 0 0 0 255 0 0 0 255 255 255 255 0 0 250\n");
  for_each_device([&](const Device& device) {
    CHECK(filtered({"gray", {colours}}, device) == Levels{76, 150, 29, 255, 29});
  });
  io::write_image(
      path("alpha.png"),
      {2, 1, 4, 65535, std::vector<std::uint16_t>{65535, 65535, 65535, 7, 1000, 0, 0, 60000}},
      warnings);
  for_each_device([&](const Device& device) {
    CHECK(filtered({"gray", {path("alpha.png")}}, device) == Levels{65535, 7, 299, 60000});
  });
  check_exact({"gray", {}, {}, "211x3"});
  check_exact({"gray", {}, {{"channels", "2"}}, "37x1"});
}

TEST_CASE_FIXTURE(Darkroom, "edges gives the known answer of each border") {
  const std::string image = file("P2\n3 1\n255\n9 18 90\n");
  for_each_device([&](const Device& device) {
    const auto with = [&](const char* border) {
      return filtered({"edges", {image}, {{"border", border}}}, device);
    };
    CHECK(with("clamp") == Levels{9, 77, 43});
    CHECK(with("mirror") == Levels{4, 77, 10});
    CHECK(with("wrap") == Levels{76, 77, 15});
    CHECK(with("zero") == Levels{6, 28, 6});
  });
}

TEST_CASE_FIXTURE(Darkroom, "edges is exact at odd sizes, and at 16 bits with alpha") {
  check_exact({"edges", {}, {}, "67x5"});
  check_exact({"edges", {}, {}, "1x1"});
  check_exact({"edges", {deep_image(9, 7, 2)}});
}

TEST_CASE_FIXTURE(Darkroom, "rotate turns counter-clockwise, and right angles exactly") {
  const std::string image = file("P2\n3 2\n255\n1 2 3\n4 5 250\n");
  for_each_device([&](const Device& device) {
    const auto by = [&](const char* angle) {
      return filtered({"rotate", {image}, {{"angle", angle}, {"expand", ""}}}, device);
    };
    CHECK(by("0") == Levels{1, 2, 3, 4, 5, 250});
    CHECK(by("90") == Levels{3, 250, 2, 5, 1, 4});
    CHECK(by("180") == Levels{250, 5, 4, 3, 2, 1});
    CHECK(by("-90") == Levels{4, 1, 5, 2, 250, 3});
    CHECK(by("3600000090") == by("90"));
    // Each pixel lies between four, some of them the border's; halves round up.
    CHECK(filtered({"rotate", {image}, {{"angle", "90"}}}, device) == Levels{1, 65, 64, 1, 3, 2});
    const Result result =
        solve({"rotate", {image}, {{"angle", "45"}, {"expand", ""}}}, device, "out.png");
    CHECK(field<std::int64_t>(result, "width") == 4);
    CHECK(field<std::int64_t>(result, "height") == 4);
  });
}

TEST_CASE_FIXTURE(Darkroom, "rotate stays within a level for tiles inside, outside and between") {
  check_within(1, {"rotate", {}, {{"angle", "3"}}, "139x71"});
  check_within(1, {"rotate", {}, {{"angle", "80"}}, "203x33"});
  check_within(1, {"rotate", {deep_image(9, 7, 2)}, {{"border", "mirror"}, {"expand", ""}}},
               {.tunables = {{"across", 8}, {"down", 2}, {"stage", 1}}});
  check_exact(
      {"rotate",
       {},
       {{"angle", "-45"}, {"interpolation", "nearest"}, {"border", "wrap"}, {"channels", "4"}},
       "21x21"},
      {.tunables = {{"stage", 0}}});
}

TEST_CASE_FIXTURE(Darkroom, "rotate mixes colours by their alpha") {
  // Opaque red beside transparent green. A quarter turn mixes both with the border's nothing.
  const std::vector<std::uint8_t> pixels{200, 0, 0, 252, 0, 255, 0, 0};
  io::write_image(path("pair.png"), {2, 1, 4, 255, pixels}, warnings);
  for_each_device([&](const Device& device) {
    const auto turned = [&](const char* angle) {
      return filtered({"rotate", {path("pair.png")}, {{"angle", angle}}}, device);
    };
    CHECK(turned("90") == Levels{200, 0, 0, 63, 200, 0, 0, 63});
    CHECK(turned("180") == Levels{0, 255, 0, 0, 200, 0, 0, 252});
  });

  std::mt19937 random(7);
  std::vector<std::uint16_t> samples(std::size_t{139} * 71 * 4);
  for (std::uint16_t& sample : samples) sample = random() % 2 == 0 ? random() % 2 : random();
  io::write_image(path("holes.png"), {139, 71, 4, 65535, samples}, warnings);
  for (const char* angle : {"3", "45", "90"}) {
    const auto problem = Job{"rotate", {path("holes.png")}, {{"angle", angle}}}.load(warnings);
    for_each_real_device([&](const Device& device) { CHECK(measure(*problem, device).passed()); });
  }
}

TEST_CASE_FIXTURE(Darkroom, "rotate stays within a level at seeded angles and sizes") {
  std::mt19937 random(11);
  for (int k = 0; k < 12; ++k) {
    const std::string angle = std::to_string(random() % 7200) + "e-1";
    const std::string width = std::to_string(1 + random() % 300);
    Job job{"rotate", {}, {{"angle", angle}}, width + "x" + std::to_string(1 + random() % 200)};
    if (k % 2 == 0) job.options["expand"] = "";
    INFO(angle, " degrees at ", job.size);
    const auto problem = job.load(warnings);
    for_each_real_device(
        [&](const Device& device) { CHECK(measure(*problem, device).error <= 1); });
  }
}

TEST_CASE_FIXTURE(Darkroom, "rotate is as precise far from the origin, and the same everywhere") {
  const Job job{"rotate", {deep_image(60001, 5, 1)}, {{"angle", "0.7"}, {"border", "wrap"}}};
  const auto problem = job.load(warnings);
  std::vector<std::byte> first;
  for_each_device({.math = Math::exact}, [&](const Device& device) {
    if (device.info().simulated) return;
    CHECK(measure(*problem, device).error <= 1);
    if (first.empty()) first.assign(step_output(*problem).begin(), step_output(*problem).end());
    CHECK(std::ranges::equal(first, step_output(*problem)));
  });
}

TEST_CASE_FIXTURE(Darkroom, "gray, edges and rotate are right on every image of the corpus") {
  const Device interpreter = Device::open("check");
  const Device cpu = Device::open("cpu");
  for (const char* folder : {"png", "jpeg"}) {
    const std::string place = io::corpus_file(folder);
    if (place.empty()) return;
    for (const auto& entry : std::filesystem::directory_iterator(place)) {
      INFO(entry.path().string());
      for (const char* workload : {"gray", "edges", "rotate"}) {
        const auto problem = Job{workload, {entry.path()}}.load(warnings);
        const bool is_small = step_output(*problem).size() < 10'000;
        CHECK(measure(*problem, is_small ? interpreter : cpu).passed());
      }
    }
  }
}

TEST_CASE_FIXTURE(Darkroom, "bad requests for images are refused") {
  const std::string image = file("P2\n1 1\n255\n9\n");
  CHECK(refusal_of({"rotate", {}, {{"angle", "nan"}}}) == Contains("--angle"));
  CHECK(refusal_of({"rotate", {}, {{"interpolation", "cubic"}}}) == Contains("nearest"));
  CHECK(refusal_of({"rotate", {}, {}, "1048577x1"}) == Contains("1048576 pixels a side"));
  CHECK(refusal_of({"edges", {}, {}, "0x4"}) == Contains("needs a pixel"));
  CHECK(refusal_of({"gray", {}, {{"channels", "5"}}}) == Contains("1 to 4"));
  CHECK(refusal_of({"gray", {image}, {{"sample-bits", "16"}}}) == Contains("--sample-bits"));
  CHECK(refusal_of({"gray", {file("1,2\n", "table.csv")}}) == Contains("table.csv"));
}

}  // namespace
}  // namespace crosslane::workloads::images_tests
