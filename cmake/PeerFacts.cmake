# What the tool must know of the peers' sources, whether or not the peers are built.

# A module and the tool pass each other the types of these headers, so a module from a build in
# which they differed must not be started.
file(GLOB_RECURSE peer_interface CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/workloads/data.hpp")
foreach(header compare/peers/contestant.hpp compare/peers/peer.hpp
               workloads/framework/include/crosslane/compare/verdict.hpp core/include/crosslane/border.hpp
               core/include/crosslane/device_info.hpp core/include/crosslane/error.hpp
               core/include/crosslane/traits.hpp)
  list(APPEND peer_interface "${PROJECT_SOURCE_DIR}/${header}")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${peer_interface})
set(hashes "")
foreach(header IN LISTS peer_interface)
  file(SHA1 "${header}" hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 hash "${hashes}")
string(SUBSTRING ${hash} 0 12 hash)
set(CROSSLANE_PEER_VERSION "${PROJECT_VERSION}+${hash}")
file(CONFIGURE OUTPUT peer_version.inc CONTENT "\"${CROSSLANE_PEER_VERSION}\"\n")
