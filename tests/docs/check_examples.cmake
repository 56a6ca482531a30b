# Fails unless the COMPILER accepts each block of the PAGES that is fenced as cpp, as the body of a
# function. All go into the one file SOURCE, so that the headers are parsed once.
cmake_minimum_required(VERSION 3.25)

set(code "")
set(blocks 0)
foreach(page IN LISTS PAGES)
  file(READ "${page}" rest)
  while(rest MATCHES "\n```cpp\n([^`]*)```(.*)")
    math(EXPR blocks "${blocks} + 1")
    string(APPEND code "#line 1 \"${page}\"\nvoid example_${blocks}() {\n${CMAKE_MATCH_1}}\n")
    set(rest "${CMAKE_MATCH_2}")
  endwhile()
endforeach()
if(blocks EQUAL 0)
  message(FATAL_ERROR "No code was found in ${PAGES}")
endif()
file(WRITE "${SOURCE}" "${code}")
execute_process(COMMAND ${COMPILER} -std=c++20 -fsyntax-only "${SOURCE}" COMMAND_ERROR_IS_FATAL ANY)
