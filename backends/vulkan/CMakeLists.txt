# Apart from the module, so that tests can run them.
add_library(crosslane_glsl_passes OBJECT
  glsl/fuse_products.cpp
  glsl/legalize_arithmetic.cpp
  glsl/legalize_arrays.cpp
  glsl/limit_nesting.cpp
  glsl/pipeline.cpp
  glsl/soft_float.cpp
  glsl/spare_loops.cpp
  glsl/unroll_loops.cpp
  glsl/watch_loops.cpp)
crosslane_configure_target(crosslane_glsl_passes)
crosslane_optimize_lightly(crosslane_glsl_passes)
target_link_libraries(crosslane_glsl_passes PUBLIC crosslane::crosslane fmt::fmt)
set_target_properties(crosslane_glsl_passes PROPERTIES CXX_VISIBILITY_PRESET hidden)

crosslane_add_backend(vulkan
  backend.cpp
  glsl/arguments.cpp
  glsl/compiler.cpp
  glsl/dialect.cpp
  glsl/float_controls.cpp
  glsl/shader.cpp)
target_link_libraries(crosslane_backends_vulkan PRIVATE crosslane_glsl_passes)
# The sources are small, and their headers are not.
set_target_properties(crosslane_backends_vulkan PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

# The loader is opened at run time; only the headers are needed here.
find_path(CROSSLANE_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS "$ENV{VULKAN_SDK}/include")
include("${PROJECT_SOURCE_DIR}/cmake/Shaderc.cmake")
if(NOT CROSSLANE_VULKAN_INCLUDE_DIR OR NOT shaderc_libraries)
  message(STATUS "The vulkan backend only prints shaders: running them needs the packages "
                 "libvulkan-dev and libshaderc-dev")
  target_sources(crosslane_backends_vulkan PRIVATE absent.cpp)
  return()
endif()

target_sources(crosslane_backends_vulkan PRIVATE
  adapter.cpp api.cpp context.cpp copier.cpp device.cpp ending.cpp engine.cpp memory.cpp
  pipeline.cpp queue.cpp shaderc.cpp trials.cpp)
target_link_libraries(crosslane_backends_vulkan PRIVATE Threads::Threads)
target_include_directories(crosslane_backends_vulkan SYSTEM PRIVATE
  "${CROSSLANE_VULKAN_INCLUDE_DIR}")

crosslane_add_module(vulkan shaderc shaderc_module.cpp)
add_dependencies(crosslane_backends_vulkan crosslane_vulkan_shaderc)
target_include_directories(crosslane_vulkan_shaderc SYSTEM PRIVATE
  "${CROSSLANE_SHADERC_INCLUDE_DIR}")
target_link_libraries(crosslane_vulkan_shaderc PRIVATE ${shaderc_libraries})
set_target_properties(crosslane_vulkan_shaderc PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
