add_library(crosslane SHARED
  compiler/ir/evaluate.cpp
  runtime/allocation.cpp
  runtime/arguments.cpp
  runtime/bound_launch.cpp
  runtime/bounds_probes.cpp
  runtime/device.cpp
  runtime/disk_cache.cpp
  runtime/fill.cpp
  runtime/host_device.cpp
  runtime/ir_target.cpp
  runtime/kernel_store.cpp
  runtime/launch.cpp
  runtime/launch_bounds.cpp
  runtime/memory_pool.cpp
  runtime/modules.cpp
  runtime/native.cpp
  runtime/overlap.cpp
  runtime/queue.cpp
  runtime/recording.cpp
  runtime/selection.cpp
  runtime/services.cpp
  runtime/staging.cpp
  runtime/timeline.cpp
  runtime/trace_file.cpp
  runtime/variants.cpp
  runtime/view.cpp
  support/fork_mark.cpp
  support/hash.cpp
  support/library.cpp
  support/memory_limits.cpp
  support/printable.cpp
  support/process.cpp
  support/shared_library.cpp
  support/warning.cpp)
target_sources(crosslane PRIVATE
  spread/array_state.cpp
  spread/balancer.cpp
  spread/capacity.cpp
  spread/crew.cpp
  spread/exchange.cpp
  spread/ranks.cpp
  spread/spread.cpp
  spread/spread_state.cpp
  spread/team.cpp)
