#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "workloads/io/images/image.hpp"

// The image formats. Encoders return the file's bytes and take `path` for messages.
namespace crosslane::io {

/// An image of high dynamic range, laid out like an `Image`. An alpha of 1 is opaque.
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
[[nodiscard]] Image decode_png(const Input& input, Warnings& warnings);
[[nodiscard]] Image decode_jpeg(const Input& input, Warnings& warnings);
[[nodiscard]] Image decode_pnm(const Input& input, Warnings& warnings);

/// Takes a `max_value` of 255 or 65535.
[[nodiscard]] std::string encode_png(const std::string& path, const Image& image);
/// Takes gray or RGB with a `max_value` of 255.
[[nodiscard]] std::string encode_jpeg(const std::string& path, const Image& image);
/// Takes gray or RGB.
[[nodiscard]] std::string encode_pnm(const Image& image);
[[nodiscard]] std::string encode_pam(const Image& image);

/// Throws TooLargeError unless memory can hold an image of that size.
void require_room(const std::string& path, std::size_t width, std::size_t height,
                  double pixel_bytes);

/// Gives an image whose other members are set its samples, if memory can hold them.
void allocate_samples(const std::string& path, Image& image);

/// Throws the UsageError for a header that promises more pixels than the file can hold.
[[noreturn]] void fail_too_short(const Input& input, std::size_t width, std::size_t height);

/// Of an `Image`, which may be const.
[[nodiscard]] auto bytes_of(auto& image) {
  using Byte = std::conditional_t<std::is_const_v<std::remove_reference_t<decltype(image)>>,
                                  const std::uint8_t, std::uint8_t>;
  const auto view = [](auto& all) {
    return std::span(reinterpret_cast<Byte*>(all.data()), all.size() * sizeof all[0]);
  };
  return std::visit(view, image.samples);
}

/// Reads a header of text word by word, passing over comments.
struct HeaderReader {
  const Input& input;
  std::string_view rest = input.bytes;

  void skip_space();
  std::string_view take_word();
  /// Up to the line's end, which it leaves.
  std::string_view take_line();
  std::uint32_t take_integer(std::string_view what, std::uint32_t least = 1,
                             std::uint32_t most = INT32_MAX);
  /// Names the line that it is in.
  [[noreturn]] void fail(std::string_view cause) const;
};

/// The orientation, from 1 to 8, in a JPEG's APP1 segment; 1 (upright) if it gives none.
[[nodiscard]] int exif_orientation(std::string_view segment);

/// Turns an `Image` or an `HdrImage`, with its samples, from that orientation to how it is meant to
/// be seen.
template <class AnyImage, class Sample>
void turn_upright(AnyImage& image, std::vector<Sample>& samples, int orientation) {
  if (orientation == 1) return;
  const bool transposed = orientation >= 5;
  const bool mirror_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool mirror_y =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const std::vector<Sample> stored = samples;
  const Sample* from = stored.data();
  for (std::size_t y = 0; y < image.height; ++y) {
    for (std::size_t x = 0; x < image.width; ++x, from += image.channels) {
      const std::size_t across = mirror_x ? image.width - 1 - x : x;
      const std::size_t down = mirror_y ? image.height - 1 - y : y;
      const std::size_t pixel =
          transposed ? across * image.height + down : down * image.width + across;
      std::copy_n(from, image.channels, &samples[pixel * image.channels]);
    }
  }
  if (transposed) std::swap(image.width, image.height);
}

}  // namespace crosslane::io
