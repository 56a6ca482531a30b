add_subdirectory(io)
add_subdirectory(solved)

crosslane_add_test(workloads
  SOURCES arrays/bandwidth_test.cpp helpers_test.cpp io/scratch.cpp
  LIBRARIES crosslane_test_support crosslane_workloads)
