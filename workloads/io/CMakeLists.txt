find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

add_library(crosslane_io STATIC
  array.cpp
  cell.cpp
  exif.cpp
  image.cpp
  input.cpp
  jpeg.cpp
  matrix_market.cpp
  npy.cpp
  number.cpp
  output_file.cpp
  png.cpp
  pnm.cpp
  read_numbers.cpp
  records.cpp
  sparse.cpp
  table.cpp
  table_layout.cpp
  text.cpp
  text_table.cpp
  write_numbers.cpp)
crosslane_configure_target(crosslane_io)
# Of the core library, only the header with the exceptions is needed.
target_include_directories(crosslane_io PUBLIC
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/core/include")
target_link_libraries(crosslane_io PRIVATE fmt::fmt JPEG::JPEG PNG::PNG)
