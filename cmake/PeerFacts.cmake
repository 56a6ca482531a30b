# What the tool must know of the peers' sources, whether or not the peers are built.

# A module and the tool pass each other the types of some headers, so a module from a build in which
# those differed must not be started. Sets CROSSLANE_<KIND>_VERSION, and writes <kind>_version.inc.
function(crosslane_stamp_interface kind)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
  file(GLOB_RECURSE interface CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${interface})
  set(hashes "")
  foreach(header IN LISTS interface)
    file(SHA1 "${header}" hash)
    string(APPEND hashes ${hash})
  endforeach()
  string(SHA1 hash "${hashes}")
  string(SUBSTRING ${hash} 0 12 hash)
  string(TOUPPER "CROSSLANE_${kind}_VERSION" variable)
  set(${variable} "${PROJECT_VERSION}+${hash}" PARENT_SCOPE)
  file(CONFIGURE OUTPUT ${kind}_version.inc CONTENT "\"${PROJECT_VERSION}+${hash}\"\n")
endfunction()

crosslane_stamp_interface(peer
  workloads/data.hpp compare/peers/contestant.hpp compare/peers/peer.hpp
  workloads/framework/include/crosslane/compare/verdict.hpp core/include/crosslane/border.hpp
  core/include/crosslane/device_info.hpp core/include/crosslane/error.hpp
  core/include/crosslane/traits.hpp)
crosslane_stamp_interface(plain
  compare/plain/kernels/module.hpp compare/plain/loops/*.hpp compare/plain/peers/call.hpp
  workloads/framework/include/*.hpp)
