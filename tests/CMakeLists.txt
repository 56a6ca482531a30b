find_package(doctest REQUIRED)

add_library(crosslane_test_main STATIC main.cpp support/skip.cpp)
crosslane_configure_target(crosslane_test_main)
target_link_libraries(crosslane_test_main PUBLIC doctest::doctest)
target_compile_definitions(crosslane_test_main PUBLIC
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  CROSSLANE_CORPUS_DIR="${PROJECT_SOURCE_DIR}/../shared/corpus")

# Why tests were skipped: a file for each, which scripts/test prints.
set(CROSSLANE_SKIPS "${CMAKE_CURRENT_BINARY_DIR}/skips" CACHE INTERNAL "")
file(MAKE_DIRECTORY "${CROSSLANE_SKIPS}")

# Stands for tests that this build cannot have.
function(crosslane_skip_test name needs)
  add_test(NAME ${name}
    COMMAND sh -c [[echo "skipped: it needs $1" | tee "$0"; exit 77]]
      "${CROSSLANE_SKIPS}/${name}" "${needs}")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# crosslane_add_test(<name> SOURCES <file>... LIBRARIES <target>...): one doctest program.
# ctest has one result for it, so <name>_in_full tells whether any of its cases skipped something.
function(crosslane_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  crosslane_configure_target(test_${name})
  target_link_libraries(test_${name} PRIVATE crosslane_test_main ${arg_LIBRARIES})
  set_target_properties(test_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  # Optimising test code takes longer than running it.
  target_compile_options(test_${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND test_${name})
  # Tests run side by side, and threads that spin would keep each other from the cores.
  set(environment "CROSSLANE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache" OMP_WAIT_POLICY=passive)
  if(NOT name STREQUAL conformance)
    # PoCL would compile each kernel a second time, for the size of its groups.
    list(APPEND environment POCL_WORK_GROUP_SPECIALIZATION=0)
  endif()
  set(skips "${CROSSLANE_SKIPS}/${name}")
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${environment};CROSSLANE_TEST_SKIPS=${skips}")
  add_test(NAME ${name}_in_full COMMAND sh -c [[cat "$0" && test ! -s "$0" || exit 77]] "${skips}")
  set_tests_properties(${name}_in_full PROPERTIES DEPENDS ${name} SKIP_RETURN_CODE 77)
endfunction()

# Ranks on this machine, which talk through its memory, also as root and on too few cores.
if(TARGET crosslane_ranks_mpi AND MPIEXEC_EXECUTABLE)
  execute_process(COMMAND "${MPIEXEC_EXECUTABLE}" --version OUTPUT_VARIABLE mpirun_version)
  if(mpirun_version MATCHES "Open MPI|OpenRTE")
    set(CROSSLANE_MPIRUN "${MPIEXEC_EXECUTABLE}" --allow-run-as-root --oversubscribe
      --host localhost --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo
      --mca odls_base_sigkill_timeout 0
      # Open MPI does not free all that it allocates.
      --mca mca_base_env_list LSAN_OPTIONS=detect_leaks=0)
  endif()
endif()

add_subdirectory(support)
add_subdirectory(layout)
add_subdirectory(core)
add_subdirectory(conformance)
add_subdirectory(backends/check)
add_subdirectory(core/algorithms)
add_subdirectory(core/models)
add_subdirectory(conformance/exact)
add_subdirectory(conformance/rewrites)
add_subdirectory(backends/drivers)
add_subdirectory(backends/hip)
add_subdirectory(backends/vulkan)
add_subdirectory(backends/native)
add_subdirectory(backends/kokkos)
add_subdirectory(package)
add_subdirectory(docs)
if(CROSSLANE_BUILD_TOOL)
  add_subdirectory(workloads)
  add_subdirectory(fuzz)
  add_subdirectory(compare)
  add_subdirectory(core/spread)
  add_subdirectory(backends/oclgrind)
  add_subdirectory(examples)
endif()
