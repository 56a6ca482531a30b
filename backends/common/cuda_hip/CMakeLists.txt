# What cuda and hip share: the host code, over a table of entry points, and the language.
add_library(crosslane_cuda_hip STATIC backend.cpp device.cpp dialect.cpp driver.cpp graph.cpp)
crosslane_configure_target(crosslane_cuda_hip)
target_link_libraries(crosslane_cuda_hip PRIVATE crosslane::crosslane fmt::fmt)
set_target_properties(crosslane_cuda_hip PROPERTIES CXX_VISIBILITY_PRESET hidden)
