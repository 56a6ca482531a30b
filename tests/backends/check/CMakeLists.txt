crosslane_add_test(check
  SOURCES counts_test.cpp findings_test.cpp order_test.cpp race_test.cpp width_test.cpp
  LIBRARIES crosslane::crosslane)
