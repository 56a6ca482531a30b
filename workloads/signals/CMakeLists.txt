target_sources(crosslane_workloads PRIVATE fft/fft.cpp fir/fir.cpp)
