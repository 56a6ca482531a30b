#include "workloads/io/images/exif.hpp"

#include <algorithm>
#include <utility>

namespace crosslane::io {

int exif_orientation(std::string_view segment) {
  constexpr std::string_view signature("Exif\0\0", 6);
  if (!segment.starts_with(signature)) return 1;
  const std::string_view tiff = segment.substr(signature.size());
  const bool big_endian = tiff.starts_with("MM");
  // Zero beyond the end, so that damaged metadata costs only the orientation.
  const auto integer = [&](std::size_t at, std::size_t length) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < length && at + length <= tiff.size(); ++i) {
      value = value << 8U | static_cast<std::uint8_t>(tiff[at + (big_endian ? i : length - 1 - i)]);
    }
    return value;
  };
  constexpr std::size_t orientation_tag = 0x0112;
  constexpr std::size_t entry_bytes = 12;
  constexpr std::size_t long_type = 4;
  const std::size_t directory = integer(4, 4);
  for (std::size_t i = 0; i < integer(directory, 2); ++i) {
    const std::size_t entry = directory + 2 + i * entry_bytes;
    if (integer(entry, 2) != orientation_tag) continue;
    const std::size_t value = integer(entry + 8, integer(entry + 2, 2) == long_type ? 4 : 2);
    return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
  }
  return 1;
}

Image turn_upright(Image stored, int orientation) {
  if (orientation == 1) return stored;
  const bool transposed = orientation >= 5;
  const bool mirror_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool mirror_y =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Image upright{stored.width, stored.height, stored.channels};
  if (transposed) std::swap(upright.width, upright.height);
  const auto& from = std::get<std::vector<std::uint8_t>>(stored.samples);
  std::vector<std::uint8_t> to(from.size());
  for (std::size_t y = 0; y < stored.height; ++y) {
    for (std::size_t x = 0; x < stored.width; ++x) {
      const std::size_t across = mirror_x ? stored.width - 1 - x : x;
      const std::size_t down = mirror_y ? stored.height - 1 - y : y;
      const std::size_t pixel =
          transposed ? across * upright.width + down : down * upright.width + across;
      std::copy_n(&from[(y * stored.width + x) * stored.channels], stored.channels,
                  &to[pixel * stored.channels]);
    }
  }
  upright.samples = std::move(to);
  return upright;
}

}  // namespace crosslane::io
