crosslane_add_test(models
  SOURCES
    arrays_random_test.cpp arrays_test.cpp streams_test.cpp
    pipeline_errors_test.cpp pipeline_random_test.cpp pipeline_test.cpp
  LIBRARIES crosslane_test_support)

if(CROSSLANE_SNDFILE_INCLUDE_DIR AND CROSSLANE_SNDFILE_LIBRARY)
  target_sources(test_models PRIVATE sound_effect_test.cpp)
  target_include_directories(test_models SYSTEM PRIVATE "${CROSSLANE_SNDFILE_INCLUDE_DIR}")
  target_link_libraries(test_models PRIVATE "${CROSSLANE_SNDFILE_LIBRARY}")
  target_compile_definitions(test_models PRIVATE
    CROSSLANE_SOUND_EFFECT="$<TARGET_FILE:example_sound_effect>")
  add_dependencies(test_models example_sound_effect)
else()
  crosslane_skip_test(models_sound_effect "libsndfile")
endif()
