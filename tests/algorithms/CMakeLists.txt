crosslane_add_test(algorithms
  SOURCES gemv_test.cpp reduce_test.cpp
  LIBRARIES crosslane_test_support)
