# Builds SOURCE with COMPILER against LIBRARY, as PROGRAM, and runs it.
cmake_path(GET LIBRARY PARENT_PATH library_folder)
execute_process(
  COMMAND "${COMPILER}" -std=c++20 -Wall -Wextra -Werror "-I${INCLUDE}" "${SOURCE}" "${LIBRARY}"
          -Xlinker -rpath -Xlinker "${library_folder}" -o "${PROGRAM}"
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${PROGRAM}" COMMAND_ERROR_IS_FATAL ANY)
