#include "core/compiler/passes/pipeline.hpp"

#include "core/compiler/ir/text/text.hpp"
#include "core/compiler/ir/verify.hpp"
#include "core/compiler/passes/choices.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/support/environment.hpp"

#include <fmt/core.h>

#include <cstdio>

namespace crosslane::passes {
namespace {

/// `pass` for the item kernels that may be rewritten.
template <class Run>
auto on_items(Run pass) {
  return [=](ir::Function function) {
    if (is_open_to_rewrites(function)) function = pass(std::move(function));
    return function;
  };
}

/// The same from `choose_rewrites` on, when such a kernel may have got groups.
template <class Run>
auto on_rewritten(Run pass) {
  return [=](ir::Function function) {
    if (chosen(function, Choice::items_x) > 0) function = pass(std::move(function));
    return function;
  };
}

/// Puts `own` between the passes with which every lowering begins and ends.
Pipeline lowering(const Request& request, bool has_lanes, Instructions instructions,
                  const Pipeline& own) {
  const Traits& traits = request.traits;
  const Pipeline first{
      {"lower_halves", with(lower_halves, traits.converts_half)},
      {"linearize_accesses", linearize_accesses},
      {"reuse_shared_arrays", with(reuse_shared_arrays, traits.preferred_shared_bytes())},
      {"assume_variant", with(assume_variant, request.variant)},
  };
  const Pipeline rewrites{
      {"emulate_subgroups", with(emulate_subgroups, traits.subgroup_width),
       !traits.native_subgroups},
      {"choose_rewrites", with(choose_rewrites, request, has_lanes)},
      {"split_borders", split_borders},
      {"remove_dead_code", on_rewritten(remove_dead_code)},
      {"expand_loops", on_rewritten(with(expand_loops, long_expansion))},
      {"forward_variables", on_rewritten(forward_variables)},
      {"align_walks", align_walks},
      {"group_items", group_items},
      {"remove_dead_code", on_rewritten(remove_dead_code)},
      {"stage_loads", stage_loads},
      {"privatize_atomics", with(privatize_atomics, request)},
      {"lower_atomics", with(lower_atomics, instructions)},
      {"unroll_turns",
       with(unroll_turns, instructions.divides_in_subroutines && request.math == Math::standard)},
      {"forward_variables", on_rewritten(forward_variables)},
      {"reuse_loads", on_rewritten(reuse_loads), request.variant.small},
  };
  const Pipeline last{{"define_arithmetic", with(define_arithmetic, request.math)},
                      {"remove_dead_code", remove_dead_code}};
  Pipeline pipeline;
  for (const Pipeline& part : {first, tidying(), rewrites, own, last})
    pipeline.insert(pipeline.end(), part.begin(), part.end());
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

Pipeline after_tracing(const Traits& traits, Math math) {
  return {
      {"lower_exits", lower_exits},
      {"lower_choices", lower_choices},
      {"verify_support", checking(ir::verify_support)},
      {"resolve_items", resolve_items},
      {"remove_dead_code", remove_dead_code},
      {"make_exact", make_exact, math == Math::exact},
      {"declare_choices", with(declare_choices, traits)},
  };
}

Pipeline tidying() {
  return {
      {"forward_variables", forward_variables},
      {"remove_dead_code", remove_dead_code},
      {"lower_guards", on_items(lower_guards)},
      {"flatten_branches", on_items(flatten_branches)},
      {"forward_variables", on_items(forward_variables)},
      {"count_loops", on_items(count_loops)},
      {"forward_variables", on_items(forward_variables)},
      {"remove_dead_code", on_items(remove_dead_code)},
      {"expand_loops", on_items(with(expand_loops, short_expansion))},
      {"forward_variables", on_items(forward_variables)},
      {"remove_dead_code", on_items(remove_dead_code)},
  };
}

Pipeline for_threads(const Request& request, Instructions instructions) {
  const bool wants_wide_accesses = request.traits.access_bytes >= ir::widest_access;
  return lowering(request, false, instructions,
                  {
                      {"narrow_indices", with(narrow_indices, request.variant.small)},
                      {"remove_dead_code", remove_dead_code},
                      {"merge_accesses", merge_accesses, wants_wide_accesses},
                      {"merge_byte_runs", merge_byte_runs, wants_wide_accesses},
                  });
}

Pipeline for_lanes(const Request& request) {
  // One thread runs a whole group, so its shared arrays need no locks.
  return lowering(
      request, true, {.adds_shared_floats = true},
      {
          {"expand_functions", expand_functions},
          {"narrow_indices", with(narrow_indices, request.variant.small)},
          {"remove_dead_code", on_rewritten(remove_dead_code)},
          {"merge_in_lanes", on_rewritten(with(merge_in_lanes, request.traits.vector_bytes / 4))},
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
                               Instructions instructions) {
  return lower(for_threads(request, instructions), traced, request.traits);
}

ir::Function lower_for_lanes(const ir::Function& traced, const Request& request) {
  return lower(for_lanes(request), traced, request.traits);
}

}  // namespace crosslane::passes
