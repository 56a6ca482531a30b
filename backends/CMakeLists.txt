add_custom_target(crosslane_backends ALL)

function(crosslane_add_backend name)
  crosslane_add_module(backends ${name} ${ARGN})
  target_compile_definitions(crosslane_backends_${name} PRIVATE
    CROSSLANE_VERSION="${PROJECT_VERSION}")
  # The interpreter runs kernels by itself.
  if(NOT name STREQUAL check)
    crosslane_optimize_lightly(crosslane_backends_${name})
  endif()
  add_dependencies(crosslane_backends crosslane_backends_${name})
endfunction()

add_subdirectory(common/amd)
add_subdirectory(common/cuda_hip)
add_subdirectory(common/simd)

add_subdirectory(check)
add_subdirectory(cuda)
add_subdirectory(hip)
add_subdirectory(kokkos)
add_subdirectory(opencl)
add_subdirectory(openmp)
add_subdirectory(vulkan)

add_subdirectory(transport/mpi)
