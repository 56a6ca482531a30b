target_sources(crosslane_workloads PRIVATE
  convolve/convolve.cpp
  convolve/mask.cpp
  edges.cpp
  equalize/equalize.cpp
  gray.cpp
  picture.cpp
  rotate/rotate.cpp)
