find_library(oclgrind_driver oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(NOT oclgrind_driver OR NOT TARGET crosslane_backends_opencl)
  crosslane_skip_test(oclgrind "Oclgrind and the backend opencl")
  return()
endif()

add_executable(planted_faults planted_faults.cpp)
crosslane_configure_target(planted_faults)
target_compile_options(planted_faults PRIVATE -O0)
target_link_libraries(planted_faults PRIVATE crosslane::crosslane)
set_target_properties(planted_faults PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

add_test(NAME oclgrind COMMAND "${CMAKE_COMMAND}"
  "-DDRIVER=${oclgrind_driver}"
  "-DTOOL=$<TARGET_FILE:crosslane_tool>"
  "-DPLANTED=$<TARGET_FILE:planted_faults>"
  "-DWORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/work"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/cross_check.cmake")
