# Kernels as SIMD code for the host's CPU, for any backend that has threads to run them on.
add_library(crosslane_simd STATIC
  accesses.cpp
  host_compiler.cpp
  kernel_printer.cpp
  lane_printer.cpp
  lane_values.cpp
  loaded_kernel.cpp
  pieces.cpp
  prelude.cpp
  segments.cpp
  target.cpp
  threaded_program.cpp)
crosslane_configure_target(crosslane_simd)
crosslane_optimize_lightly(crosslane_simd)
target_link_libraries(crosslane_simd PRIVATE crosslane::crosslane fmt::fmt ${CMAKE_DL_LIBS})
target_compile_definitions(crosslane_simd PRIVATE CROSSLANE_BUILD_COMPILER="${CMAKE_CXX_COMPILER}")
set_target_properties(crosslane_simd PROPERTIES CXX_VISIBILITY_PRESET hidden)
