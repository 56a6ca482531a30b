# Reads a file after a newline. What would upset CMake's lists is replaced: semicolons by commas,
# square brackets by braces, and backslashes by slashes.
function(read_text file result)
  file(READ "${file}" text)
  string(REPLACE ";" "," text "${text}")
  string(REPLACE "[" "{" text "${text}")
  string(REPLACE "]" "}" text "${text}")
  string(REPLACE "\\" "/" text "${text}")
  set(${result} "\n${text}" PARENT_SCOPE)
endfunction()
