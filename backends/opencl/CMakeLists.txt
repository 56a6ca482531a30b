# The ICD loader is opened at run time; only the headers are needed here.
find_path(CROSSLANE_OPENCL_INCLUDE_DIR CL/cl.h)
if(NOT CROSSLANE_OPENCL_INCLUDE_DIR)
  message(WARNING "CL/cl.h was not found, so the opencl backend is left out. "
                  "It comes with the package opencl-c-headers.")
  return()
endif()

crosslane_add_backend(opencl
  amd_clang.cpp api.cpp backend.cpp compiler.cpp device.cpp dialect.cpp ending.cpp pocl.cpp quirks.cpp)
target_link_libraries(crosslane_backends_opencl PRIVATE crosslane_amd)
target_compile_definitions(crosslane_backends_opencl PRIVATE
  CROSSLANE_LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")
target_include_directories(crosslane_backends_opencl SYSTEM PRIVATE
  "${CROSSLANE_OPENCL_INCLUDE_DIR}")
