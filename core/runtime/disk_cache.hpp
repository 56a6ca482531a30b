#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace crosslane::runtime {

/// Empty if the user has no home.
std::filesystem::path cache_folder();

/// The binary stored under `key`. A damaged entry, or one that another user could have written,
/// is a miss.
std::optional<std::string> find_cached(std::string_view key);

/// Stores a binary, whole or not at all. Failure costs one warning.
void store_cached(std::string_view key, std::string_view binary);

}  // namespace crosslane::runtime
