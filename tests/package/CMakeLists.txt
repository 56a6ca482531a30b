set(ways installed subproject)
if(CROSSLANE_BUILD_TOOL)
  list(APPEND ways after_run)
endif()
foreach(way IN LISTS ways)
  add_test(NAME package_${way}
    COMMAND "${CMAKE_COMMAND}"
      "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}"
      "-DBUILD_DIR=${PROJECT_BINARY_DIR}"
      "-DWORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/${way}"
      "-DGENERATOR=${CMAKE_GENERATOR}"
      "-DCOMPILER=${CMAKE_CXX_COMPILER}"
      "-DFLAGS=${CMAKE_CXX_FLAGS}"
      "-DFMT_DIR=${fmt_DIR}"
      "-DWITH_TOOL=${CROSSLANE_BUILD_TOOL}"
      -P "${CMAKE_CURRENT_SOURCE_DIR}/${way}.cmake")
endforeach()
# The longest test starts first.
set_tests_properties(package_subproject PROPERTIES COST 1000)
