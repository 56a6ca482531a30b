#include "compare/peers/lines.hpp"

#include <array>

namespace crosslane::peers {
namespace {

struct CountedVersion {
  std::string_view workload;
  std::string_view peer;
  int lines;
};

constexpr auto counted_versions = std::to_array<CountedVersion>({
#include "counted_lines.inc"
});

/// In the same order.
constexpr auto counted_sources = std::to_array<const char*>({
#include "counted_sources.inc"
});

const CountedVersion* find_counted(std::string_view workload, std::string_view peer) {
  for (const CountedVersion& version : counted_versions) {
    if (version.workload == workload && version.peer == peer) return &version;
  }
  return nullptr;
}

}  // namespace

std::optional<int> lines_of_code(std::string_view workload, std::string_view peer) {
  const CountedVersion* const version = find_counted(workload, peer);
  return version ? std::optional(version->lines) : std::nullopt;
}

std::string_view counted_source(std::string_view workload, std::string_view peer) {
  const CountedVersion* const version = find_counted(workload, peer);
  return version ? counted_sources[version - counted_versions.data()] : "";
}

}  // namespace crosslane::peers
