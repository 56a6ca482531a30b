# Sets CROSSLANE_SHADERC_INCLUDE_DIR and shaderc_libraries; the latter is empty without shaderc.
include(CheckCXXSourceCompiles)
include(CheckCXXSourceRuns)

function(crosslane_find_shaderc)
  find_path(CROSSLANE_SHADERC_INCLUDE_DIR shaderc/shaderc.hpp HINTS "$ENV{VULKAN_SDK}/include")
  find_library(CROSSLANE_SHADERC_LIBRARY NAMES shaderc_shared shaderc HINTS "$ENV{VULKAN_SDK}/lib")
  if(NOT CROSSLANE_SHADERC_INCLUDE_DIR OR NOT CROSSLANE_SHADERC_LIBRARY)
    return()
  endif()

  set(CMAKE_REQUIRED_INCLUDES "${CROSSLANE_SHADERC_INCLUDE_DIR}")
  set(CMAKE_REQUIRED_LIBRARIES "${CROSSLANE_SHADERC_LIBRARY}")
  set(program "#include <shaderc/shaderc.h>\nint main() { shaderc_compiler_initialize(); }")
  if(CMAKE_CROSSCOMPILING)
    check_cxx_source_compiles("${program}" CROSSLANE_SHADERC_WORKS)
  else()
    # Not every linker notices what a shared library lacks.
    check_cxx_source_runs("${program}" CROSSLANE_SHADERC_WORKS)
  endif()
  if(CROSSLANE_SHADERC_WORKS)
    set(shaderc_libraries "${CROSSLANE_SHADERC_LIBRARY}" PARENT_SCOPE)
    return()
  endif()

  # Debian 12's shared library lacks half of glslang, but its archives work.
  get_filename_component(folder "${CROSSLANE_SHADERC_LIBRARY}" DIRECTORY)
  set(archives shaderc_combined SPIRV glslang MachineIndependent OSDependent OGLCompiler
               GenericCodeGen SPIRV-Tools-opt SPIRV-Tools)
  list(TRANSFORM archives REPLACE ".+" "${folder}/lib\\0.a")
  foreach(archive IN LISTS archives)
    if(NOT EXISTS "${archive}")
      return()
    endif()
  endforeach()
  set(shaderc_libraries -Wl,--exclude-libs,ALL -Wl,--gc-sections
      -Wl,--start-group ${archives} -Wl,--end-group PARENT_SCOPE)
endfunction()

crosslane_find_shaderc()
