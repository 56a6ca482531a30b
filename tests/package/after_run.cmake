# A build of only what scripts/run builds can be installed. Nothing is compiled: a stand-in for the
# compiler and the linker makes empty files.
file(REMOVE_RECURSE "${WORK_DIR}")
set(stand_in "${WORK_DIR}/touch-output")
file(WRITE "${stand_in}" [[#!/bin/sh
while [ "$1" != -o ]; do shift; done
: >"$2"
]])
file(CHMOD "${stand_in}" PERMISSIONS OWNER_READ OWNER_EXECUTE)

function(run)
  execute_process(COMMAND "${CMAKE_COMMAND}" ${ARGN} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(STRINGS "${SOURCE_DIR}/scripts/run" targets REGEX "^targets=")
string(REGEX MATCHALL "crosslane_[a-z]+" targets "${targets}")
run(-S "${SOURCE_DIR}" -B "${WORK_DIR}/build" -G "${GENERATOR}" "-DCMAKE_CXX_COMPILER=${COMPILER}"
  "-Dfmt_DIR=${FMT_DIR}" -DCMAKE_UNITY_BUILD=ON -DCROSSLANE_BUILD_TESTS=OFF -DCMAKE_SKIP_RPATH=ON
  -DCMAKE_CUDA_COMPILER=NOTFOUND -DCMAKE_INSTALL_LIBDIR=lib
  "-DCMAKE_CXX_COMPILER_LAUNCHER=${stand_in}" "-DCMAKE_CXX_LINKER_LAUNCHER=${stand_in}")
run(--build "${WORK_DIR}/build" --target ${targets})
foreach(file IN ITEMS libcrosslane_compare.so crosslane/plain/kernels.so)
  if(EXISTS "${WORK_DIR}/build/lib/${file}")
    message(FATAL_ERROR "scripts/run builds ${file}, which the tool does not need")
  endif()
endforeach()
run(--install "${WORK_DIR}/build" --prefix "${WORK_DIR}/prefix")
foreach(file IN ITEMS bin/crosslane lib/libcrosslane_compare.so lib/crosslane/backends/openmp.so
                      lib/crosslane/plain/kernels.so lib/cmake/crosslane/crosslane-config.cmake)
  if(NOT EXISTS "${WORK_DIR}/prefix/${file}")
    message(FATAL_ERROR "${file} was not installed")
  endif()
endforeach()
