# The build tree has the layout of an installed one, so modules are found the same way in both.
set(CROSSLANE_BIN_DIR "${PROJECT_BINARY_DIR}/bin")
set(CROSSLANE_LIB_DIR "${PROJECT_BINARY_DIR}/lib")

# Language level, warnings and output folders of one of the project's own targets.
function(crosslane_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers>
    # GCC takes the sources of a unity build for headers, and minds their anonymous namespaces.
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>
    # It spends a tenth of its time on collecting garbage, unless it may keep a GiB.
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=1048576>
    # Clang finds a deprecated call inside the stable_sort of GCC 12's library.
    $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-error=deprecated-declarations>)
  if(fmt_VERSION VERSION_GREATER_EQUAL 12)
    # Keeps fmt::format in <fmt/core.h>, the lighter header in older versions.
    target_compile_definitions(${target} PRIVATE FMT_DEPRECATED_HEAVY_CORE)
  endif()
  set_target_properties(${target} PROPERTIES
    CROSSLANE_OWN_TARGET ON
    CXX_EXTENSIONS OFF
    CXX_SCAN_FOR_MODULES OFF
    POSITION_INDEPENDENT_CODE ON
    COMPILE_WARNING_AS_ERROR ${CROSSLANE_WARNINGS_AS_ERRORS}
    RUNTIME_OUTPUT_DIRECTORY "${CROSSLANE_BIN_DIR}"
    LIBRARY_OUTPUT_DIRECTORY "${CROSSLANE_LIB_DIR}")
endfunction()

# For code that records kernels, prints them or passes calls on. More optimisation would cost the
# first build more time than it ever saves.
function(crosslane_optimize_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# For code that is never in a hurry at all: it reads options, writes reports or makes a kernel's trace.
function(crosslane_optimize_barely target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Og>)
endfunction()

# A module that is loaded at run time from lib/crosslane/<folder>/<name>.so.
# The target is called crosslane_<folder>_<name>; the remaining arguments are its sources.
function(crosslane_add_module folder name)
  set(target crosslane_${folder}_${name})
  add_library(${target} MODULE ${ARGN})
  crosslane_configure_target(${target})
  target_link_libraries(${target} PRIVATE crosslane::crosslane fmt::fmt)
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    OUTPUT_NAME ${name}
    CXX_VISIBILITY_PRESET hidden
    INSTALL_RPATH "$ORIGIN/../.."
    LIBRARY_OUTPUT_DIRECTORY "${CROSSLANE_LIB_DIR}/crosslane/${folder}")
  # Peers take long to build, so they are installed only if they were asked for.
  if(folder STREQUAL peers)
    set(if_built OPTIONAL)
  endif()
  install(TARGETS ${target} LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/crosslane/${folder}"
    ${if_built})
endfunction()
