option(CROSSLANE_BUILD_PEERS "Build the hand-written and library versions for compare --peers" ON)

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
include("${PROJECT_SOURCE_DIR}/cmake/PeerFacts.cmake")

# These only pass text around, and optimising their headers takes longer than all the rest.
set_source_files_properties(cli/command_line.cpp report/json/json.cpp results/saved.cpp
  PROPERTIES COMPILE_OPTIONS -O0)

# The survey's versions only record kernels, so they gain nothing from a slow build.
add_library(crosslane_survey STATIC
  survey/bench.cpp
  survey/jacobi.cpp
  survey/matrix_add.cpp
  survey/moving_average.cpp
  survey/nbody.cpp
  survey/survey.cpp
  survey/triad.cpp)
crosslane_configure_target(crosslane_survey)
target_link_libraries(crosslane_survey PUBLIC crosslane_workloads)
crosslane_optimize_barely(crosslane_survey)

# The files that may hold a version's kernels, whose lines the tool counts and shows.
set(root "${PROJECT_SOURCE_DIR}")
file(GLOB_RECURSE counted CONFIGURE_DEPENDS RELATIVE "${root}"
  "${root}/workloads/*.[ch]pp" peers/*.hpp peers/*.cuh survey/*.hpp)
list(FILTER counted EXCLUDE REGEX "^workloads/(framework|io)/")
list(TRANSFORM counted PREPEND "${root}/" OUTPUT_VARIABLE counted_paths)
set(source_files "${CMAKE_CURRENT_BINARY_DIR}/source_files.cpp")
add_custom_command(OUTPUT "${source_files}"
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" "-DFILES=${counted}" "-DOUTPUT=${source_files}"
          -P "${root}/cmake/EmbedSources.cmake"
  DEPENDS ${counted_paths} "${root}/cmake/EmbedSources.cmake"
  VERBATIM)
# A library of its own, since one with a generated source waits for all that it links.
add_library(crosslane_source_files STATIC "${source_files}")
crosslane_configure_target(crosslane_source_files)

add_library(crosslane_tool_library STATIC
  cli/command_line.cpp
  cli/completion.cpp
  cli/interruption.cpp
  cli/option_table.cpp
  cli/stated_input.cpp
  cli/terminal.cpp
  commands/compare.cpp
  commands/emit.cpp
  commands/expectation.cpp
  commands/inspect.cpp
  commands/named_files.cpp
  commands/run.cpp
  commands/saved.cpp
  commands/tool.cpp
  commands/tracing.cpp
  commands/tune.cpp
  measure/cache_flush.cpp
  measure/campaign.cpp
  measure/ceiling_probes.cpp
  measure/child.cpp
  measure/contest.cpp
  measure/core_wait.cpp
  measure/device_search.cpp
  measure/machine.cpp
  measure/message.cpp
  measure/own_contestants.cpp
  measure/searcher.cpp
  measure/supervisor.cpp
  measure/teamwork.cpp
  measure/tunables.cpp
  measure/tuning.cpp
  measure/worker.cpp
  report/html/bar_chart.cpp
  report/html/bars.cpp
  report/html/charts.cpp
  report/html/colour_map.cpp
  report/html/details.cpp
  report/html/figure.cpp
  report/html/markup.cpp
  report/html/merged.cpp
  report/html/outline.cpp
  report/html/page.cpp
  report/html/scale.cpp
  report/html/speedups.cpp
  report/html/survey_page.cpp
  report/html/svg.cpp
  report/html/table.cpp
  report/json/json.cpp
  report/text/comparison_table.cpp
  report/text/csv.cpp
  report/text/difference_table.cpp
  report/text/fitting.cpp
  report/text/pairing_table.cpp
  report/text/row_text.cpp
  report/text/text.cpp
  report/text/verdicts.cpp
  results/difference.cpp
  results/doubt.cpp
  results/lines.cpp
  results/pairings.cpp
  results/portability.cpp
  results/private_names.cpp
  results/roofline.cpp
  results/saved.cpp
  results/standings.cpp
  results/statistics.cpp
  results/variation.cpp
  peers/registry.cpp
  plain/catalogue.cpp
  survey/rows.cpp
  program/agreement.cpp
  program/cross_check.cpp
  program/culprit.cpp
  program/keeper.cpp
  program/logbook.cpp
  program/matching.cpp
  program/measure_program.cpp
  program/rows.cpp
  program/runner.cpp
  program/same_input.cpp)
crosslane_configure_target(crosslane_tool_library)
crosslane_optimize_barely(crosslane_tool_library)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" host_options)
configure_file(measure/host_build.hpp.in host_build.hpp ESCAPE_QUOTES @ONLY)
target_include_directories(crosslane_tool_library PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(crosslane_tool_library
  PUBLIC crosslane_survey crosslane_workloads
  PRIVATE crosslane_source_files CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt ${CMAKE_DL_LIBS})

add_executable(crosslane_tool commands/main.cpp)
crosslane_configure_target(crosslane_tool)
target_link_libraries(crosslane_tool PRIVATE crosslane_tool_library)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/plain/exports.list")
target_link_options(crosslane_tool PRIVATE "LINKER:--dynamic-list=${exports}")
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(crosslane_tool PROPERTIES
  OUTPUT_NAME crosslane
  LINK_DEPENDS "${exports}"
  INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
install(TARGETS crosslane_tool RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
install(FILES cli/completion/crosslane.bash
  DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME crosslane)
install(FILES cli/completion/_crosslane DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
install(FILES cli/completion/crosslane.fish
  DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")

add_subdirectory(own)
if(CROSSLANE_BUILD_PEERS)
  add_subdirectory(peers)
  add_subdirectory(plain)
endif()
