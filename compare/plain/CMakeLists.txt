# The kernels of --plain and their two peers, as three modules that are built only when asked for.
add_custom_target(crosslane_plain)

function(crosslane_add_plain_module name)
  crosslane_add_module(plain ${name} ${ARGN})
  target_compile_definitions(crosslane_plain_${name} PRIVATE
    CROSSLANE_PLAIN_VERSION="${CROSSLANE_PLAIN_VERSION}")
  add_dependencies(crosslane_plain crosslane_plain_${name})
endfunction()

crosslane_add_plain_module(kernels
  kernels/arithmetic.cpp
  kernels/declare.cpp
  kernels/irregular.cpp
  kernels/matrices.cpp
  kernels/module.cpp
  kernels/particles.cpp
  kernels/stencils.cpp)
target_include_directories(crosslane_plain_kernels PRIVATE
  "${PROJECT_SOURCE_DIR}/workloads/framework/include")
target_link_libraries(crosslane_plain_kernels PRIVATE ${CMAKE_DL_LIBS})
crosslane_optimize_lightly(crosslane_plain_kernels)

include(../peers/CpuOptions.cmake)
find_package(OpenMP COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  crosslane_add_plain_module(openmp peers/openmp_module.cpp)
  target_compile_definitions(crosslane_plain_openmp PRIVATE
    "CROSSLANE_PEER_CPU_TEST=${cpu_test}" CROSSLANE_PEER_VECTOR_BYTES=${widest_vector_bytes})
  foreach(math standard fast)
    foreach(bytes 16 32 64)
      set(loops crosslane_plain_openmp_${math}_${bytes})
      add_library(${loops} OBJECT EXCLUDE_FROM_ALL peers/openmp.cpp)
      crosslane_configure_target(${loops})
      set_target_properties(${loops} PROPERTIES CXX_VISIBILITY_PRESET hidden)
      target_compile_definitions(${loops} PRIVATE
        CROSSLANE_FAST_MATH=$<STREQUAL:${math},fast> CROSSLANE_VECTOR_BYTES=${bytes})
      target_compile_options(${loops} PRIVATE -O3 ${native_options} ${${math}_options})
      if(native_options)
        math(EXPR bits "8 * ${bytes}")
        target_compile_options(${loops} PRIVATE -mprefer-vector-width=${bits})
      endif()
      target_link_libraries(${loops} PRIVATE OpenMP::OpenMP_CXX)
      target_link_libraries(crosslane_plain_openmp PRIVATE ${loops})
    endforeach()
  endforeach()
endif()

if(CMAKE_CUDA_COMPILER)
  include(../peers/CudaKernels.cmake)
  crosslane_add_plain_module(cuda peers/cuda_module.cpp)
  foreach(math standard fast)
    set(loops crosslane_plain_cuda_${math})
    crosslane_add_cuda_kernels(${loops} EXCLUDE_FROM_ALL peers/cuda.cu)
    target_compile_definitions(${loops} PRIVATE CROSSLANE_FAST_MATH=$<STREQUAL:${math},fast>)
    target_compile_options(${loops} PRIVATE -O3 $<$<STREQUAL:${math},fast>:--use_fast_math>)
    target_link_libraries(crosslane_plain_cuda PRIVATE ${loops})
  endforeach()
endif()

foreach(module kernels openmp cuda)
  if(TARGET crosslane_plain_${module})
    set_target_properties(crosslane_plain_${module} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()
if(TARGET crosslane_installed)
  add_dependencies(crosslane_installed crosslane_plain)
endif()
