find_package(nlohmann_json REQUIRED)
crosslane_add_test(porting_report
  SOURCES ../compare/process.cpp ../workloads/io/scratch.cpp report_test.cpp
  LIBRARIES crosslane_io nlohmann_json::nlohmann_json)
target_compile_definitions(test_porting_report PRIVATE
  CROSSLANE_TOOL="$<TARGET_FILE:crosslane_tool>")
add_dependencies(test_porting_report crosslane_backends crosslane_tool)
set_tests_properties(porting_report PROPERTIES COST 1000)