add_library(crosslane::crosslane ALIAS crosslane)
crosslane_configure_target(crosslane)
target_include_directories(crosslane PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(crosslane PRIVATE CROSSLANE_VERSION="${PROJECT_VERSION}")
# The interpreter and constant folding round after each operation.
target_compile_options(crosslane PRIVATE -ffp-contract=off)
target_link_libraries(crosslane PRIVATE fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(crosslane PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# A part of the library that makes or plans kernels, and is not itself timed.
function(crosslane_add_part name)
  add_library(crosslane_${name} OBJECT ${ARGN})
  crosslane_configure_target(crosslane_${name})
  crosslane_optimize_lightly(crosslane_${name})
  target_include_directories(crosslane_${name} PRIVATE include)
  target_compile_options(crosslane_${name} PRIVATE -ffp-contract=off)
  target_link_libraries(crosslane_${name} PRIVATE fmt::fmt)
  target_sources(crosslane PRIVATE $<TARGET_OBJECTS:crosslane_${name}>)
endfunction()

crosslane_add_part(compiler
  compiler/emit/expressions.cpp
  compiler/emit/parameters.cpp
  compiler/emit/statements.cpp
  compiler/emit/thread_printer.cpp
  compiler/ir/builder.cpp
  compiler/ir/facts.cpp
  compiler/ir/fold.cpp
  compiler/ir/function.cpp
  compiler/ir/location.cpp
  compiler/ir/loop_rules.cpp
  compiler/ir/polynomial.cpp
  compiler/ir/variance.cpp
  compiler/ir/verify_rules.cpp
  compiler/ir/verify_support.cpp
  compiler/trace/control.cpp
  compiler/trace/embedding.cpp
  compiler/trace/groups.cpp
  compiler/trace/host_state.cpp
  compiler/trace/immediate.cpp
  compiler/trace/lines.cpp
  compiler/trace/memory.cpp
  compiler/trace/messages.cpp
  compiler/trace/outline.cpp
  compiler/trace/recorder.cpp
  compiler/trace/trace.cpp
  compiler/trace/transcript.cpp
  compiler/trace/tunables.cpp
  compiler/trace/values.cpp)

crosslane_add_part(passes
  compiler/passes/access_bundles.cpp
  compiler/passes/assume_variant.cpp
  compiler/passes/byte_runs.cpp
  compiler/passes/choices.cpp
  compiler/passes/define_arithmetic.cpp
  compiler/passes/emulate_subgroups.cpp
  compiler/passes/exact/exponentials.cpp
  compiler/passes/exact/logarithms.cpp
  compiler/passes/exact/powers.cpp
  compiler/passes/exact/special_functions.cpp
  compiler/passes/exact/trigonometry.cpp
  compiler/passes/expand_functions.cpp
  compiler/passes/forward_variables.cpp
  compiler/passes/linearize_accesses.cpp
  compiler/passes/lower_atomics.cpp
  compiler/passes/lower_choices.cpp
  compiler/passes/lower_exits.cpp
  compiler/passes/lower_halves.cpp
  compiler/passes/make_exact.cpp
  compiler/passes/merge_accesses.cpp
  compiler/passes/merge_byte_runs.cpp
  compiler/passes/narrow_indices.cpp
  compiler/passes/pipeline.cpp
  compiler/passes/remove_dead_code.cpp
  compiler/passes/resolve_items.cpp
  compiler/passes/reuse_shared_arrays.cpp
  compiler/passes/rewriter.cpp)

crosslane_add_part(item_passes
  compiler/passes/items/align_walks.cpp
  compiler/passes/items/border_tests.cpp
  compiler/passes/items/choose_rewrites.cpp
  compiler/passes/items/count_loops.cpp
  compiler/passes/items/declare_choices.cpp
  compiler/passes/items/dependence.cpp
  compiler/passes/items/expand_loops.cpp
  compiler/passes/items/flatten_branches.cpp
  compiler/passes/items/group_items.cpp
  compiler/passes/items/hopeful_division.cpp
  compiler/passes/items/independent_turns.cpp
  compiler/passes/items/lower_guards.cpp
  compiler/passes/items/plan_for_lanes.cpp
  compiler/passes/items/plan_for_threads.cpp
  compiler/passes/items/privatize_atomics.cpp
  compiler/passes/items/reuse_loads.cpp
  compiler/passes/items/split_borders.cpp
  compiler/passes/items/stage_loads.cpp
  compiler/passes/items/survey.cpp
  compiler/passes/items/unroll_turns.cpp)

crosslane_add_part(pipelines
  models/pipelines/engine.cpp
  models/pipelines/firing.cpp
  models/pipelines/graph.cpp
  models/pipelines/kernels.cpp
  models/pipelines/network.cpp
  models/pipelines/part.cpp
  models/pipelines/plan.cpp
  models/pipelines/streaming.cpp
  models/pipelines/tape.cpp)

crosslane_add_part(array_models
  models/arrays/access.cpp
  models/arrays/elements.cpp
  models/arrays/evaluation.cpp
  models/arrays/nodes.cpp
  models/arrays/planner.cpp
  models/fusion/elementwise.cpp
  models/fusion/fold.cpp
  models/fusion/plan.cpp
  models/shapes.cpp
  models/streams.cpp
  models/workspace.cpp)

crosslane_add_part(algorithms
  algorithms/cell_lists.cpp
  algorithms/grid_reduction.cpp
  algorithms/linear/axpy.cpp
  algorithms/linear/gemm.cpp
  algorithms/linear/gemm_tiling.cpp
  algorithms/linear/gemv.cpp
  algorithms/linear/lu.cpp
  algorithms/linear/triangular.cpp
  algorithms/resident_group.cpp
  algorithms/sequences/compact.cpp
  algorithms/sequences/look_back.cpp
  algorithms/sequences/scan.cpp
  algorithms/sequences/scan_passes.cpp
  algorithms/sequences/scan_shape.cpp
  algorithms/sequences/sort.cpp
  algorithms/sequences/sort_passes.cpp
  algorithms/sequences/tile_order.cpp
  algorithms/sequences/words.cpp
  algorithms/signals/fft.cpp
  algorithms/signals/fft_factors.cpp
  algorithms/signals/fft_tile.cpp
  algorithms/signals/fir.cpp
  algorithms/statistics/histogram.cpp
  algorithms/statistics/quantiles.cpp
  algorithms/statistics/random.cpp
  algorithms/tree_fold.cpp)

crosslane_add_part(tuning
  runtime/fingerprint.cpp
  runtime/selector.cpp
  runtime/tuning_file.cpp
  tuning/job.cpp
  tuning/search.cpp
  tuning/tuner.cpp)

crosslane_add_part(observers
  runtime/excuse.cpp
  runtime/observe/channel.cpp
  runtime/observe/layout.cpp
  runtime/observe/ledger.cpp
  runtime/observe/opening.cpp
  runtime/observe/snapshots.cpp
  runtime/observe/timer.cpp
  runtime/observe/understudy.cpp
  runtime/observe/witness.cpp
  runtime/pending_times.cpp)

# The fuzzer instruments these alone.
crosslane_add_part(ir_text
  compiler/ir/text/declarations.cpp
  compiler/ir/text/names.cpp
  compiler/ir/text/parser.cpp
  compiler/ir/text/printer.cpp
  compiler/ir/text/reader.cpp
  compiler/ir/text/words.cpp
  compiler/ir/verify_structure.cpp)

foreach(part algorithms array_models ir_text pipelines)
  crosslane_optimize_barely(crosslane_${part})
endforeach()

include("${PROJECT_SOURCE_DIR}/cmake/Nvtx.cmake")
if(CROSSLANE_NVTX_INCLUDE_DIR)
  target_sources(crosslane PRIVATE runtime/profiler.cpp)
  target_include_directories(crosslane SYSTEM PRIVATE "${CROSSLANE_NVTX_INCLUDE_DIR}")
else()
  message(STATUS "NVTX ranges are left out: there is no nvtx3/nvToolsExt.h")
  target_sources(crosslane PRIVATE runtime/profiler_absent.cpp)
endif()

install(TARGETS crosslane EXPORT crosslane-targets)
install(DIRECTORY include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
