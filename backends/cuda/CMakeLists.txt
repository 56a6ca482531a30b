# The driver and NVRTC are opened at run time, so this builds without the CUDA Toolkit. With it,
# the declarations in api.hpp are checked against its headers and its NVRTC is found unasked.
crosslane_add_backend(cuda
  backend.cpp compiler.cpp dialect.cpp driver.cpp graph_loop.cpp machine_code.cpp nvrtc.cpp
  resources.cpp)
target_link_libraries(crosslane_backends_cuda PRIVATE crosslane_cuda_hip)

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 11.2)
  target_sources(crosslane_backends_cuda PRIVATE api_check.cpp)
  target_include_directories(crosslane_backends_cuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_source_files_properties(api_check.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
target_compile_definitions(crosslane_backends_cuda PRIVATE
  CROSSLANE_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
