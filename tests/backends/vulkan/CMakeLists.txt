find_library(CROSSLANE_VULKAN_LOADER vulkan HINTS "$ENV{VULKAN_SDK}/lib")
if(NOT TARGET crosslane_vulkan_shaderc OR NOT CROSSLANE_VULKAN_LOADER)
  crosslane_skip_test(vulkan "libvulkan-dev and libshaderc-dev")
  return()
endif()

# It has the loader's name, so the backend finds it in a program that links it.
add_library(masking_loader SHARED masking_loader.cpp)
crosslane_configure_target(masking_loader)
target_include_directories(masking_loader SYSTEM PUBLIC "${CROSSLANE_VULKAN_INCLUDE_DIR}")
target_compile_definitions(masking_loader PRIVATE
  CROSSLANE_VULKAN_LOADER="${CROSSLANE_VULKAN_LOADER}")
target_compile_options(masking_loader PRIVATE -O0)
target_link_libraries(masking_loader PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(masking_loader PROPERTIES
  OUTPUT_NAME vulkan
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/masking")

crosslane_add_test(vulkan
  SOURCES arithmetic_test.cpp device_test.cpp shader_test.cpp
  LIBRARIES crosslane::crosslane masking_loader)
add_dependencies(test_vulkan crosslane_backends)
set(environment "CROSSLANE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache" OMP_WAIT_POLICY=passive)

add_executable(vulkan_exit exit_program.cpp)
crosslane_configure_target(vulkan_exit)
target_compile_options(vulkan_exit PRIVATE -O0)
target_link_libraries(vulkan_exit PRIVATE crosslane::crosslane)
set_target_properties(vulkan_exit PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
add_dependencies(test_vulkan vulkan_exit)
set(refused ": [^\n]*the program is ending[^\n]*\n")
# The shell's line shows that the program ended well, which a pattern alone would not.
add_test(NAME vulkan_exit COMMAND sh -c "\"$0\" && echo ended" $<TARGET_FILE:vulkan_exit>)
set_tests_properties(vulkan_exit PROPERTIES
  ENVIRONMENT "${environment}"
  TIMEOUT 120
  SKIP_REGULAR_EXPRESSION "skipped: the backend vulkan is unavailable"
  PASS_REGULAR_EXPRESSION
    "^read${refused}known kernel${refused}new kernel${refused}new device${refused}ended")

if(NOT CROSSLANE_BUILD_TOOL)
  return()
endif()

# A few workloads, on a software device too, against the interpreter's bits.
add_test(NAME vulkan_workloads COMMAND test_exact "-tc=*jacobi writes*,*fir and fft write*")
set_tests_properties(vulkan_workloads PROPERTIES
  ENVIRONMENT "${environment};CROSSLANE_TEST_DEVICES=vulkan"
  SKIP_REGULAR_EXPRESSION "the backend vulkan is unavailable"
  FAIL_REGULAR_EXPRESSION "test cases: +0 ")

add_test(NAME vulkan_only_if_named
  COMMAND sh -c [["$0" devices | grep llvmpipe > /dev/null || exit 77
  "$0" compare triad --size 100 --no-ceilings]] $<TARGET_FILE:crosslane_tool>)
set_tests_properties(vulkan_only_if_named PROPERTIES
  ENVIRONMENT "${environment};CROSSLANE_BACKEND="
  SKIP_RETURN_CODE 77
  FAIL_REGULAR_EXPRESSION llvmpipe)
