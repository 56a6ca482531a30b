#pragma once

#include <map>

#include "compare/own/arrays.hpp"
#include "workloads/framework/workload.hpp"

namespace crosslane::own {

/// The option that picks one of several outputs.
inline constexpr const char* result_option = "result";

using Preparation = std::function<std::function<void()>(const compare::Buffers&)>;

/// What a user's function has made of a request.
struct Description {
  std::vector<HostData> arrays;
  /// The array that is written to a file.
  std::size_t result = 0;
  /// By the peer's name, which is empty for the kernels.
  std::map<std::string, Preparation> versions;
  std::function<void()> reference;
  workloads::Facts facts;
  /// The values of the workload's options, as one text.
  std::string options;
};

/// Runs the workload's `setup`, and throws `UsageError` if that leaves something out.
[[nodiscard]] Description set_up(const compare::Workload& workload,
                                 const workloads::Request& request, io::Warnings& warnings);

}  // namespace crosslane::own
