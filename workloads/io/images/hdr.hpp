#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "workloads/io/input.hpp"
#include "workloads/io/reading.hpp"

// Images of high dynamic range. The decoders throw UsageError.
namespace crosslane::io {

/// Laid out like an `Image`. An alpha of 1 is opaque.
struct HdrImage {
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t channels = 0;
  std::vector<float> samples;
};

[[nodiscard]] HdrImage decode_radiance(const Input& input);
[[nodiscard]] HdrImage decode_pfm(const Input& input, Warnings& warnings);
/// In a build without OpenEXR, it throws a message that says so.
[[nodiscard]] HdrImage decode_openexr(const Input& input, Warnings& warnings);

/// A width or a height in a text header, from 1 to 2^31 - 1. `line` is for the message.
[[nodiscard]] std::size_t parse_extent(const Input& input, std::size_t line, std::string_view what,
                                       std::string_view word);

/// Takes the next word off the front of `text`.
[[nodiscard]] std::string_view take_word(std::string_view& text);

/// Makes room for the samples of an image whose other members are set, if memory can hold them.
void reserve_samples(const Input& input, HdrImage& image);

}  // namespace crosslane::io
