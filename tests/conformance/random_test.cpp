// Generated kernels must leave, on every device, the bits that the host computes for them.
//
// CROSSLANE_TEST_SEED is the first seed and CROSSLANE_TEST_KERNELS the number of kernels on each
// device. Even seeds give item kernels, and odd ones group kernels. Every third has halves.

#include <array>
#include <utility>

#include "backends/vulkan/glsl/passes.hpp"
#include "tests/conformance/common.hpp"
#include "tests/conformance/random/program.hpp"
#include "tests/support/same_ir.hpp"
#include "tests/support/seeds.hpp"

namespace conformance {
namespace {

std::string disagreement(const Program& program, const xl::Device& device) {
  const auto expected = run_on_host(program, device.traits().subgroup_width);
  const auto got = run_on_device(program, device);
  for (int array = 0; array < first_private; ++array) {
    for (std::size_t i = 0; i < expected[array].size(); ++i) {
      if (same(got[array][i], expected[array][i])) continue;
      return (array < first_output ? "in_" : "out_") + name_of(kind_of_array(array)) + "[" +
             std::to_string(i) + "] is " + describe(got[array][i]) + ", not " +
             describe(expected[array][i]);
    }
  }
  return {};
}

TEST_CASE("random: generated kernels agree with the host") {
  xl::testing::for_each_lenient_device([](const xl::Device& device) {
    const auto seeds = xl::testing::seeds(device.info().simulated ? 60 : 8);
    for (const std::uint64_t seed : seeds) {
      INFO("CROSSLANE_TEST_SEED=", seed);
      Program program = generate_program(seed, device.traits().has_double);
      if (seed % 3 == 2) program = with_halves(std::move(program));
      INFO((seeds.size() == 1 ? listing(program) : "CROSSLANE_TEST_KERNELS=1 lists the kernel"));
      std::string fault;
      CHECK_NOTHROW(fault = disagreement(program, device));
      CHECK_EQ(fault, "");
    }
  });
}

TEST_CASE("random: kernels that need a workaround on some driver agree with the host") {
  constexpr std::array<std::pair<std::uint64_t, const char*>, 9> known{{
      {4335, "NVIDIA's OpenCL loses the high half of a plain select"},
      {1144, "NVIDIA's Vulkan divides a widened negative byte as a small number"},
      {1065, "NVIDIA's Vulkan goes wrong if shifts make a number narrow"},
      {5087, "NVIDIA's Vulkan loses a negated byte's sign if shifts extend it"},
      {39, "Mesa 22.3 miscounts the turns of a loop that it unrolls"},
      {604, "Mesa 22.3 does not see that a widened number is negative"},
      {971, "Mesa's CPU device drops a last subgroup whose spare lanes stay in a loop"},
      {2477, "Mesa's CPU device drops a last subgroup whose spare lanes stay in a loop"},
      {995, "Mesa's CPU device takes 0 - x for -x, where it finds the 0 itself"},
  }};
  xl::testing::for_each_lenient_device([&](const xl::Device& device) {
    for (const auto& kernel : known) {
      INFO("seed ", kernel.first, ": ", std::string(kernel.second));
      const Program program = generate_program(kernel.first, device.traits().has_double);
      CHECK_EQ(disagreement(program, device), "");
    }
  });
}

xl::ir::Function check_text_after_each(const xl::passes::Pipeline& pipeline,
                                       xl::ir::Function function) {
  for (const xl::passes::Pass& pass : pipeline) {
    if (!pass.is_wanted) continue;
    INFO("after ", std::string(pass.name));
    function = pass.run(std::move(function));
    CHECK(xl::testing::survives_as_text(function));
  }
  return function;
}

TEST_CASE("random: a kernel's IR survives as text, as traced and after each pass") {
  using xl::vulkan::Driver;
  for (const std::uint64_t seed : xl::testing::seeds(12)) {
    INFO("CROSSLANE_TEST_SEED=", seed);
    const bool is_easy = seed % 4 < 2;
    const xl::passes::Request request{
        {.native_subgroups = is_easy, .vector_bytes = 32, .access_bytes = 16},
        {.small = is_easy, .aligned = seed % 8 < 6},
        std::array{xl::Math::standard, xl::Math::fast, xl::Math::exact}[seed % 3]};
    xl::ir::Function traced = trace_of(generate_program(seed, true), request.traits);
    CHECK(xl::testing::survives_as_text(traced));
    traced.tunables.clear();
    const auto begun =
        check_text_after_each(xl::passes::after_tracing(request.traits, request.math), traced);
    check_text_after_each(for_lanes(request), begun);
    check_text_after_each(for_glsl(is_easy ? Driver::other : Driver::llvmpipe, {}, request.math),
                          check_text_after_each(for_threads(request, {is_easy, is_easy}), begun));
  }
}

}  // namespace
}  // namespace conformance
