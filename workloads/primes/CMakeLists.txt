target_sources(crosslane_workloads PRIVATE
  primes.cpp
  sieve.cpp
  trial.cpp)
