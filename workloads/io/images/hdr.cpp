#include "workloads/io/images/hdr.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "workloads/io/text/text.hpp"

namespace crosslane::io {

std::size_t parse_extent(const Input& input, std::size_t line, std::string_view what,
                         std::string_view word) {
  const char* const end = word.data() + word.size();
  int extent = 0;
  if (std::from_chars(word.data(), end, extent).ptr != end || extent < 1) {
    input.fail(line, fmt::format("{} is {}, but must be an integer from 1 to 2147483647", what,
                                 word.empty() ? "missing" : excerpt(word)));
  }
  return extent;
}

std::string_view take_word(std::string_view& text) {
  const auto* const begin = std::ranges::find_if_not(text, is_space);
  const auto* const end = std::find_if(begin, text.end(), is_space);
  text = {end, text.end()};
  return {begin, end};
}

void reserve_samples(const Input& input, HdrImage& image) {
  require_memory(input.path, fmt::format("an image of {}x{} pixels", image.width, image.height),
                 1.0 * image.width * image.height * image.channels * sizeof(float));
  image.samples.reserve(image.width * image.height * image.channels);
}

}  // namespace crosslane::io
