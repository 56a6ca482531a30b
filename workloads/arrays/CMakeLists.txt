target_sources(crosslane_workloads PRIVATE
  bandwidth/bandwidth.cpp base64.cpp histogram/histogram.cpp random.cpp reduce.cpp scan.cpp sort.cpp)
