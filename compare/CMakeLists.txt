option(CROSSLANE_BUILD_PEERS "Build the hand-written and library versions for compare --peers" ON)

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
include("${PROJECT_SOURCE_DIR}/cmake/PeerFacts.cmake")

# These only pass text around, and optimising their headers takes longer than all the rest.
set(parsers_and_printers command_line.cpp report/json.cpp report/saved.cpp)
set_source_files_properties(${parsers_and_printers} PROPERTIES COMPILE_OPTIONS -O0)

add_library(crosslane_tool_library STATIC
  ${parsers_and_printers} interruption.cpp option_table.cpp terminal.cpp tool.cpp tunables.cpp
  expectation.cpp named_files.cpp teamwork.cpp tracing.cpp variation.cpp
  commands/compare.cpp commands/emit.cpp commands/inspect.cpp commands/run.cpp
  measure/cache_flush.cpp measure/child.cpp measure/contest.cpp measure/core_wait.cpp
  measure/message.cpp measure/own_contestants.cpp measure/statistics.cpp measure/supervisor.cpp
  measure/worker.cpp
  commands/tune.cpp tune/searcher.cpp tune/tuning.cpp
  commands/saved.cpp report/difference.cpp
  completion/completion.cpp
  page/bars.cpp page/charts.cpp page/details.cpp page/merged.cpp page/outline.cpp page/page.cpp
  page/survey_page.cpp page/table.cpp survey.cpp
  measure/campaign.cpp measure/ceiling_probes.cpp measure/device_search.cpp
  report/csv.cpp report/portability.cpp report/private_names.cpp report/roofline.cpp
  report/verdicts.cpp
  peers/lines.cpp peers/registry.cpp "${CROSSLANE_COUNTED_LINES}"
  report/comparison_table.cpp report/machine.cpp report/markup.cpp report/scale.cpp
  report/standings.cpp report/svg.cpp report/text.cpp)
crosslane_configure_target(crosslane_tool_library)
# What is timed lies in the workloads and the kernels, so more would only slow the first build.
target_compile_options(crosslane_tool_library PRIVATE $<$<CONFIG:Release>:-O1>)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" host_options)
configure_file(report/host_build.hpp.in host_build.hpp ESCAPE_QUOTES @ONLY)
target_include_directories(crosslane_tool_library PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(crosslane_tool_library
  PUBLIC crosslane_survey crosslane_workloads
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt ${CMAKE_DL_LIBS})

add_executable(crosslane_tool main.cpp)
crosslane_configure_target(crosslane_tool)
target_link_libraries(crosslane_tool PRIVATE crosslane_tool_library)
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(crosslane_tool PROPERTIES
  OUTPUT_NAME crosslane
  INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
install(TARGETS crosslane_tool RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
install(FILES completion/crosslane.bash
  DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME crosslane)
install(FILES completion/_crosslane DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
install(FILES completion/crosslane.fish
  DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")

add_subdirectory(own)
if(CROSSLANE_BUILD_PEERS)
  add_subdirectory(peers)
endif()
