# The backend itself is one of the devices that all other tests run on.
if(NOT CROSSLANE_KOKKOS_SPACE)
  crosslane_skip_test(kokkos "Kokkos")
  return()
endif()

crosslane_add_test(kokkos SOURCES program_test.cpp LIBRARIES crosslane::crosslane)
crosslane_link_kokkos(test_kokkos)
add_dependencies(test_kokkos crosslane_backends)
target_compile_definitions(test_kokkos PRIVATE
  CROSSLANE_KOKKOS_IS_SHARED=$<STREQUAL:$<TARGET_PROPERTY:${CROSSLANE_KOKKOS_CORE},TYPE>,SHARED_LIBRARY>)

if(TARGET crosslane_kokkos_starter)
  add_executable(second_kokkos second_kokkos.cpp)
  crosslane_configure_target(second_kokkos)
  target_link_libraries(second_kokkos PRIVATE crosslane::crosslane)
  set_target_properties(second_kokkos PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  add_test(NAME second_kokkos COMMAND second_kokkos)
  set_tests_properties(second_kokkos PROPERTIES
    PASS_REGULAR_EXPRESSION "second_kokkos holds a Kokkos of its own.*\nKokkos is not loaded")
else()
  crosslane_skip_test(second_kokkos "the module that starts Kokkos")
endif()
