crosslane_add_backend(kokkos backend.cpp devices.cpp find_kokkos.cpp gpu_device.cpp host_device.cpp loans.cpp)
target_link_libraries(crosslane_backends_kokkos PRIVATE crosslane_simd ${CMAKE_DL_LIBS})

# A Kokkos program gets <crosslane/kokkos.hpp> with the library.
target_include_directories(crosslane INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
install(DIRECTORY include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

# Sets `result` to whether the Kokkos that was found can be a part of a module.
function(crosslane_kokkos_fits_module result)
  get_target_property(archive ${CROSSLANE_KOKKOS_CORE} LOCATION)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  try_compile(fits
    SOURCE_FROM_CONTENT use.cpp "namespace Kokkos { void finalize(); }
                                 int main() { Kokkos::finalize(); }"
    LINK_OPTIONS -shared LINK_LIBRARIES "${archive}" NO_CACHE)
  if(NOT fits)
    message(WARNING "${archive} cannot go into a module, so only Kokkos programs get the kokkos "
                    "backend. Build Kokkos with CMAKE_POSITION_INDEPENDENT_CODE=ON.")
  endif()
  set(${result} ${fits} PARENT_SCOPE)
endfunction()

set(space "")
set(library "")
set(version 0)
if(CROSSLANE_KOKKOS_SPACE)
  get_target_property(type ${CROSSLANE_KOKKOS_CORE} TYPE)
  set(fits ON)
  if(type STREQUAL SHARED_LIBRARY)
    set(library "$<TARGET_SONAME_FILE:${CROSSLANE_KOKKOS_CORE}>")
  else()
    crosslane_kokkos_fits_module(fits)
  endif()
  if(fits)
    set(space ${CROSSLANE_KOKKOS_SPACE})
    set(version ${CROSSLANE_KOKKOS_VERSION})
    crosslane_add_module(kokkos starter starter.cpp)
    crosslane_link_kokkos(crosslane_kokkos_starter)
    # Kokkos's inline variables must be those of its library, which may lie outside the loader's path.
    set_target_properties(crosslane_kokkos_starter PROPERTIES
      CXX_VISIBILITY_PRESET default INSTALL_RPATH_USE_LINK_PATH ON)
    add_dependencies(crosslane_backends crosslane_kokkos_starter)
  endif()
endif()
target_compile_definitions(crosslane_backends_kokkos PRIVATE
  CROSSLANE_KOKKOS_SPACE="${space}"
  CROSSLANE_KOKKOS_LIBRARY="${library}"
  CROSSLANE_KOKKOS_VERSION=${version})
