find_package(OpenMP COMPONENTS CXX)
if(NOT OpenMP_CXX_FOUND)
  message(WARNING "The compiler has no OpenMP, so the openmp backend is left out. "
                  "For Clang it comes with the package libomp-dev.")
  return()
endif()

crosslane_add_backend(openmp backend.cpp team.cpp)
target_link_libraries(crosslane_backends_openmp PRIVATE crosslane_simd OpenMP::OpenMP_CXX)
