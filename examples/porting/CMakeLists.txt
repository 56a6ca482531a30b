add_executable(example_ported ported.cpp tool.cpp)
crosslane_configure_target(example_ported)
target_link_libraries(example_ported PRIVATE crosslane::compare)
set_target_properties(example_ported PROPERTIES
  OUTPUT_NAME ported
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")
add_dependencies(example_ported crosslane_backends)

# The commands of the guides to porting. Without a pattern for its output, each must exit with 0.
function(crosslane_test_port name command)
  separate_arguments(command UNIX_COMMAND "${command}")
  add_test(NAME ported_${name} COMMAND example_ported ${command})
  set_tests_properties(ported_${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${ARGN}"
    SKIP_REGULAR_EXPRESSION "hiprtc did not load"
    ENVIRONMENT "CROSSLANE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache;OMP_WAIT_POLICY=passive")
endfunction()

crosslane_test_port(check_heat "run heat --size 37 --backend check")
crosslane_test_port(check_dot "run dot --size 1000 --backend check")
crosslane_test_port(first_try "run dot --size 1000 --backend check --first-try"
  "the result depends on the subgroup width")
crosslane_test_port(compare "compare heat,dot --size 301 --peers --no-ceilings --time-limit 5")
foreach(kernel heat dot)
  crosslane_test_port(report_${kernel} "emit ${kernel} --size 301 --target hip --arch gfx90a"
    "${kernel} +256 +[0-9]+ +[0-9]+ +0 B +0 B +[0-9]+ B +100%")
endforeach()

# The peers have found an nvcc that works.
if(TARGET crosslane_cuda_kernels)
  add_custom_command(OUTPUT original.o
    COMMAND "${CMAKE_CUDA_COMPILER}" -arch=sm_80 -Xcompiler=-fPIC -o original.o
      -c "${CMAKE_CURRENT_SOURCE_DIR}/original.cu"
    DEPENDS original.cu original.hpp)
  target_sources(example_ported PRIVATE original.o)
  target_compile_definitions(example_ported PRIVATE WITH_CUDA)
  target_link_libraries(example_ported PRIVATE CUDA::cudart_static)
else()
  crosslane_skip_test(ported_beside_cuda "nvcc")
endif()
