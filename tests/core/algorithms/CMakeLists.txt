crosslane_add_test(algorithms
  SOURCES gemv_test.cpp grid_reduction_test.cpp random_test.cpp reduce_test.cpp scan_test.cpp sort_test.cpp statistics_test.cpp
    fft_test.cpp fir_test.cpp cell_lists_test.cpp matrices_test.cpp huge_test.cpp half_test.cpp
  LIBRARIES crosslane_test_support)
