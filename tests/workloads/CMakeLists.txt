add_subdirectory(io)

crosslane_add_test(workloads
  SOURCES arrays/bandwidth_test.cpp helpers_test.cpp io/scratch.cpp
  LIBRARIES crosslane_test_support crosslane_workloads)

crosslane_add_test(solved_workloads
  SOURCES
    arrays/base64_test.cpp
    arrays/integers_test.cpp
    arrays/sequences_test.cpp
    arrays/statistics_test.cpp
    images/filter_test.cpp
    images/images_test.cpp
    io/scratch.cpp
    job.cpp
    linear/gemm_test.cpp
    linear/linear_systems_test.cpp
    linear/scaled_systems_test.cpp
    primes/primes_test.cpp
    signals/signals_test.cpp
    simulation/gas_test.cpp
    simulation/heat_test.cpp
    simulation/nbody_test.cpp
  LIBRARIES crosslane_test_support crosslane_workloads)
