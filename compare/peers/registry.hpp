#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compare/peers/peer.hpp"

namespace crosslane::peers {

/// The peers that stand beside a workload on a backend's devices, whether installed or not.
[[nodiscard]] std::vector<std::string> peers_for(std::string_view workload,
                                                 std::string_view backend);

/// Where a peer's version of a workload is written out, if it is: a path without its extension.
[[nodiscard]] std::string version_stem(const std::string& workload, const std::string& peer);

/// Loads the peer's module. Throws `UnavailableError` if it, or a library it needs, is absent.
[[nodiscard]] std::unique_ptr<Contestant> start_peer(const std::string& name,
                                                     const Assignment& assignment);

}  // namespace crosslane::peers
