# Builds <name>.cpp, and tests that it prints `output` after the device's name.
function(crosslane_add_example name output)
  add_executable(example_${name} ${name}.cpp)
  crosslane_configure_target(example_${name})
  target_link_libraries(example_${name} PRIVATE crosslane::crosslane)
  set_target_properties(example_${name} PROPERTIES
    OUTPUT_NAME ${name}
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")
  add_test(NAME example_${name} COMMAND example_${name})
  set_tests_properties(example_${name} PROPERTIES
    PASS_REGULAR_EXPRESSION ": ${output}\n"
    ENVIRONMENT "CROSSLANE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache")
endfunction()

crosslane_add_example(saxpy "12 24 36")
crosslane_add_example(centre_of_mass "mass 500.5 at 500 2 -3")
