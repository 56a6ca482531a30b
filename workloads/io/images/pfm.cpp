#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "workloads/io/images/codecs.hpp"
#include "workloads/io/images/hdr.hpp"
#include "workloads/io/text/number.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {

HdrImage decode_pfm(const Input& input, Warnings& warnings) {
  std::string_view rest = input.bytes;
  const auto line = [&]() -> std::size_t {
    return std::count(input.bytes.data(), rest.data(), '\n') + 1;
  };
  const auto next_word = [&] {
    std::string_view word = take_word(rest);
    for (; word.starts_with('#'); word = take_word(rest)) {
      rest.remove_prefix(std::min(rest.find('\n'), rest.size()));
    }
    return word;
  };
  const auto next_extent = [&](std::string_view what) {
    const std::string_view word = next_word();
    return parse_extent(input, line(), what, word);
  };

  HdrImage image{.channels = next_word() == "PF" ? 3U : 1U};
  image.width = next_extent("the width");
  image.height = next_extent("the height");
  const std::string_view scale_text = next_word();
  const double scale = parse_number(scale_text).value_or(0);
  if (scale == 0 || !std::isfinite(scale)) {
    input.fail(line(),
               fmt::format("the scale is {}, but must be a number whose sign tells the byte order",
                           scale_text.empty() ? "missing" : excerpt(scale_text)));
  }

  const std::size_t row_bytes = image.width * image.channels * sizeof(float);
  if (rest.empty() || image.height > (rest.size() - 1) / row_bytes) {
    fail_too_short(input, {image.width, image.height});
  }
  // One space ends the header. The file's size gives away more, such as a Windows line end.
  const std::size_t spare = rest.size() - image.height * row_bytes;
  const bool is_padded = trim(rest.substr(0, spare)).empty() && rest[0] != '\n';
  rest.remove_prefix(is_padded ? spare : 1);
  if (!trim(rest.substr(image.height * row_bytes)).empty()) {
    warnings.push_back(fmt::format("{}: what follows the {}x{} pixels is ignored", input.path,
                                   image.width, image.height));
  }

  reserve_samples(input, image);
  const bool swapped = (scale < 0) != (std::endian::native == std::endian::little);
  for (std::size_t from_bottom = image.height; from_bottom-- > 0;) {
    for (std::size_t at = 0; at < row_bytes; at += sizeof(float)) {
      std::array<char, sizeof(float)> bytes{};
      rest.copy(bytes.data(), bytes.size(), from_bottom * row_bytes + at);
      if (swapped) std::ranges::reverse(bytes);
      image.samples.push_back(std::bit_cast<float>(bytes));
    }
  }
  return image;
}

}  // namespace crosslane::io
