# Builds <name>.cpp, and tests that it prints `output` after the device's name.
function(crosslane_add_example name output)
  add_executable(example_${name} ${name}.cpp)
  crosslane_configure_target(example_${name})
  target_link_libraries(example_${name} PRIVATE crosslane::crosslane)
  set_target_properties(example_${name} PROPERTIES
    OUTPUT_NAME ${name}
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")
  add_test(NAME example_${name} COMMAND example_${name})
  set_tests_properties(example_${name} PROPERTIES
    PASS_REGULAR_EXPRESSION ": ${output}\n"
    ENVIRONMENT "CROSSLANE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache")
endfunction()

crosslane_add_example(saxpy "12 24 36")
crosslane_add_example(centre_of_mass "mass 500.5 at 500 2 -3")
crosslane_add_example(conjugate_gradients "the middle is at 302")
crosslane_add_example(plate "12 degrees on average")
crosslane_add_example(spread "101 cells hold ink")
crosslane_add_example(arrays "34, and the middle is at 50")
crosslane_add_example(streams "2 passed, and the first two have 95")

find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cublas AND TARGET CUDA::cudart_static)
  crosslane_add_example(with_cublas "108 243 378")
  target_link_libraries(example_with_cublas PRIVATE CUDA::cublas CUDA::cudart_static)
  set_tests_properties(example_with_cublas PROPERTIES
    SKIP_REGULAR_EXPRESSION "the backend cuda is unavailable")
else()
  crosslane_skip_test(example_with_cublas "the CUDA Toolkit with cuBLAS")
endif()

if(CROSSLANE_KOKKOS_SPACE)
  crosslane_add_example(with_kokkos "the slopes add up to 3500")
  crosslane_link_kokkos(example_with_kokkos)
else()
  crosslane_skip_test(example_with_kokkos "Kokkos")
endif()

include("${PROJECT_SOURCE_DIR}/cmake/OpenCVParts.cmake")
if(TARGET crosslane_opencv)
  crosslane_add_example(with_opencv "0 samples differ from filter2D")
  target_link_libraries(example_with_opencv PRIVATE crosslane_opencv)
else()
  crosslane_skip_test(example_with_opencv "OpenCV")
endif()

if(CROSSLANE_BUILD_TOOL)
  # tests/package runs it.
  add_executable(example_own_workload own_workload.cpp)
  crosslane_configure_target(example_own_workload)
  target_link_libraries(example_own_workload PRIVATE crosslane::compare)
  set_target_properties(example_own_workload PROPERTIES
    OUTPUT_NAME own_workload
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")

  add_subdirectory(porting)
endif()

if(CROSSLANE_SNDFILE_INCLUDE_DIR AND CROSSLANE_SNDFILE_LIBRARY)
  add_subdirectory(pipelines)
endif()
