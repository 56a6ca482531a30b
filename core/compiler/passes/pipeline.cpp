#include "core/compiler/passes/pipeline.hpp"

#include "core/compiler/ir/verify.hpp"
#include "core/compiler/passes/passes.hpp"

namespace crosslane::passes {
namespace {

ir::Function begin_lowering(const ir::Function& traced, const Request& request,
                            bool native_float_atomics) {
  ir::Function function = reuse_shared_arrays(traced, request.traits.max_shared_bytes);
  function = assume_variant(function, request.variant);
  function = remove_dead_code(forward_variables(function));
  if (!request.traits.native_subgroups) {
    function = emulate_subgroups(function, request.traits.subgroup_width);
  }
  return lower_atomics(function, native_float_atomics);
}

ir::Function end_lowering(const ir::Function& lowered, const Request& request) {
  ir::Function function = remove_dead_code(define_arithmetic(lowered, request.math));
  ir::verify_structure(function);
  ir::verify_resources(function, request.traits);
  return function;
}

}  // namespace

ir::Function lower_for_threads(const ir::Function& traced, const Request& request,
                               bool native_float_atomics) {
  ir::Function function = begin_lowering(traced, request, native_float_atomics);
  const bool wants_wide_accesses = request.traits.access_bytes >= ir::widest_access;
  if (!function.group) {
    const int widening = wants_wide_accesses ? widening_factor(function) : 1;
    function = group_items(function, request, widening);
  }
  function = remove_dead_code(narrow_indices(function, request.variant.small));
  if (wants_wide_accesses) function = merge_byte_runs(merge_accesses(function));
  return end_lowering(function, request);
}

ir::Function lower_for_lanes(const ir::Function& traced, const Request& request) {
  const ir::Function function = expand_functions(begin_lowering(traced, request, false));
  return end_lowering(narrow_indices(function, request.variant.small), request);
}

}  // namespace crosslane::passes
