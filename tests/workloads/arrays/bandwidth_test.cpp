#include <algorithm>
#include <cstring>

#include "tests/support/devices.hpp"
#include "tests/workloads/io/scratch.hpp"
#include "tests/workloads/problems.hpp"
#include "workloads/catalogue.hpp"

namespace crosslane::workloads {
namespace {

constexpr std::array bandwidth_names{"copy", "scale", "add", "triad", "dot"};

std::unique_ptr<Problem> load_named(const char* name, Request request,
                                    const Options::Values& options = {}) {
  const Workload& workload = find_workload(name);
  request.options = Options(workload.options, options);
  io::Warnings warnings;
  return load(workload, request, warnings);
}

void poison_output(Problem& problem) { problem.poison(); }

void step_on(const Device& device, Problem& problem) {
  const auto run = problem.start(device);
  poison_output(problem);
  run->upload();
  run->poison();
  run->step();
  run->download();
  device.finish();
}

}  // namespace

TEST_CASE_FIXTURE(io::Scratch, "the bandwidth kernels give known answers") {
  const std::string a = file("1 2 -3", "a");
  const std::string b = file("10\n0.5\n4\n", "b");
  testing::for_each_device([&](const Device& device) {
    const auto answer = [&](const char* name, const std::vector<std::string>& files,
                            const Options::Values& options = {}) {
      const auto problem = load_named(name, {.files = files, .precision = Precision::f32}, options);
      step_on(device, *problem);
      problem->write(path("out.csv"), warnings);
      return contents("out.csv");
    };
    CHECK(answer("copy", {a}) == "1\n2\n-3\n");
    CHECK(answer("scale", {a}, {{"constant", "-2"}}) == "-2\n-4\n6\n");
    CHECK(answer("add", {a, b}) == "11\n2.5\n1\n");
    CHECK(answer("add", {a}, {{"constant", "0.25"}}) == "1.25\n2.25\n-2.75\n");
    CHECK(answer("triad", {a, b}) == "31\n3.5\n9\n");
    CHECK(answer("dot", {a, b}) == "-1\n");
  });
}

TEST_CASE("triad and dot meet their bounds in f64, at a size that fills no vector") {
  testing::for_each_device([](const Device& device) {
    if (!device.traits().has_double) return;
    for (const char* name : {"triad", "dot"}) {
      const auto problem = load_named(name, {.size = "1027", .precision = Precision::f64});
      step_on(device, *problem);
      CHECK(problem->check(Rounding::defined).passed());
    }
  });
}

TEST_CASE("the check passes the serial step, and fails poison and a small fault at the end") {
  for (const char* name : bandwidth_names) {
    INFO(std::string(name));
    const auto problem = load_named(name, {.size = "300001"});
    poison_output(*problem);
    CHECK(!problem->check(Rounding::defined).passed());
    Progress unwatched;
    problem->serial_step(unwatched);
    CHECK(problem->check(Rounding::defined).passed());

    const auto last = step_output(*problem).last(sizeof(float));
    float value = 0;
    std::memcpy(&value, last.data(), sizeof(value));
    // Half a term of the dot product; some tens of roundings of an element.
    value += step_output(*problem).size() == sizeof(float) ? 0.5F : 1e-5F;
    std::memcpy(last.data(), &value, sizeof(value));
    CHECK(!problem->check(Rounding::defined).passed());
  }
}

TEST_CASE("the seed alone decides a generated input") {
  const auto hash = [](std::uint64_t seed) {
    return load_named("triad", {.size = "600000", .seed = seed})->input_hash();
  };
  const std::uint64_t first = hash(5);
  CHECK(hash(5) == first);
  CHECK(hash(6) != first);
}

TEST_CASE_FIXTURE(io::Scratch, "operands that do not fit are refused") {
  const std::string wide = file("1 2 3\n4 5 6\n", "wide");
  const std::string tall = file("1 2\n3 4\n5 6\n", "tall");
  const auto refused = [](const char* name, const std::vector<std::string>& files,
                          const Options::Values& options = {}) {
    return io::refusal([&] { return load_named(name, {.files = files, .size = "1"}, options); });
  };
  CHECK(refused("add", {wide, tall}) == doctest::Contains("wide is 2x3 and "));
  CHECK(refused("add", {wide}) == doctest::Contains("a second file or --constant"));
  CHECK(refused("add", {wide, wide}, {{"constant", "1"}}) == doctest::Contains("not both"));
  CHECK(refused("dot", {wide}) == doctest::Contains("the file for B is missing"));
  CHECK(refused("scale", {}, {{"constant", "1e300"}}) == doctest::Contains("--precision f64"));
}

}  // namespace crosslane::workloads
