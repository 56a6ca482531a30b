crosslane_add_test(io
  SOURCES
    damage_test.cpp
    image_test.cpp
    matrix_market_test.cpp
    npy_test.cpp
    output_test.cpp
    scratch.cpp
    text_table_test.cpp
  LIBRARIES crosslane_io)
