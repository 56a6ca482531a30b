# Runs while installing, and writes NEEDS.txt from what the installed binaries link.
if(NOT objdump)
  return()
endif()

set(prefix "${CMAKE_INSTALL_PREFIX}")
cmake_path(ABSOLUTE_PATH doc_dir BASE_DIRECTORY "${prefix}")
set(binaries "${CMAKE_INSTALL_MANIFEST_FILES}")
list(FILTER binaries INCLUDE REGEX "(\\.so|/crosslane|/crosslane-[a-z]+)$")
set(text [[
What this build of Crosslane needs from the system

The tool and the libraries do not start without what their lines name. A module, in the folder
crosslane/ beside the libraries, is needed only for its own backend or peer, and the tool says when
one cannot be loaded. The versions in brackets are the least.

Drivers are opened only when they are there: NVIDIA's with NVRTC, OpenCL's, ROCm and Vulkan. The
openmp backend needs a C++ compiler when it runs. docs/guides/install.md names the packages.
]])
foreach(binary IN LISTS binaries)
  execute_process(COMMAND "${objdump}" -p "$ENV{DESTDIR}${binary}"
    OUTPUT_VARIABLE headers ERROR_QUIET RESULT_VARIABLE failed)
  if(failed)
    continue()
  endif()
  string(REGEX MATCHALL "NEEDED +[^\n]+" needs "${headers}")
  list(TRANSFORM needs REPLACE "NEEDED +" "")
  list(FILTER needs EXCLUDE REGEX "^(libcrosslane|ld-)")
  foreach(runtime IN ITEMS GLIBC GLIBCXX)
    string(REGEX MATCHALL "${runtime}_[0-9.]+" versions "${headers}")
    list(SORT versions COMPARE NATURAL)
    list(POP_BACK versions newest)
    if(newest)
      list(APPEND needs "(${newest})")
    endif()
  endforeach()
  list(JOIN needs " " needs)
  cmake_path(RELATIVE_PATH binary BASE_DIRECTORY "${prefix}")
  string(APPEND text "\n${binary}\n  ${needs}\n")
endforeach()
file(WRITE "$ENV{DESTDIR}${doc_dir}/NEEDS.txt" "${text}")
list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${doc_dir}/NEEDS.txt")
