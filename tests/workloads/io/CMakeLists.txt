crosslane_add_test(io
  SOURCES
    damage_test.cpp
    hdr_test.cpp
    image_test.cpp
    matrix_market_test.cpp
    npy_test.cpp
    output_test.cpp
    scratch.cpp
    sound_test.cpp
    text_table_test.cpp
  LIBRARIES crosslane_io)
target_compile_definitions(test_io PRIVATE
  $<$<BOOL:$<TARGET_PROPERTY:crosslane_io,CROSSLANE_HAS_SOUND>>:CROSSLANE_HAS_SOUND>)

find_package(OpenEXR 3.1 CONFIG QUIET)
if(OpenEXR_FOUND)
  target_sources(test_io PRIVATE openexr_test.cpp)
  target_compile_definitions(test_io PRIVATE CROSSLANE_HAS_OPENEXR)
  target_link_libraries(test_io PRIVATE OpenEXR::OpenEXR)
else()
  crosslane_skip_test(io_openexr "OpenEXR")
endif()

# What stands in for OpenEXR and libsndfile must compile where they are present too.
add_library(crosslane_io_absent OBJECT
  "${PROJECT_SOURCE_DIR}/workloads/io/images/openexr_absent.cpp"
  "${PROJECT_SOURCE_DIR}/workloads/io/sound/sound_absent.cpp")
crosslane_configure_target(crosslane_io_absent)
target_compile_options(crosslane_io_absent PRIVATE -O0)
target_link_libraries(crosslane_io_absent PRIVATE crosslane_io)

get_target_property(has_sound crosslane_io CROSSLANE_HAS_SOUND)
if(NOT has_sound)
  crosslane_skip_test(io_sound "libsndfile")
endif()
