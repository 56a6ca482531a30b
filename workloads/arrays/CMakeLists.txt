target_sources(crosslane_workloads PRIVATE
  base64.cpp)
