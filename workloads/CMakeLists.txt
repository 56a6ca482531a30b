add_subdirectory(io)

add_library(crosslane_workloads STATIC
  catalogue.cpp elements.cpp hash.cpp host_array.cpp options.cpp parallel.cpp random.cpp
  spreading.cpp
  bandwidth/bandwidth.cpp bandwidth/kernels.cpp bandwidth/reference.cpp
  base64/base64.cpp
  convolve/convolve.cpp convolve/mask.cpp convolve/passes.cpp convolve/reference.cpp
  denoise/denoise.cpp
  equalize/equalize.cpp equalize/kernels.cpp equalize/output.cpp equalize/reference.cpp
  edges/edges.cpp gray/gray.cpp images/frame.cpp images/picture.cpp images/problem.cpp
  rotate/reference.cpp rotate/rotate.cpp
  gas/gas.cpp gas/history.cpp gas/motion.cpp gas/reference.cpp gas/setup.cpp
  fft/fft.cpp fft/reference.cpp fir/fir.cpp fir/reference.cpp fir/taps.cpp signal/source.cpp
  heat/diffusion.cpp heat/heat.cpp heat/reference.cpp heat/spread_diffusion.cpp
  histogram/edges.cpp histogram/histogram.cpp histogram/integers.cpp histogram/kernels.cpp
  histogram/reference.cpp
  gauss_seidel/gauss_seidel.cpp gauss_seidel/schedule.cpp
  gemm/gemm.cpp gemm/reference.cpp
  jacobi/jacobi.cpp
  linear_systems/history.cpp linear_systems/iteration.cpp linear_systems/linear_system.cpp
  linear_systems/problem.cpp linear_systems/referee.cpp linear_systems/reference.cpp
  linear_systems/spread_iteration.cpp
  lu/lu.cpp lu/reference.cpp lu/refinement.cpp
  nbody/evolution.cpp nbody/journal.cpp nbody/nbody.cpp nbody/particles.cpp nbody/reference.cpp
  nbody/simulation.cpp
  primes/primes.cpp primes/reference.cpp primes/search.cpp primes/sieve.cpp primes/trial.cpp
  primes/spread_search.cpp primes/wheel.cpp
  random/kernels.cpp random/random_numbers.cpp random/reference.cpp
  reduce/overflow.cpp reduce/reduce.cpp reduce/reference.cpp reduce/sequence.cpp
  scan/reference.cpp scan/scan.cpp
  sort/reference.cpp sort/sort.cpp
)
crosslane_configure_target(crosslane_workloads)
target_link_libraries(crosslane_workloads
  PUBLIC crosslane::crosslane crosslane_io
  PRIVATE fmt::fmt Threads::Threads)
# The survey's versions only record kernels, so they gain nothing from a slow build.
add_library(crosslane_survey STATIC
  survey/bench.cpp survey/jacobi.cpp survey/moving_average.cpp survey/nbody.cpp survey/sums.cpp
  survey/survey.cpp)
crosslane_configure_target(crosslane_survey)
target_link_libraries(crosslane_survey PUBLIC crosslane_workloads)
target_compile_options(crosslane_survey PRIVATE $<$<CONFIG:Release>:-Og>)

# GCC takes the sources that a unity build includes for headers.
set(unity_gcc $<AND:$<CXX_COMPILER_ID:GNU>,$<BOOL:$<TARGET_PROPERTY:UNITY_BUILD>>>)
target_compile_options(crosslane_workloads PRIVATE $<${unity_gcc}:-Wno-subobject-linkage>)
