add_subdirectory(io)

add_library(crosslane_workloads STATIC
  catalogue.cpp framework/elements.cpp framework/hash.cpp framework/host_array.cpp framework/options.cpp framework/parallel.cpp framework/random.cpp
  framework/spreading.cpp
  arrays/bandwidth/bandwidth.cpp arrays/bandwidth/kernels.cpp arrays/bandwidth/reference.cpp
  arrays/base64/base64.cpp
  images/convolve/convolve.cpp images/convolve/mask.cpp images/convolve/passes.cpp images/convolve/reference.cpp
  images/denoise/denoise.cpp
  images/equalize/equalize.cpp images/equalize/kernels.cpp images/equalize/output.cpp images/equalize/reference.cpp
  images/edges/edges.cpp images/gray/gray.cpp images/frame.cpp images/picture.cpp images/problem.cpp
  images/rotate/reference.cpp images/rotate/rotate.cpp
  simulation/gas/gas.cpp simulation/gas/history.cpp simulation/gas/motion.cpp simulation/gas/reference.cpp simulation/gas/setup.cpp
  signals/fft/fft.cpp signals/fft/reference.cpp signals/fir/fir.cpp signals/fir/reference.cpp signals/fir/taps.cpp signals/source.cpp
  simulation/heat/diffusion.cpp simulation/heat/heat.cpp simulation/heat/reference.cpp simulation/heat/spread_diffusion.cpp
  arrays/histogram/edges.cpp arrays/histogram/histogram.cpp arrays/histogram/integers.cpp arrays/histogram/kernels.cpp
  arrays/histogram/reference.cpp
  linear/gauss_seidel/gauss_seidel.cpp linear/gauss_seidel/schedule.cpp
  linear/gemm/gemm.cpp linear/gemm/reference.cpp
  linear/jacobi/jacobi.cpp
  linear/systems/history.cpp linear/systems/iteration.cpp linear/systems/linear_system.cpp
  linear/systems/problem.cpp linear/systems/referee.cpp linear/systems/reference.cpp
  linear/systems/spread_iteration.cpp
  linear/lu/lu.cpp linear/lu/reference.cpp linear/lu/refinement.cpp
  simulation/nbody/evolution.cpp simulation/nbody/journal.cpp simulation/nbody/nbody.cpp simulation/nbody/particles.cpp simulation/nbody/reference.cpp
  simulation/nbody/simulation.cpp
  primes/primes.cpp primes/reference.cpp primes/search.cpp primes/sieve.cpp primes/trial.cpp
  primes/spread_search.cpp primes/wheel.cpp
  arrays/random/kernels.cpp arrays/random/random_numbers.cpp arrays/random/reference.cpp
  arrays/reduce/overflow.cpp arrays/reduce/reduce.cpp arrays/reduce/reference.cpp arrays/reduce/sequence.cpp
  arrays/scan/reference.cpp arrays/scan/scan.cpp
  arrays/sort/reference.cpp arrays/sort/sort.cpp
)
crosslane_configure_target(crosslane_workloads)
target_link_libraries(crosslane_workloads
  PUBLIC crosslane::crosslane crosslane_io
  PRIVATE fmt::fmt Threads::Threads)

# GCC takes the sources that a unity build includes for headers.
set(unity_gcc $<AND:$<CXX_COMPILER_ID:GNU>,$<BOOL:$<TARGET_PROPERTY:UNITY_BUILD>>>)
target_compile_options(crosslane_workloads PRIVATE $<${unity_gcc}:-Wno-subobject-linkage>)
