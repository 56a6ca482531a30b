# What the backends make of drivers that this machine lacks. Each mock has its original's name, so a
# backend finds it in a program that links it.
function(add_mock_driver target source name version folder)
  add_library(${target} SHARED ${source} idle_calls.cpp)
  crosslane_configure_target(${target})
  target_compile_options(${target} PRIVATE -O0)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/core/include")
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD OFF
    OUTPUT_NAME ${name}
    SOVERSION ${version}
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${folder}")
endfunction()

add_mock_driver(mock_cuda mock_cuda.cpp cuda 1 mocks)
foreach(version 12 13)
  add_mock_driver(mock_nvrtc_${version} mock_nvrtc.cpp nvrtc ${version} cuda-${version}/lib64)
  target_compile_definitions(mock_nvrtc_${version} PRIVATE MOCK_NVRTC_VERSION=${version})
endforeach()

crosslane_add_test(drivers SOURCES cuda_test.cpp LIBRARIES crosslane::crosslane mock_cuda fmt::fmt)
target_compile_definitions(test_drivers PRIVATE
  CROSSLANE_MOCK_TOOLKITS="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(test_drivers crosslane_backends mock_nvrtc_12 mock_nvrtc_13)

if(TARGET crosslane_backends_opencl)
  add_mock_driver(mock_opencl mock_opencl.cpp OpenCL 1 mocks)
  target_compile_definitions(mock_opencl PRIVATE MOCK_OPENCL)
  target_include_directories(mock_opencl SYSTEM PRIVATE "${CROSSLANE_OPENCL_INCLUDE_DIR}")
  target_sources(test_drivers PRIVATE opencl_test.cpp)
  target_link_libraries(test_drivers PRIVATE mock_opencl)
else()
  crosslane_skip_test(drivers_opencl "the OpenCL headers")
endif()

# The real drivers, at the end of a program.
add_executable(at_the_end at_the_end.cpp)
crosslane_configure_target(at_the_end)
target_compile_options(at_the_end PRIVATE -O0)
target_link_libraries(at_the_end PRIVATE crosslane::crosslane)
set_target_properties(at_the_end PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
add_dependencies(at_the_end crosslane_backends)
foreach(backend cuda hip opencl kokkos)
  add_test(NAME ${backend}_at_the_end COMMAND at_the_end ${backend})
  set_tests_properties(${backend}_at_the_end PROPERTIES
    SKIP_RETURN_CODE 77
    ENVIRONMENT "CROSSLANE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache")
endforeach()
if(CROSSLANE_MPIRUN)
  add_test(NAME ranks_at_the_end COMMAND ${CROSSLANE_MPIRUN} -n 2 $<TARGET_FILE:at_the_end> check)
  set_tests_properties(ranks_at_the_end PROPERTIES
    TIMEOUT 300 PASS_REGULAR_EXPRESSION "MPI has shut down")
else()
  crosslane_skip_test(ranks_at_the_end "Open MPI's mpirun")
endif()
