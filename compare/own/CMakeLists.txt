# The tool's commands for users' workloads. Being shared, it needs no package of the tool's.
add_library(crosslane_compare SHARED main.cpp users_build.cpp)
add_library(crosslane::compare ALIAS crosslane_compare)
crosslane_configure_target(crosslane_compare)
target_include_directories(crosslane_compare PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/workloads/framework/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(crosslane_compare
  PUBLIC crosslane::crosslane
  PRIVATE crosslane_tool_library $<BUILD_INTERFACE:fmt::fmt>)
# So that a comparison can state the options of a user's serial code.
target_compile_options(crosslane_compare INTERFACE
  $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-frecord-gcc-switches>)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(crosslane_compare PRIVATE "LINKER:--version-script=${exports}")
set_target_properties(crosslane_compare PROPERTIES
  EXPORT_NAME compare
  LINK_DEPENDS "${exports}"
  INSTALL_RPATH "$ORIGIN"
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

install(TARGETS crosslane_compare EXPORT crosslane-targets)
install(DIRECTORY include/ "${PROJECT_SOURCE_DIR}/workloads/framework/include/"
  DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
