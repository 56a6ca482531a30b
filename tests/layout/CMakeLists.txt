add_test(NAME layout COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/check.cmake")
add_test(NAME layout_planted_faults COMMAND "${CMAKE_COMMAND}"
  "-DWORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/work"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/planted_faults.cmake")
