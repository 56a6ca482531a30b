# An installed tree works after it has been moved, through find_package and as a tool.
include("${CMAKE_CURRENT_LIST_DIR}/consume.cmake")

run("${CMAKE_COMMAND}" --install "${BUILD_DIR}" --prefix "${WORK_DIR}/first")
set(prefix "${WORK_DIR}/moved prefix")
file(RENAME "${WORK_DIR}/first" "${prefix}")

build_and_run_consumer("-DCMAKE_PREFIX_PATH=${prefix}" -DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON)
if(WITH_TOOL)
  run("${prefix}/bin/crosslane" run triad --size 1000)
endif()
