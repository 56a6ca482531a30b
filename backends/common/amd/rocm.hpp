#pragma once

#include "core/support/environment.hpp"

#include <string>
#include <vector>

namespace crosslane::amd {

/// Where to look for a part of ROCm, in order: in `folder` of the installation that ROCM_PATH
/// names, on the system's path (an empty string), and in `folder` of the usual installation.
inline std::vector<std::string> rocm_folders(const std::string& folder) {
  std::vector<std::string> folders{"", "/opt/rocm/" + folder + "/"};
  const std::string chosen(support::environment_value("ROCM_PATH"));
  if (!chosen.empty()) folders.insert(folders.begin(), chosen + "/" + folder + "/");
  return folders;
}

}  // namespace crosslane::amd
