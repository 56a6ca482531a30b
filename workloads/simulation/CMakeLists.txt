target_sources(crosslane_workloads PRIVATE
  gas/gas.cpp
  heat/heat.cpp
  nbody/nbody.cpp
  particles.cpp)
