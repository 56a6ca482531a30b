set(check_page "${CMAKE_CURRENT_SOURCE_DIR}/check_page.cmake")

# crosslane_check_page(<page> <source>...): tests that all the code on docs/<page>.md stands in
# these files, which are named from the project's root and which the build must compile.
function(crosslane_check_page page)
  add_test(NAME page_${page}
    COMMAND "${CMAKE_COMMAND}" "-DPAGE=docs/${page}.md" "-DSOURCES=${ARGN}" -P "${check_page}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endfunction()

crosslane_check_page(internals/adding-a-workload workloads/arrays/base64/base64.cpp)
crosslane_check_page(kokkos examples/with_kokkos.cpp)
crosslane_check_page(reference/compare examples/own_workload.cpp examples/porting/tool.cpp)
crosslane_check_page(models/arrays examples/arrays.cpp)
crosslane_check_page(models/streams examples/streams.cpp)
crosslane_check_page(models/pipelines
  examples/pipelines/effects.cpp examples/pipelines/sound_effect.cpp)
crosslane_check_page(tuning tests/core/tuning/tuner_test.cpp)
crosslane_check_page(porting examples/porting/original.cu examples/porting/ported.cpp)
crosslane_check_page(scaling examples/spread.cpp)
crosslane_check_page(tutorial
  examples/saxpy.cpp examples/porting/ported.cpp examples/centre_of_mass.cpp)

add_test(NAME page_that_drifted
  COMMAND "${CMAKE_COMMAND}" "-DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/drifted.md"
    "-DSOURCES=${PROJECT_SOURCE_DIR}/examples/saxpy.cpp" -P "${check_page}")
set_tests_properties(page_that_drifted PROPERTIES
  PASS_REGULAR_EXPRESSION "-= a.*in none of the page's sources"
  FAIL_REGULAR_EXPRESSION "[+]= a")
