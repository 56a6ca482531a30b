# Like the conformance suite, one program that can be carried to a machine with other devices.
crosslane_add_test(exact
  SOURCES arithmetic_test.cpp functions_test.cpp sums_test.cpp
  LIBRARIES crosslane_test_support)
set_target_properties(test_exact PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
if(CROSSLANE_BUILD_TOOL)
  target_sources(test_exact PRIVATE ../../workloads/io/scratch.cpp workloads_test.cpp)
  target_link_libraries(test_exact PRIVATE crosslane_workloads)
endif()
