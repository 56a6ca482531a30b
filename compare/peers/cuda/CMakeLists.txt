include(../CudaKernels.cmake)

crosslane_add_cuda_kernels(crosslane_cuda_flush flush.cu)
crosslane_add_cuda_kernels(crosslane_cuda_kernels kernels.cu racy_sweep.cu)

add_library(crosslane_cuda_peer STATIC cuda_peer.cpp)
crosslane_configure_target(crosslane_cuda_peer)
set_target_properties(crosslane_cuda_peer PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(crosslane_cuda_peer PUBLIC crosslane::crosslane crosslane_cuda_flush)

crosslane_add_peer(cuda by_hand.cpp iterations.cpp)
target_link_libraries(crosslane_peers_cuda PRIVATE crosslane_cuda_peer crosslane_cuda_kernels)

crosslane_add_cuda_kernels(crosslane_cub_kernels cub_sequences.cu cub_statistics.cu)
if(cub_architectures)
  set_target_properties(crosslane_cub_kernels PROPERTIES CUDA_ARCHITECTURES ${cub_architectures})
endif()
crosslane_add_peer(cub cub.cpp)
target_link_libraries(crosslane_peers_cub PRIVATE crosslane_cuda_peer crosslane_cub_kernels)

if(TARGET CUDA::cublas)
  crosslane_add_peer(cublas cublas.cpp cublas_matrices.cpp)
  target_link_libraries(crosslane_peers_cublas PRIVATE crosslane_cuda_peer CUDA::cublas)
endif()

set(CROSSLANE_NPP_ROOT "" CACHE PATH "A folder with NPP's include and lib, if the toolkit lacks it")
set(npp_hints "${CROSSLANE_NPP_ROOT}" ${CUDAToolkit_INCLUDE_DIRS} "${CUDAToolkit_LIBRARY_DIR}")
find_path(CROSSLANE_NPP_INCLUDE_DIR nppi_filtering_functions.h
          HINTS ${npp_hints} PATH_SUFFIXES include)
set(npp_libraries "")
foreach(library nppicc nppif nppig nppc)
  find_library(CROSSLANE_${library}_LIBRARY
               NAMES ${library} lib${library}.so.${CUDAToolkit_VERSION_MAJOR}
               HINTS ${npp_hints} PATH_SUFFIXES lib64 lib)
  list(APPEND npp_libraries "${CROSSLANE_${library}_LIBRARY}")
endforeach()
if(CROSSLANE_NPP_INCLUDE_DIR AND NOT npp_libraries MATCHES "-NOTFOUND")
  crosslane_add_peer(npp npp.cpp)
  target_include_directories(crosslane_peers_npp SYSTEM PRIVATE "${CROSSLANE_NPP_INCLUDE_DIR}")
  target_link_libraries(crosslane_peers_npp PRIVATE crosslane_cuda_peer ${npp_libraries})
endif()
