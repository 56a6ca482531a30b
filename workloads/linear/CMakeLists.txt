target_sources(crosslane_workloads PRIVATE
  gauss_seidel/gauss_seidel.cpp
  gemm.cpp
  jacobi.cpp
  lu/lu.cpp
  systems/system.cpp)
