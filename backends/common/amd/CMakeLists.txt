# What hip and opencl both need to know of AMD's GPUs and of ROCm.
add_library(crosslane_amd STATIC architecture.cpp code_object.cpp)
crosslane_configure_target(crosslane_amd)
target_link_libraries(crosslane_amd PRIVATE crosslane::crosslane fmt::fmt)
set_target_properties(crosslane_amd PROPERTIES CXX_VISIBILITY_PRESET hidden)
