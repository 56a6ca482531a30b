#include "core/compiler/passes/pipeline.hpp"

#include "core/compiler/ir/text/text.hpp"
#include "core/compiler/ir/verify.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/support/environment.hpp"

#include <fmt/core.h>

#include <cstdio>

namespace crosslane::passes {
namespace {

/// Puts `own` between the passes with which every lowering begins and ends.
Pipeline lowering(const Request& request, bool native_float_atomics, const Pipeline& own) {
  const Traits& traits = request.traits;
  Pipeline pipeline{
      {"lower_halves", with(lower_halves, traits.converts_half)},
      {"linearize_accesses", linearize_accesses},
      {"reuse_shared_arrays", with(reuse_shared_arrays, traits.preferred_shared_bytes())},
      {"assume_variant", with(assume_variant, request.variant)},
      {"forward_variables", forward_variables},
      {"remove_dead_code", remove_dead_code},
      {"emulate_subgroups", with(emulate_subgroups, traits.subgroup_width),
       !traits.native_subgroups},
      {"lower_atomics", with(lower_atomics, native_float_atomics)},
  };
  pipeline.insert(pipeline.end(), own.begin(), own.end());
  pipeline.push_back({"define_arithmetic", with(define_arithmetic, request.math)});
  pipeline.push_back({"remove_dead_code", remove_dead_code});
  return pipeline;
}

/// Writes the function to the standard error as the passes change it, if the user asks for that.
class Dump {
 public:
  void show(std::string_view when, std::string_view pass, const ir::Function& function) {
    if (setting_.empty() || setting_ == "0") return;
    std::string text = ir::print(function);
    const std::string block = text == last_ ? fmt::format("# {} {}: no change\n\n", when, pass)
                                            : fmt::format("# {} {}\n{}\n", when, pass, text);
    std::fputs(block.c_str(), stderr);
    last_ = std::move(text);
  }

 private:
  std::string_view setting_ = support::environment_value("CROSSLANE_DUMP_IR");
  std::string last_;
};

ir::Function lower(const Pipeline& pipeline, const ir::Function& traced, const Traits& traits) {
  ir::Function lowered = run(pipeline, traced);
  ir::verify_resources(lowered, traits);
  return lowered;
}

}  // namespace

Pipeline after_tracing(Math math) {
  return {
      {"lower_exits", lower_exits},
      {"lower_choices", lower_choices},
      {"verify_support", checking(ir::verify_support)},
      {"resolve_items", resolve_items},
      {"remove_dead_code", remove_dead_code},
      {"make_exact", make_exact, math == Math::exact},
  };
}

Pipeline for_threads(const Request& request, bool native_float_atomics) {
  const bool wants_wide_accesses = request.traits.access_bytes >= ir::widest_access;
  return lowering(request, native_float_atomics,
                  {
                      {"group_items", with(group_items, request, wants_wide_accesses)},
                      {"narrow_indices", with(narrow_indices, request.variant.small)},
                      {"remove_dead_code", remove_dead_code},
                      {"merge_accesses", merge_accesses, wants_wide_accesses},
                      {"merge_byte_runs", merge_byte_runs, wants_wide_accesses},
                  });
}

Pipeline for_lanes(const Request& request) {
  return lowering(request, false,
                  {
                      {"expand_functions", expand_functions},
                      {"narrow_indices", with(narrow_indices, request.variant.small)},
                  });
}

ir::Function run(const Pipeline& pipeline, ir::Function function) {
  Dump dump;
  dump.show("before", std::ranges::find(pipeline, true, &Pass::is_wanted)->name, function);
  for (const Pass& pass : pipeline) {
    if (!pass.is_wanted) continue;
    function = pass.run(std::move(function));
    dump.show("after", pass.name, function);
  }
  ir::verify_structure(function);
  return function;
}

ir::Function lower_for_threads(const ir::Function& traced, const Request& request,
                               bool native_float_atomics) {
  return lower(for_threads(request, native_float_atomics), traced, request.traits);
}

ir::Function lower_for_lanes(const ir::Function& traced, const Request& request) {
  return lower(for_lanes(request), traced, request.traits);
}

}  // namespace crosslane::passes
