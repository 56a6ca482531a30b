# tests/core/models runs it.
add_executable(example_sound_effect effects.cpp sound_effect.cpp)
crosslane_configure_target(example_sound_effect)
target_include_directories(example_sound_effect SYSTEM PRIVATE "${CROSSLANE_SNDFILE_INCLUDE_DIR}")
target_link_libraries(example_sound_effect PRIVATE
  crosslane::crosslane "${CROSSLANE_SNDFILE_LIBRARY}")
# Its own code runs once, but for a copy of each sample.
target_compile_options(example_sound_effect PRIVATE -O1)
set_target_properties(example_sound_effect PROPERTIES
  OUTPUT_NAME sound_effect
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")
