crosslane_add_test(check
  SOURCES axes_test.cpp counts_test.cpp findings_test.cpp lines_test.cpp order_test.cpp race_test.cpp width_test.cpp
  LIBRARIES crosslane::crosslane)
