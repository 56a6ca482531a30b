#pragma once

// A survey is a comparison whose rows are programming models. In a row's `peer`, a model other
// than the kernel stands where a peer would.

#include <string>
#include <vector>

#include "compare/results/row.hpp"

namespace crosslane::tool {

/// The `Row::model` of a row that is no model's.
inline constexpr const char* peer_model = "peer";

/// The `Row::peer` of each model that a problem is written in.
[[nodiscard]] std::vector<std::string> models_of(const std::string& problem);

/// The peers that stand beside a problem on a backend's devices.
[[nodiscard]] std::vector<std::string> survey_peers(const std::string& problem,
                                                    const std::string& backend);

/// Sets the model and the lines of code, from the row's problem and peer.
void describe_version(Row& row);

/// The model, or the peer's name after "peer". Empty for our kernels in a comparison.
[[nodiscard]] std::string version_name(const Row& row);

/// The row's speed as a share of the kernel's on the same device.
[[nodiscard]] std::string share_of_kernel(const Row& row);

/// Its launches, and copies on the device if there are any.
[[nodiscard]] std::string launches_text(const Row& row);

}  // namespace crosslane::tool
