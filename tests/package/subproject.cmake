# Building one program of another project builds the library and its backends too.
include("${CMAKE_CURRENT_LIST_DIR}/consume.cmake")

# FetchContent ends in add_subdirectory, so one compilation of the library tests both.
find_program(git git)
if(git)
  # A repository of its own holds the files as they are now, committed or not.
  set(repository "${WORK_DIR}/repository")
  set(parts CMakeLists.txt LICENSE cmake core backends)
  list(TRANSFORM parts PREPEND "${SOURCE_DIR}/")
  file(COPY ${parts} DESTINATION "${repository}")
  # Git sets these for its hooks, and they would aim the commands below at the user's repository.
  foreach(variable IN ITEMS GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE)
    unset(ENV{${variable}})
  endforeach()
  set(ENV{GIT_CONFIG_GLOBAL} /dev/null)
  set(in_repository "${git}" -C "${repository}" -c user.name=test -c user.email=test@example.com)
  run(${in_repository} init --quiet --initial-branch=main)
  run(${in_repository} add .)
  run(${in_repository} commit --quiet --message=snapshot)
  set(source "-DGIT_URL=file://${repository}")
else()
  set(source "-DCHECKOUT=${SOURCE_DIR}")
endif()

build_and_run_consumer("${source}" "-Dfmt_DIR=${FMT_DIR}"
  -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)
