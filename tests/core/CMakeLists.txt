crosslane_add_test(core
  SOURCES runtime/cache_test.cpp runtime/endurance_test.cpp compiler/builder_test.cpp compiler/host_state_test.cpp compiler/kernel_error_test.cpp
    runtime/runtime_error_test.cpp compiler/source_test.cpp
    tuning/file_test.cpp tuning/search_test.cpp tuning/tuner_test.cpp
  LIBRARIES crosslane_test_support)
target_sources(test_core PRIVATE runtime/host_test.cpp runtime/team_account_test.cpp
  tuning/format_test.cpp)
target_compile_definitions(test_core PRIVATE
  CROSSLANE_TUNING_FORMAT_1="${CMAKE_CURRENT_SOURCE_DIR}/tuning/format_1.txt")

# A locale with a decimal comma, which few machines have installed.
set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
target_compile_definitions(test_core PRIVATE CROSSLANE_TEST_LOCALES="${locales}")
find_program(CROSSLANE_LOCALEDEF localedef)
if(CROSSLANE_LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
  add_custom_command(OUTPUT "${locales}/de_DE.UTF-8/LC_NUMERIC"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${locales}"
    COMMAND "${CROSSLANE_LOCALEDEF}" -i de_DE -f UTF-8 "${locales}/de_DE.UTF-8"
    VERBATIM)
  target_sources(test_core PRIVATE "${locales}/de_DE.UTF-8/LC_NUMERIC")
endif()

crosslane_add_test(ir
  SOURCES compiler/case_files_test.cpp compiler/ir/text_test.cpp
    compiler/passes/jumps_and_choices_test.cpp
  LIBRARIES crosslane_test_support crosslane_glsl_passes)
target_compile_definitions(test_ir PRIVATE CROSSLANE_IR_CASES="${CMAKE_CURRENT_SOURCE_DIR}/compiler")

crosslane_add_test(process_life SOURCES runtime/process_life_test.cpp LIBRARIES crosslane_test_support)

add_subdirectory(host_compilers)
