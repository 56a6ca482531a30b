#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "workloads/io/images/samples.hpp"

// Levels go to an image or to an array, as the output's extension says.
namespace crosslane::workloads::equalize {

/// Throws `UsageError` unless the path can take an image or an array.
void check_levels_output(const std::string& path);

/// Throws `UsageError` unless the path can take the levels of `source`.
void check_levels_shape(const std::string& path, const io::Samples& source);

/// An image's levels are spread from black to white, and it gets the alpha of `source`.
void write_levels(const std::string& path, const io::Samples& source,
                  const std::vector<std::uint16_t>& levels, int level_count,
                  io::Warnings& warnings);

}  // namespace crosslane::workloads::equalize
