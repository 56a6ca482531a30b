# Runs every workload in Oclgrind, which checks the OpenCL source that GPUs get for races and
# accesses out of bounds, and the calls that launch it. It shares no code with the backend check,
# whose results it must give.
cmake_minimum_required(VERSION 3.25)

# Oclgrind interprets, so each job is tiny. These take the place of a workload's plain run.
set(one_step "--max-steps 1 --tolerance 2")
set(jobs_of_jacobi "--size 19 ${one_step}" "--size 300 --sparse 5 ${one_step}")
set(jobs_of_gauss-seidel "--size 35 ${one_step}" "--size 300 --sparse 5 ${one_step}")
set(jobs_of_gas "--size 300 --steps 2")
set(jobs_of_primes "--size 20011" "--size 300 --method trial")
# The smaller one is among those that the optimiser makes wrong.
set(jobs_of_histogram "--size 20011" "--size 300")
set(jobs_of_sort "--size 9001")
set(jobs_of_fft "--size 2048" "--size 37")
set(jobs_of_heat "--size 37" "--size 37x9x5")

file(REMOVE_RECURSE "${WORK_DIR}")
file(WRITE "${WORK_DIR}/drivers/oclgrind.icd" "${DRIVER}\n")
set(log "${WORK_DIR}/findings.txt")
set(ENV{OCL_ICD_VENDORS} "${WORK_DIR}/drivers")
unset(ENV{OCL_ICD_FILENAMES})
set(ENV{OCLGRIND_LOG} "${log}")
set(ENV{OCLGRIND_MAX_ERRORS} 3)
foreach(setting DATA_RACES UNIFORM_WRITES CHECK_API NUM_THREADS)
  set(ENV{OCLGRIND_${setting}} 1)
endforeach()

# Sets `findings` to all that went wrong in a command.
function(grind_with build_options)
  set(ENV{OCLGRIND_BUILD_OPTIONS} "${build_options}")
  set(ENV{CROSSLANE_CACHE_DIR} "${WORK_DIR}/cache${build_options}")
  file(WRITE "${log}" "")
  execute_process(COMMAND ${ARGN} TIMEOUT 120
    RESULT_VARIABLE code OUTPUT_QUIET ERROR_VARIABLE messages)
  file(READ "${log}" findings)
  if(NOT code EQUAL 0)
    string(APPEND findings "It ended with ${code}: ${messages}")
  endif()
  return(PROPAGATE findings)
endfunction()

function(grind)
  # The backend turns the optimiser off, since Oclgrind runs some of its output wrongly. That is
  # several times slower, so it is left for the jobs that go wrong with it.
  grind_with(-Oz ${ARGN})
  if(NOT findings STREQUAL "")
    grind_with("" ${ARGN})
  endif()
  return(PROPAGATE findings)
endfunction()

function(expect_finding fault pattern)
  grind("${PLANTED}" ${fault})
  if(NOT findings MATCHES "${pattern}")
    message(SEND_ERROR "The planted fault '${fault}' gave:\n${findings}")
  endif()
endfunction()

expect_finding(none "^$")
expect_finding(shared-race "data race at local memory")
expect_finding(global-race "data race at global memory")
expect_finding(bounds "Invalid write")

execute_process(COMMAND "${TOOL}" list --json OUTPUT_VARIABLE listed COMMAND_ERROR_IS_FATAL ANY)
string(JSON count LENGTH "${listed}" workloads)
math(EXPR last "${count} - 1")
foreach(index RANGE ${last})
  string(JSON name GET "${listed}" workloads ${index} name)
  string(JSON usual_size GET "${listed}" workloads ${index} default_size)
  if(DEFINED jobs_of_${name})
    set(jobs ${jobs_of_${name}})
  elseif(usual_size MATCHES "^[0-9]+([MG]|e[0-9]+)$")
    # Its work grows with its size alone, so it can have several groups.
    set(jobs "--size 20011")
  else()
    set(jobs "--size 37")
  endif()
  foreach(job IN LISTS jobs)
    separate_arguments(options UNIX_COMMAND "${job}")
    message(STATUS "${name} ${job}")
    # A workload writes either numbers or a picture.
    foreach(expected "${WORK_DIR}/${name}.npy" "${WORK_DIR}/${name}.png")
      file(REMOVE "${expected}")
      execute_process(COMMAND "${TOOL}" run ${name} ${options} --backend check:32 -o "${expected}"
        RESULT_VARIABLE code OUTPUT_QUIET ERROR_QUIET)
      set(expectation --expect "${expected}")
      if(code EQUAL 0)
        break()
      endif()
    endforeach()
    grind("${TOOL}" run ${name} ${options} --backend opencl:gpu ${expectation})
    if(NOT findings STREQUAL "")
      message(SEND_ERROR "${name} ${job}:\n${findings}")
    endif()
  endforeach()
endforeach()
