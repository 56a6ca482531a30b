# Runs check.cmake on a small tree that keeps the layout, and then with one fault at a time.

cmake_minimum_required(VERSION 3.25)

# `expected` is a pattern for the complaint; without one there must be none.
function(plant file text expected)
  file(REMOVE_RECURSE "${WORK_DIR}")
  foreach(empty core/include/crosslane/detail/trace.hpp core/support/hash.hpp core/tuning/search.hpp
                core/runtime/state.hpp backends/hip/driver.hpp workloads/linear/gemm/a.hpp)
    file(WRITE "${WORK_DIR}/${empty}" "")
  endforeach()
  file(WRITE "${WORK_DIR}/workloads/linear/lu/lu.hpp" "#include \"workloads/linear/systems/a.hpp\"\n")
  file(WRITE "${WORK_DIR}/workloads/linear/systems/a.hpp" "#include \"workloads/linear/gemm/a.hpp\"\n")
  file(WRITE "${WORK_DIR}/core/models/arrays/a.hpp" "#include \"core/models/fusion/a.hpp\"\n")
  file(WRITE "${WORK_DIR}/core/models/fusion/a.hpp" "// An intelligent chip.\n")
  file(WRITE "${WORK_DIR}/${file}" "#include <vector>\nint a[1];\n${text}\n")
  execute_process(
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${WORK_DIR}" -P "${CMAKE_CURRENT_LIST_DIR}/check.cmake"
    RESULT_VARIABLE failed ERROR_VARIABLE said)
  if((expected AND NOT (failed AND said MATCHES "${expected}")) OR (failed AND NOT expected))
    message(SEND_ERROR "${file} with '${text}' should give '${expected}', but gives:\n${said}")
  endif()
endfunction()

plant(core/tuning/a.cpp [[#include "core/runtime/state.hpp"]] "")

plant(core/runtime/a.cpp [[#include "core/tuning/search.hpp"]] "must not include core/tuning")
plant(core/runtime/a.cpp [[#include "../tuning/search.hpp"]] "must not include core/tuning")
plant(core/models/a.cpp [[#include "core/runtime/state.hpp"]] "must not include core/runtime")
plant(backends/cuda/a.cu [[#include "backends/hip/driver.hpp"]] "must not include backends/hip")
plant(compare/cli/a.cpp [[#include <core/support/hash.hpp>]] "must not include core/support")
plant(compare/cli/a.cpp [[#include <crosslane/detail/trace.hpp>]] "what programs must not")

plant(workloads/primes/a.cpp [[#include "workloads/linear/lu/lu.hpp"]] "must not include workloads")
plant(workloads/linear/gemm/b.cpp [[#include "workloads/linear/lu/lu.hpp"]] "cycle: .*linear/systems")
plant(core/models/fusion/b.cpp [[#include "core/models/arrays/a.hpp"]] "a cycle: core/models/")

plant(backends/sycl/a.cpp "" "lies in no part")
plant(compare/loose.cpp "" "lies in no part")

plant(workloads/primes/a.cpp "detail::fold_tile" "what programs must not")
plant(workloads/primes/a.cpp [[info.backend == "openmp"]] "names a backend or a vendor")
plant(core/algorithms/a.cpp "is_NVIDIA()" "names a backend or a vendor")
plant(core/include/crosslane/models/a.hpp [[id == "check:32"]] "names a backend or a vendor")
