set(check_page "${CMAKE_CURRENT_SOURCE_DIR}/check_page.cmake")

# crosslane_check_page(<page> <source>...): tests that all the code on docs/<page>.md stands in
# these files, which are named from the project's root and which the build must compile.
function(crosslane_check_page page)
  add_test(NAME page_${page}
    COMMAND "${CMAKE_COMMAND}" "-DPAGE=docs/${page}.md" "-DSOURCES=${ARGN}" -P "${check_page}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endfunction()

crosslane_check_page(reference/kokkos examples/with_kokkos.cpp)
crosslane_check_page(reference/compare tests/compare/own/own_tool.cpp examples/porting/tool.cpp)
crosslane_check_page(guides/tune tests/core/tuning/tuner_test.cpp)
crosslane_check_page(guides/port examples/porting/original.cu examples/porting/ported.cpp)
crosslane_check_page(guides/amd examples/porting/ported.cpp)
crosslane_check_page(guides/compare examples/own_workload.cpp)
crosslane_check_page(guides/spread examples/spread.cpp)
crosslane_check_page(guides/first-kernel examples/saxpy.cpp examples/centre_of_mass.cpp)

add_test(NAME page_that_drifted
  COMMAND "${CMAKE_COMMAND}" "-DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/drifted.md"
    "-DSOURCES=${PROJECT_SOURCE_DIR}/examples/saxpy.cpp" -P "${check_page}")
set_tests_properties(page_that_drifted PROPERTIES
  PASS_REGULAR_EXPRESSION "-= a.*in none of the page's sources"
  FAIL_REGULAR_EXPRESSION "[+]= a")

# crosslane_check_docs(<test> <script> <option>...): runs check_<script>.cmake.
function(crosslane_check_docs test script)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "")
  add_test(NAME ${test} COMMAND "${CMAKE_COMMAND}" ${arg_UNPARSED_ARGUMENTS}
    -P "${CMAKE_CURRENT_SOURCE_DIR}/check_${script}.cmake")
endfunction()

set(root "${PROJECT_SOURCE_DIR}")
file(GLOB front_pages CONFIGURE_DEPENDS "${root}/*.md")
file(GLOB_RECURSE manual CONFIGURE_DEPENDS "${root}/docs/*.md")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${root}/core/include/*.hpp"
  "${root}/backends/kokkos/include/*.hpp" "${root}/workloads/framework/include/*.hpp"
  "${root}/compare/own/include/*.hpp")
set(reference language runtime algorithms models pipelines tuner spread)
list(TRANSFORM reference REPLACE ".+" "${root}/docs/reference/\\0.md")
set(compiler "${CMAKE_CXX_COMPILER}" "-I${root}/core/include")

crosslane_check_docs(docs_links links "-DPAGES=${front_pages};${manual}")
crosslane_check_docs(docs_names names "-DHEADERS=${headers}"
  "-DPAGES=${reference};${root}/docs/reference/kokkos.md;${root}/docs/reference/compare.md;${root}/docs/internals/builder.md")
crosslane_check_docs(docs_examples examples "-DPAGES=${reference}" -DSOURCE=examples.cpp
  "-DCOMPILER=${compiler};-include;${CMAKE_CURRENT_SOURCE_DIR}/example_context.hpp")

set(planted "${CMAKE_CURRENT_SOURCE_DIR}/planted/faults")
crosslane_check_docs(docs_planted_links links "-DPAGES=${planted}.md")
crosslane_check_docs(docs_planted_names names "-DPAGES=${planted}.md" "-DHEADERS=${planted}.hpp")
crosslane_check_docs(docs_planted_examples examples "-DPAGES=${planted}.md" -DSOURCE=planted.cpp
  "-DCOMPILER=${compiler}")
set_tests_properties(docs_planted_links PROPERTIES
  PASS_REGULAR_EXPRESSION "file: .absent.md.*heading: .faults.md#absent"
  FAIL_REGULAR_EXPRESSION "#planted-faults|faults.hpp")
set_tests_properties(docs_planted_names PROPERTIES
  PASS_REGULAR_EXPRESSION "lost_member.*LostType.*lost_function"
  FAIL_REGULAR_EXPRESSION "reference: ([Hh]idden|Known|kept)")
set_tests_properties(docs_planted_examples PROPERTIES
  PASS_REGULAR_EXPRESSION "error[^\n]*undeclared.*CMake Error")
