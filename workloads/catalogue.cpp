#include "workloads/catalogue.hpp"

#include <crosslane/error.hpp>

#include "workloads/bandwidth/bandwidth.hpp"

namespace crosslane::workloads {

std::span<const Workload> catalogue() {
  static const std::vector<Workload> all{
      bandwidth::copy_workload(),   //
      bandwidth::scale_workload(),  //
      bandwidth::add_workload(),    //
      bandwidth::triad_workload(),  //
  };
  return all;
}

const Workload& find_workload(std::string_view name) {
  std::string names;
  for (const Workload& workload : catalogue()) {
    if (workload.name == name) return workload;
    names += (names.empty() ? "" : ", ") + workload.name;
  }
  throw UsageError("there is no workload '" + std::string(name) + "'; there are " + names);
}

}  // namespace crosslane::workloads
