cmake_minimum_required(VERSION 3.25)

# Compiles SOURCE once with COMPILER, and looks in the output for each "rejected:" comment's error.
execute_process(
  COMMAND "${CMAKE_COMMAND}" -E env LC_ALL=C
          "${COMPILER}" -std=c++20 -fsyntax-only -w "-I${INCLUDE}" "${SOURCE}"
  OUTPUT_VARIABLE output ERROR_VARIABLE output)
# Without the quoted source, which holds the expected texts itself.
string(REGEX REPLACE "\n *[0-9]* \\|[^\n]*" "" output "${output}")

file(READ "${SOURCE}" text)
string(REGEX REPLACE "[][;]" "" text "${text}")
string(REPLACE "\n" ";" lines "${text}")
set(next_line 1)
foreach(line IN LISTS lines)
  math(EXPR next_line "${next_line} + 1")
  if(NOT line MATCHES "// rejected: ?(.*)")
    continue()
  endif()
  set(found_any TRUE)
  foreach(expected "${CMAKE_MATCH_1}" "${SOURCE}:${next_line}:")
    string(FIND "${output}" "${expected}" position)
    if(position EQUAL -1)
      message(FATAL_ERROR "${output}\nThe output above lacks \"${expected}\".")
    endif()
  endforeach()
endforeach()
if(NOT found_any)
  message(FATAL_ERROR "${SOURCE} expects no error.")
endif()
