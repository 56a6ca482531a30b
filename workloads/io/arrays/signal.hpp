#pragma once

#include "workloads/io/arrays/array.hpp"
#include "workloads/io/output_file.hpp"
#include "workloads/io/sound/sound.hpp"

namespace crosslane::io {

/// Numbers, with what else their file says about them.
struct Signal {
  /// Unlike that of `read_array`, a text table always has two extents.
  Array samples;
  /// Whether the file holds complex numbers. `samples` then has one more extent, the last, for the
  /// real and the imaginary part.
  bool is_complex = false;
  bool is_text = false;
  std::optional<SoundFormat> sound;
};

/// Reads what `read_array` reads, and complex NPY. Throws UsageError.
[[nodiscard]] Signal read_signal(const std::string& path, const ReadOptions& options,
                                 Warnings& warnings);

/// The same, for a file that is loaded already.
[[nodiscard]] Signal parse_signal(const Input& input, const ReadOptions& options,
                                  Warnings& warnings);

/// Throws UsageError unless `path` can be created, and has an extension for numbers or for sound.
void check_signal_output(const std::string& path);

/// Writes pairs of real and imaginary parts, in a shape of one or two extents: as complex numbers
/// to .npy, and otherwise as two columns for each.
template <class T>
void write_complex_array(const std::string& path, std::span<const T> parts,
                         const std::vector<std::size_t>& shape) {
  const Array layout{.shape = shape};
  if (extension_of(path) != ".npy")
    return write_array(path, parts, {layout.rows(), 2 * layout.columns()});
  write_numbers(path, {'c', 2 * sizeof(T)}, shape, {},
                [&](auto& take) { take(std::as_bytes(parts)); });
}

}  // namespace crosslane::io
