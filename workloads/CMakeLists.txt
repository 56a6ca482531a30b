add_subdirectory(io)

# Each folder of workloads adds its sources.
add_library(crosslane_workloads STATIC
  catalogue.cpp
  framework/description.cpp
  framework/device_arrays.cpp
  framework/divided_work.cpp
  framework/files.cpp
  framework/hash.cpp
  framework/host_array.cpp
  framework/host_data.cpp
  framework/options.cpp
  framework/parallel.cpp
  framework/problem.cpp
  framework/random.cpp
  framework/run.cpp
  framework/setup.cpp
  framework/setup_arrays.cpp)
foreach(folder arrays images linear primes signals simulation)
  add_subdirectory(${folder})
endforeach()
crosslane_configure_target(crosslane_workloads)
# As one source they would be the last to finish, however many cores there are.
set_target_properties(crosslane_workloads PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
target_include_directories(crosslane_workloads PUBLIC framework/include)
target_link_libraries(crosslane_workloads
  PUBLIC crosslane::crosslane crosslane_io
  PRIVATE fmt::fmt Threads::Threads)
