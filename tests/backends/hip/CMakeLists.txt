# No AMD GPU is needed: kernels are compiled by the real hiprtc, and the host code talks to a mock
# of the HIP runtime that is written against the real headers.
if(NOT CROSSLANE_HIP_INCLUDE_DIR)
  crosslane_skip_test(hip "the package libamdhip64-dev")
  return()
endif()

add_library(mock_hip_runtime SHARED mock_runtime.cpp)
crosslane_configure_target(mock_hip_runtime)
target_include_directories(mock_hip_runtime SYSTEM PUBLIC "${CROSSLANE_HIP_INCLUDE_DIR}")
target_compile_definitions(mock_hip_runtime PUBLIC __HIP_PLATFORM_AMD__)
target_compile_options(mock_hip_runtime PRIVATE -O0)
set_target_properties(mock_hip_runtime PROPERTIES
  OUTPUT_NAME amdhip64
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/mock")

find_program(CROSSLANE_LLVM_OBJDUMP NAMES llvm-objdump-19 llvm-objdump)
crosslane_add_test(hip
  SOURCES code_test.cpp host_test.cpp
  LIBRARIES crosslane::crosslane mock_hip_runtime)
target_compile_definitions(test_hip PRIVATE
  CROSSLANE_BUILD_COMPILER="${CMAKE_CXX_COMPILER}"
  CROSSLANE_LLVM_OBJDUMP="${CROSSLANE_LLVM_OBJDUMP}")
add_dependencies(test_hip crosslane_backends)
