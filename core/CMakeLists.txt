add_library(crosslane SHARED
  emit/expressions.cpp
  emit/parameters.cpp
  emit/statements.cpp
  emit/thread_printer.cpp
  ir/builder.cpp
  ir/evaluate.cpp
  ir/facts.cpp
  ir/fold.cpp
  ir/function.cpp
  ir/loop_rules.cpp
  ir/variance.cpp
  ir/verify_rules.cpp
  ir/verify_structure.cpp
  passes/access_bundles.cpp
  passes/assume_variant.cpp
  passes/byte_runs.cpp
  passes/define_arithmetic.cpp
  passes/emulate_subgroups.cpp
  passes/exact/exponentials.cpp
  passes/exact/trigonometry.cpp
  passes/expand_functions.cpp
  passes/forward_variables.cpp
  passes/group_items.cpp
  passes/lower_atomics.cpp
  passes/make_exact.cpp
  passes/merge_accesses.cpp
  passes/merge_byte_runs.cpp
  passes/narrow_indices.cpp
  passes/pipeline.cpp
  passes/remove_dead_code.cpp
  passes/reuse_shared_arrays.cpp
  passes/rewriter.cpp
  passes/widening_factor.cpp
  runtime/bounds_probes.cpp
  runtime/device.cpp
  runtime/disk_cache.cpp
  runtime/fork_mark.cpp
  runtime/host_device.cpp
  runtime/kernel_store.cpp
  runtime/launch.cpp
  runtime/launch_bounds.cpp
  runtime/library.cpp
  runtime/memory_limits.cpp
  runtime/modules.cpp
  runtime/native.cpp
  runtime/overlap.cpp
  runtime/printable.cpp
  runtime/process.cpp
  runtime/queue.cpp
  runtime/selection.cpp
  runtime/shared_library.cpp
  runtime/timeline.cpp
  runtime/trace_file.cpp
  runtime/view.cpp
  trace/control.cpp
  trace/groups.cpp
  trace/host_state.cpp
  trace/memory.cpp
  trace/messages.cpp
  trace/recorder.cpp
  trace/trace.cpp
  trace/transcript.cpp
  trace/values.cpp)
target_sources(crosslane PRIVATE
  algorithms/scan.cpp
  algorithms/signals/fft.cpp
  algorithms/signals/fft_factors.cpp
  algorithms/signals/fft_tile.cpp
  algorithms/signals/fir.cpp
  algorithms/sort.cpp
  algorithms/tile_order.cpp)
target_sources(crosslane PRIVATE
  models/pipelines/engine.cpp
  models/pipelines/firing.cpp
  models/pipelines/graph.cpp
  models/pipelines/kernels.cpp
  models/pipelines/network.cpp
  models/pipelines/part.cpp
  models/pipelines/plan.cpp
  models/pipelines/streaming.cpp
  models/pipelines/tape.cpp)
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

# Streams and arrays only plan kernels. Optimising that further costs more to build than it saves.
add_library(crosslane_array_models OBJECT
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
crosslane_configure_target(crosslane_array_models)
target_include_directories(crosslane_array_models PRIVATE include)
target_compile_options(crosslane_array_models PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(crosslane_array_models PRIVATE fmt::fmt)
target_sources(crosslane PRIVATE $<TARGET_OBJECTS:crosslane_array_models>)

# Likewise the tuner, which waits for compilers.
add_library(crosslane_tuning OBJECT
  tuning/file.cpp
  tuning/fingerprint.cpp
  tuning/job.cpp
  tuning/search.cpp
  tuning/selector.cpp
  tuning/tuner.cpp)
crosslane_configure_target(crosslane_tuning)
target_include_directories(crosslane_tuning PRIVATE include)
target_compile_options(crosslane_tuning PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(crosslane_tuning PRIVATE fmt::fmt)
target_sources(crosslane PRIVATE $<TARGET_OBJECTS:crosslane_tuning>)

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
