find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

add_library(crosslane_io STATIC
  arrays/array.cpp
  arrays/matrix_market.cpp
  arrays/npy.cpp
  arrays/read_numbers.cpp
  arrays/sparse.cpp
  arrays/table.cpp
  arrays/table_layout.cpp
  arrays/text_table.cpp
  arrays/write_numbers.cpp
  images/codecs.cpp
  images/image.cpp
  images/jpeg.cpp
  images/png.cpp
  images/pnm.cpp
  images/radiance.cpp
  images/samples.cpp
  input.cpp
  output_file.cpp
  publishing.cpp
  text/cell.cpp
  text/number.cpp
  text/records.cpp
  text/text.cpp)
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
  target_sources(crosslane_io PRIVATE sound/sound_reading.cpp sound/sound_writing.cpp)
  target_include_directories(crosslane_io SYSTEM PRIVATE "${CROSSLANE_SNDFILE_INCLUDE_DIR}")
  target_link_libraries(crosslane_io PRIVATE "${CROSSLANE_SNDFILE_LIBRARY}")
  set_target_properties(crosslane_io PROPERTIES CROSSLANE_HAS_SOUND ON)
else()
  message(STATUS "Sound files are left out: there is no libsndfile 1.1 or later (libsndfile1-dev)")
  target_sources(crosslane_io PRIVATE sound/sound_absent.cpp)
endif()

find_package(OpenEXR 3.1 CONFIG QUIET)
if(OpenEXR_FOUND)
  target_sources(crosslane_io PRIVATE images/openexr.cpp images/openexr_check.cpp)
  target_link_libraries(crosslane_io PRIVATE OpenEXR::OpenEXR OpenEXR::OpenEXRCore)
else()
  message(STATUS "OpenEXR files are left out: there is no OpenEXR 3.1 or later (libopenexr-dev)")
  target_sources(crosslane_io PRIVATE images/openexr_absent.cpp)
endif()
