crosslane_add_test(native SOURCES host_test.cpp LIBRARIES crosslane_test_support)

find_package(OpenCL QUIET)
if(OpenCL_FOUND)
  target_sources(test_native PRIVATE opencl_test.cpp)
  target_compile_definitions(test_native PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_link_libraries(test_native PRIVATE OpenCL::OpenCL)
endif()

find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cudart_static)
  target_sources(test_native PRIVATE cuda_test.cpp)
  target_link_libraries(test_native PRIVATE CUDA::cudart_static)
endif()
