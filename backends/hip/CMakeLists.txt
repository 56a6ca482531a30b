# The HIP runtime and hiprtc are opened at run time, so this builds without ROCm. With its headers,
# the declarations in api.hpp are checked against them.
crosslane_add_backend(hip backend.cpp compiler.cpp dialect.cpp driver.cpp)
target_link_libraries(crosslane_backends_hip PRIVATE crosslane_amd crosslane_cuda_hip)

find_path(CROSSLANE_HIP_INCLUDE_DIR hip/hiprtc.h
  HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES include)
if(CROSSLANE_HIP_INCLUDE_DIR)
  target_sources(crosslane_backends_hip PRIVATE api_check.cpp)
  target_include_directories(crosslane_backends_hip SYSTEM PRIVATE "${CROSSLANE_HIP_INCLUDE_DIR}")
  set_source_files_properties(api_check.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS "__HIP_PLATFORM_AMD__;__HIP_DISABLE_CPP_FUNCTIONS__")
endif()

add_executable(crosslane_hiprtc hiprtc_main.cpp)
crosslane_configure_target(crosslane_hiprtc)
target_link_libraries(crosslane_hiprtc PRIVATE crosslane::crosslane ${CMAKE_DL_LIBS})
set_target_properties(crosslane_hiprtc PROPERTIES
  OUTPUT_NAME crosslane-hiprtc
  INSTALL_RPATH "$ORIGIN/.."
  RUNTIME_OUTPUT_DIRECTORY "${CROSSLANE_LIB_DIR}/crosslane")
install(TARGETS crosslane_hiprtc RUNTIME DESTINATION "${CMAKE_INSTALL_LIBDIR}/crosslane")
add_dependencies(crosslane_backends_hip crosslane_hiprtc)
