crosslane_add_test(spread
  SOURCES
    ../../workloads/io/scratch.cpp
    balancer_test.cpp
    library_test.cpp
    workloads_test.cpp
  LIBRARIES crosslane_test_support crosslane_workloads)
add_dependencies(test_spread crosslane_backends)

# What Slurm's srun sets for its second task of two, under --mpi=none.
set(task "SLURM_PROCID=1;SLURM_STEP_NUM_TASKS=2;CROSSLANE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache")
foreach(name srun_without_pmi srun_with_a_terminal)
  add_test(NAME ${name} COMMAND crosslane_tool run heat --size 8 --backend check)
endforeach()
set_tests_properties(srun_without_pmi PROPERTIES
  ENVIRONMENT "${task}" PASS_REGULAR_EXPRESSION "srun started 2 tasks without PMI")
set_tests_properties(srun_with_a_terminal PROPERTIES ENVIRONMENT "${task};SLURM_PTY_PORT=40000")

if(NOT CROSSLANE_MPIRUN)
  crosslane_skip_test(spread_on_ranks "Open MPI's mpirun")
  return()
endif()

# The same program on several ranks, where it leaves out what needs only one.
foreach(ranks 2 3)
  add_test(NAME spread_on_${ranks}_ranks
    COMMAND ${CROSSLANE_MPIRUN} -n ${ranks} $<TARGET_FILE:test_spread> --test-suite=ranks)
  set_tests_properties(spread_on_${ranks}_ranks PROPERTIES
    TIMEOUT 300
    ENVIRONMENT "CROSSLANE_TEST_DEVICES=check:32;CROSSLANE_TEST_RANKS=${ranks}")
endforeach()

add_test(NAME example_spread_on_ranks COMMAND ${CROSSLANE_MPIRUN} -n 2 $<TARGET_FILE:example_spread>)
set_tests_properties(example_spread_on_ranks PROPERTIES
  TIMEOUT 300
  PASS_REGULAR_EXPRESSION ": 101 cells hold ink\n"
  ENVIRONMENT "CROSSLANE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache;CROSSLANE_BACKEND=openmp")

# The second rank has one more test case than the first, in which it waits for that one.
add_test(NAME spread_after_a_rank_has_ended
  COMMAND ${CROSSLANE_MPIRUN} -n 1 $<TARGET_FILE:test_spread> "--test-case=the ranks are*"
    : -n 1 $<TARGET_FILE:test_spread> "--test-case=the ranks are*,a stencil*")
set_tests_properties(spread_after_a_rank_has_ended PROPERTIES
  TIMEOUT 300
  PASS_REGULAR_EXPRESSION "rank 0 has ended, but rank 1 still waits for it"
  ENVIRONMENT CROSSLANE_TEST_RANKS=2)
