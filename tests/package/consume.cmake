# Starts the test afresh and gives it the means to build and run the project in consumer/.
file(REMOVE_RECURSE "${WORK_DIR}")
set(ENV{CROSSLANE_CACHE_DIR} "${WORK_DIR}/cache")
set(ENV{CROSSLANE_BACKEND} openmp)

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# The arguments go to CMake. The packages that only the tool and the tests need are hidden.
function(build_and_run_consumer)
  set(hidden doctest CLI11 nlohmann_json PNG JPEG)
  list(TRANSFORM hidden REPLACE ".+" "-DCMAKE_DISABLE_FIND_PACKAGE_\\0=ON")
  run("${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/consumer" -B "${WORK_DIR}/build"
    -G "${GENERATOR}" --no-warn-unused-cli
    "-DCMAKE_CXX_COMPILER=${COMPILER}" "-DCMAKE_CXX_FLAGS=${FLAGS}"
    "-DPROGRAM_SOURCE=${SOURCE_DIR}/examples/saxpy.cpp" ${hidden} ${ARGN})
  run("${CMAKE_COMMAND}" --build "${WORK_DIR}/build" --target program)
  run("${WORK_DIR}/build/program")
endfunction()
