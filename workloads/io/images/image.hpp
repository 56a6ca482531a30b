#pragma once

#include <variant>

#include "workloads/io/input.hpp"

namespace crosslane::io {

/// Interleaved samples, row by row from the top, without padding.
struct Image {
  std::size_t width = 0;
  std::size_t height = 0;
  /// 1 is gray, 2 gray and alpha, 3 RGB, 4 RGB and alpha.
  std::size_t channels = 0;
  /// White: 255 or 65535, or a PNM file's own maximum. Samples are 16-bit when it exceeds 255.
  std::uint32_t max_value = 255;
  std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>> samples;

  [[nodiscard]] bool is_16_bit() const { return samples.index() == 1; }
  [[nodiscard]] bool has_alpha() const { return channels == 2 || channels == 4; }
  [[nodiscard]] std::size_t sample_count() const { return width * height * channels; }
};

/// Reads PNG, JPEG (turned upright by its EXIF orientation) or PNM, known by content. Throws
/// UsageError.
[[nodiscard]] Image read_image(const std::string& path, Warnings& warnings);

/// The same, for a file that is loaded already.
[[nodiscard]] Image decode_image(const Input& input, Warnings& warnings);

/// Whether the extension is one that `write_image` knows.
[[nodiscard]] bool is_image_output(const std::string& path);

/// Throws UsageError unless `write_image` knows the extension and can create the file. Call it
/// before long work.
void check_image_output(const std::string& path);

/// Writes .png, .jpg, .jpeg, .pnm, .pgm, .ppm or .pam; PNG when the path is a device or a pipe.
/// Warns of what the format cannot hold (alpha, 16 bits).
void write_image(const std::string& path, const Image& image, Warnings& warnings);

}  // namespace crosslane::io
