# Installing first builds what it copies, since scripts/run builds only what the tool needs. This
# file comes before any other install rule.
add_custom_target(crosslane_installed)
add_dependencies(crosslane_installed crosslane crosslane_backends)
if(CROSSLANE_BUILD_TOOL)
  add_dependencies(crosslane_installed crosslane_tool crosslane_compare)
endif()
install(CODE "
  execute_process(COMMAND [[${CMAKE_COMMAND}]] --build [[${PROJECT_BINARY_DIR}]]
    --config \"$<CONFIG>\" --target crosslane_installed COMMAND_ERROR_IS_FATAL ANY)")
