#pragma once

#include <span>

namespace crosslane::tool {

struct SourceFile {
  /// From the root of the source tree.
  const char* path;
  const char* text;
};

/// The workloads', the peers' and the survey's, as the build has found them.
extern const std::span<const SourceFile> source_files;

}  // namespace crosslane::tool
