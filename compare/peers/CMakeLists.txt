# For the verdict on a peer's result.
include_directories("${PROJECT_SOURCE_DIR}/workloads/framework/include")

# Each peer is a module that is built only if what it needs is found.
function(crosslane_add_peer name)
  crosslane_add_module(peers ${name} ${ARGN})
  target_compile_definitions(crosslane_peers_${name} PRIVATE
    CROSSLANE_PEER_VERSION="${CROSSLANE_PEER_VERSION}")
  set_target_properties(crosslane_peers_${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(crosslane_peers crosslane_peers_${name})
endfunction()
add_custom_target(crosslane_peers)

crosslane_add_peer(std libraries/standard.cpp)

include(CpuOptions.cmake)
find_package(OpenMP COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  add_subdirectory(openmp)

  # By hand, because OpenBLAS's CMake packages differ.
  find_path(CROSSLANE_OPENBLAS_INCLUDE_DIR openblas_config.h PATH_SUFFIXES openblas)
  find_library(CROSSLANE_OPENBLAS_LIBRARY openblas)
  if(CROSSLANE_OPENBLAS_INCLUDE_DIR AND CROSSLANE_OPENBLAS_LIBRARY)
    crosslane_add_peer(openblas libraries/openblas.cpp libraries/openblas_matrices.cpp)
    target_include_directories(crosslane_peers_openblas SYSTEM PRIVATE
      "${CROSSLANE_OPENBLAS_INCLUDE_DIR}")
    target_link_libraries(crosslane_peers_openblas PRIVATE
      "${CROSSLANE_OPENBLAS_LIBRARY}" OpenMP::OpenMP_CXX)
  endif()

  include("${PROJECT_SOURCE_DIR}/cmake/OpenCVParts.cmake")
  if(TARGET crosslane_opencv)
    crosslane_add_peer(opencv libraries/opencv.cpp)
    target_link_libraries(crosslane_peers_opencv PRIVATE crosslane_opencv OpenMP::OpenMP_CXX)
  endif()

  find_path(CROSSLANE_PRIMESIEVE_INCLUDE_DIR primesieve.hpp)
  find_library(CROSSLANE_PRIMESIEVE_LIBRARY primesieve)
  if(CROSSLANE_PRIMESIEVE_INCLUDE_DIR AND CROSSLANE_PRIMESIEVE_LIBRARY)
    crosslane_add_peer(primesieve libraries/primesieve.cpp)
    target_include_directories(crosslane_peers_primesieve SYSTEM PRIVATE
      "${CROSSLANE_PRIMESIEVE_INCLUDE_DIR}")
    target_link_libraries(crosslane_peers_primesieve PRIVATE
      "${CROSSLANE_PRIMESIEVE_LIBRARY}" OpenMP::OpenMP_CXX)
  endif()
endif()

find_package(OpenCL)
if(OpenCL_FOUND)
  crosslane_add_peer(opencl opencl/by_hand.cpp opencl/opencl_peer.cpp)
  target_compile_definitions(crosslane_peers_opencl PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_link_libraries(crosslane_peers_opencl PRIVATE OpenCL::OpenCL)
endif()

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  add_subdirectory(cuda)
endif()

add_subdirectory(launch)

if(TARGET crosslane_kokkos_starter)
  add_subdirectory(kokkos)
endif()
