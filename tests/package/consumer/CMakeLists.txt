# A user's project, which gets Crosslane in one of the three supported ways.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(DEFINED GIT_URL)
  include(FetchContent)
  FetchContent_Declare(crosslane GIT_REPOSITORY "${GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(crosslane)
elseif(DEFINED CHECKOUT)
  add_subdirectory("${CHECKOUT}" crosslane EXCLUDE_FROM_ALL)
else()
  find_package(crosslane 0.1 REQUIRED)
endif()

add_executable(program "${PROGRAM_SOURCE}")
target_link_libraries(program PRIVATE crosslane::crosslane)
