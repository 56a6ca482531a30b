# The options of the peers that are loops on the CPU. A module may be carried to another CPU, so it
# first tests for each instruction set that the compiler might have used.
set(CROSSLANE_PEER_MARCH native CACHE STRING "The x86 CPU that the peers' loops are for")
set(native_options "")
set(cpu_test "true")
set(widest_vector_bytes 64)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # SSE4a adds nothing here, and would keep a module built on AMD from running on Intel.
  set(native_options -march=${CROSSLANE_PEER_MARCH} -mno-sse4a)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" ${native_options} -dM -E -x c++ /dev/null
                  OUTPUT_VARIABLE native_macros)
  foreach(feature sse3 ssse3 sse4.1 sse4.2 popcnt avx avx2 fma fma4 xop bmi bmi2 gfni avx512f
                  avx512vl avx512bw avx512dq avx512cd avx512vbmi avx512vbmi2 avx512vnni)
    string(TOUPPER "__${feature}__" macro)
    string(REPLACE "." "_" macro "${macro}")
    if(native_macros MATCHES "#define ${macro} ")
      string(APPEND cpu_test "&&__builtin_cpu_supports(\"${feature}\")")
    endif()
  endforeach()
  if(NOT native_macros MATCHES "#define __AVX2__ ")
    set(widest_vector_bytes 16)
  elseif(NOT native_macros MATCHES "#define __AVX512BW__ ")
    set(widest_vector_bytes 32)
  endif()
endif()

# -ffast-math is never a link option: there it would turn on flush-to-zero for the whole process.
set(standard_options -fno-math-errno -fno-trapping-math -ffp-contract=fast)
set(fast_options -ffast-math)
