# The tool with a workload that misbehaves on request.
add_executable(faulty_tool fixtures/faulty_tool.cpp)
crosslane_configure_target(faulty_tool)
target_compile_options(faulty_tool PRIVATE -O0)
target_link_libraries(faulty_tool PRIVATE crosslane_tool_library)
set_target_properties(faulty_tool PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

add_library(crashing_driver MODULE fixtures/crashing_driver.cpp)
set_target_properties(crashing_driver PROPERTIES
  OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/crashing")

find_package(nlohmann_json REQUIRED)
crosslane_add_test(tool
  SOURCES
    ../workloads/io/scratch.cpp
    ../fuzz/seeds_test.cpp
    commands/commands_test.cpp
    commands/compare_test.cpp
    cli/completion_test.cpp
    results/figures_test.cpp
    results/lines_test.cpp
    report/browser_test.cpp
    report/plot_test.cpp
    report/terminal_test.cpp
    process.cpp
    commands/run_test.cpp
    results/saved_test.cpp
    commands/spread_test.cpp
    survey/survey_test.cpp
    commands/surroundings_test.cpp
    commands/sweep_test.cpp
    commands/tune_test.cpp
    report/verdicts_test.cpp
  LIBRARIES crosslane_fuzz_targets crosslane_tool_library nlohmann_json::nlohmann_json)
target_compile_definitions(test_tool PRIVATE
  CROSSLANE_SAVED_SCHEMA_1="${CMAKE_CURRENT_SOURCE_DIR}/results/saved_schema_1.json"
  CROSSLANE_SAVED_BY_0_1_0="${CMAKE_CURRENT_SOURCE_DIR}/results/saved_by_0_1_0.json"
  CROSSLANE_PAGE_INSPECTOR="${CMAKE_CURRENT_SOURCE_DIR}/report/inspect_page.js"
  CROSSLANE_CLASSIC_EXPERIMENTS="${PROJECT_SOURCE_DIR}/examples/classic-experiments"
  CROSSLANE_CRASHING_DRIVER_FOLDER="$<TARGET_FILE_DIR:crashing_driver>"
  CROSSLANE_BASH_COMPLETION="${PROJECT_SOURCE_DIR}/compare/cli/completion/crosslane.bash"
  CROSSLANE_FUZZ_SEEDS="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds"
  CROSSLANE_TOOL="$<TARGET_FILE:crosslane_tool>"
  CROSSLANE_FAULTY_TOOL="$<TARGET_FILE:faulty_tool>")
set_tests_properties(tool PROPERTIES COST 2000)
add_dependencies(test_tool crosslane_backends crosslane_tool crashing_driver faulty_tool)
if(CROSSLANE_MPIRUN)
  list(JOIN CROSSLANE_MPIRUN " " mpirun)
  target_compile_definitions(test_tool PRIVATE CROSSLANE_MPIRUN="${mpirun}")
else()
  crosslane_skip_test(tool_on_ranks "Open MPI's mpirun")
endif()
if(TARGET crosslane_peers)
  target_sources(test_tool PRIVATE peers/peers_test.cpp)
  target_compile_definitions(test_tool PRIVATE
    CROSSLANE_LIBRARY="$<TARGET_SONAME_FILE:crosslane>")
  add_dependencies(test_tool crosslane_peers)
else()
  crosslane_skip_test(tool_peers "a build with the peers")
endif()

if(TARGET crosslane_plain)
  crosslane_add_test(plain
    SOURCES ../workloads/io/scratch.cpp plain/pairings_test.cpp plain/plain_test.cpp process.cpp
    LIBRARIES crosslane_tool_library nlohmann_json::nlohmann_json)
  target_compile_definitions(test_plain PRIVATE
    CROSSLANE_LIBRARY="$<TARGET_SONAME_FILE:crosslane>"
    CROSSLANE_TOOL="$<TARGET_FILE:crosslane_tool>")
  add_dependencies(test_plain crosslane_backends crosslane_plain crosslane_tool)
else()
  crosslane_skip_test(plain "a build with the peers")
endif()

# A user's program, and a listener for its NVTX ranges.
add_executable(own_tool own/own_tool.cpp)
crosslane_configure_target(own_tool)
target_compile_options(own_tool PRIVATE -O0)
target_link_libraries(own_tool PRIVATE crosslane::compare)
set_target_properties(own_tool PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
find_package(OpenCL QUIET)
if(OpenCL_FOUND)
  target_compile_definitions(own_tool PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_link_libraries(own_tool PRIVATE OpenCL::OpenCL)
endif()
target_sources(test_tool PRIVATE
  commands/expect_test.cpp commands/outputs_test.cpp own/own_test.cpp)
target_compile_definitions(test_tool PRIVATE
  CROSSLANE_OWN_TOOL="$<TARGET_FILE:own_tool>"
  CROSSLANE_HAS_OPENCL=$<BOOL:${OpenCL_FOUND}>)
add_dependencies(test_tool own_tool)
if(CROSSLANE_NVTX_INCLUDE_DIR)
  add_library(nvtx_listener MODULE fixtures/nvtx_listener.cpp)
  crosslane_configure_target(nvtx_listener)
  target_include_directories(nvtx_listener SYSTEM PRIVATE "${CROSSLANE_NVTX_INCLUDE_DIR}")
  target_link_libraries(nvtx_listener PRIVATE ${CMAKE_DL_LIBS})
  target_compile_definitions(test_tool PRIVATE
    CROSSLANE_NVTX_LISTENER="$<TARGET_FILE:nvtx_listener>")
  add_dependencies(test_tool nvtx_listener)
else()
  crosslane_skip_test(tool_nvtx "nvtx3/nvToolsExt.h")
endif()

# A program that knows nothing of the tool.
add_executable(any_program program/any_program.cpp)
crosslane_configure_target(any_program)
target_compile_options(any_program PRIVATE -O0)
target_link_libraries(any_program PRIVATE crosslane::crosslane)
set_target_properties(any_program PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
crosslane_add_test(programs
  SOURCES ../workloads/io/scratch.cpp process.cpp program/matching_test.cpp program/program_test.cpp
  LIBRARIES crosslane_tool_library nlohmann_json::nlohmann_json)
target_compile_definitions(test_programs PRIVATE
  CROSSLANE_ANY_PROGRAM="$<TARGET_FILE:any_program>"
  CROSSLANE_OWN_TOOL="$<TARGET_FILE:own_tool>"
  CROSSLANE_TOOL="$<TARGET_FILE:crosslane_tool>")
add_dependencies(test_programs any_program crosslane_backends crosslane_tool own_tool)
