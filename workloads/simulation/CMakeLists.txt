target_sources(crosslane_workloads PRIVATE
  heat/heat.cpp)
