# Enables nvcc in a folder of peers.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 80 90-real)
  # CUB compiles slowly, and picks its tuning by the architecture that it is compiled for.
  set(cub_architectures 90)
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)

# nvcc sees only the kernels, whose headers need no more than C++17.
function(crosslane_add_cuda_kernels target)
  add_library(${target} STATIC ${ARGN})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PUBLIC CUDA::cudart_static)
  set_target_properties(${target} PROPERTIES
    CUDA_STANDARD 17
    CUDA_RUNTIME_LIBRARY None
    CUDA_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD OFF)
endfunction()
