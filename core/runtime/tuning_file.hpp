#pragma once

// The tuning file, as docs/reference/tuner.md defines it. A fault of the file costs one warning.

#include <crosslane/device.hpp>

namespace crosslane::runtime {

/// What tuned values are for.
struct TuningKey {
  /// Fingerprints: of the device, and of the kernel as traced with its defaults.
  std::uint64_t device = 0;
  std::uint64_t kernel = 0;
  int size_class = 0;

  friend auto operator<=>(const TuningKey&, const TuningKey&) = default;
};

/// One line of the file.
struct TuningEntry {
  TuningKey key;
  std::string device_name;
  std::string kernel_name;
  /// The fingerprint of the kernel as traced with `values`.
  std::uint64_t tuned = 0;
  /// Those that are not the defaults.
  std::vector<Tunable> values;

  /// Whether `other` is another version's result for a device, kernel and class of the same names.
  [[nodiscard]] bool renews(const TuningEntry& other) const;
};

[[nodiscard]] std::vector<TuningEntry> read_tuning_file(const std::string& path);

/// Replaces the entries with the keys of `changes`; one without values only removes, unless it
/// renews a line. Every other line stays as it is. False if the file had to be left alone.
bool update_tuning_file(const std::string& path, const std::vector<TuningEntry>& changes);

}  // namespace crosslane::runtime
