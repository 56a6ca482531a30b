# The ICD loader is opened at run time; only the headers are needed here.
find_path(CROSSLANE_OPENCL_INCLUDE_DIR CL/cl.h)
if(NOT CROSSLANE_OPENCL_INCLUDE_DIR)
  message(WARNING "CL/cl.h was not found, so the opencl backend is left out. "
                  "It comes with the package opencl-c-headers.")
  return()
endif()

crosslane_add_backend(opencl api.cpp backend.cpp compiler.cpp device.cpp dialect.cpp)
target_include_directories(crosslane_backends_opencl SYSTEM PRIVATE
  "${CROSSLANE_OPENCL_INCLUDE_DIR}")
