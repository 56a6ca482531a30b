find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

add_library(crosslane_io STATIC
  array.cpp
  cell.cpp
  exact_number.cpp
  exif.cpp
  hdr.cpp
  image.cpp
  input.cpp
  jpeg.cpp
  matrix_market.cpp
  npy.cpp
  number.cpp
  output_file.cpp
  pfm.cpp
  png.cpp
  pnm.cpp
  publishing.cpp
  radiance.cpp
  read_numbers.cpp
  records.cpp
  samples.cpp
  sound.cpp
  sparse.cpp
  table.cpp
  table_layout.cpp
  text.cpp
  text_table.cpp
  write_numbers.cpp)
crosslane_configure_target(crosslane_io)
target_include_directories(crosslane_io PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(crosslane_io PUBLIC crosslane::crosslane PRIVATE fmt::fmt JPEG::JPEG PNG::PNG)

# Version 1.1 brought MP3.
find_path(CROSSLANE_SNDFILE_INCLUDE_DIR sndfile.h)
find_library(CROSSLANE_SNDFILE_LIBRARY sndfile)
if(CROSSLANE_SNDFILE_INCLUDE_DIR)
  file(STRINGS "${CROSSLANE_SNDFILE_INCLUDE_DIR}/sndfile.h" sndfile_has_mp3 REGEX SF_FORMAT_MPEG)
endif()
if(sndfile_has_mp3 AND CROSSLANE_SNDFILE_LIBRARY)
  target_sources(crosslane_io PRIVATE sound_reading.cpp sound_writing.cpp)
  target_include_directories(crosslane_io SYSTEM PRIVATE "${CROSSLANE_SNDFILE_INCLUDE_DIR}")
  target_link_libraries(crosslane_io PRIVATE "${CROSSLANE_SNDFILE_LIBRARY}")
  set_target_properties(crosslane_io PROPERTIES CROSSLANE_HAS_SOUND ON)
else()
  message(STATUS "Sound files are left out: there is no libsndfile 1.1 or later (libsndfile1-dev)")
  target_sources(crosslane_io PRIVATE sound_absent.cpp)
endif()

find_package(OpenEXR 3.1 CONFIG QUIET)
if(OpenEXR_FOUND)
  target_sources(crosslane_io PRIVATE openexr.cpp openexr_check.cpp)
  target_link_libraries(crosslane_io PRIVATE OpenEXR::OpenEXR OpenEXR::OpenEXRCore)
else()
  message(STATUS "OpenEXR files are left out: there is no OpenEXR 3.1 or later (libopenexr-dev)")
  target_sources(crosslane_io PRIVATE openexr_absent.cpp)
endif()
