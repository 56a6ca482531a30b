#include "workloads/io/images/codecs.hpp"

#include <fmt/format.h>

#include "workloads/io/text/number.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {

void require_room(const std::string& path, std::size_t width, std::size_t height,
                  double pixel_bytes) {
  require_memory(path, fmt::format("an image of {}x{} pixels", width, height),
                 pixel_bytes * width * height);
}

void allocate_samples(const std::string& path, Image& image) {
  if (image.max_value > 255) image.samples.emplace<std::vector<std::uint16_t>>();
  require_room(path, image.width, image.height, image.channels * (image.is_16_bit() ? 2.0 : 1.0));
  std::visit([&](auto& samples) { samples.resize(image.sample_count()); }, image.samples);
}

void fail_too_short(const Input& input, std::size_t width, std::size_t height) {
  input.fail(fmt::format("the header promises {}x{} pixels, more than a file of {} bytes holds",
                         width, height, input.bytes.size()));
}

void HeaderReader::skip_space() {
  while (!rest.empty() && (is_space(rest[0]) || rest[0] == '#')) {
    if (rest[0] == '#') {
      take_line();
    } else {
      rest.remove_prefix(1);
    }
  }
}

std::string_view HeaderReader::take_word() {
  skip_space();
  const auto* const end =
      std::ranges::find_if(rest, [](char c) { return is_space(c) || c == '#'; });
  return {std::exchange(rest, {end, rest.end()}).begin(), end};
}

std::string_view HeaderReader::take_line() {
  const auto* const end = std::ranges::find_if(rest, is_line_end);
  return {std::exchange(rest, {end, rest.end()}).begin(), end};
}

std::uint32_t HeaderReader::take_integer(std::string_view what, std::uint32_t least,
                                         std::uint32_t most) {
  const std::string_view word = take_word();
  const auto value = parse_integer<std::uint32_t>(word);
  if (value && *value >= least && *value <= most) return *value;
  fail(fmt::format("{} is {}, but must be an integer from {} to {}", what,
                   word.empty() ? "missing" : excerpt(word), least, most));
}

void HeaderReader::fail(std::string_view cause) const {
  input.fail(std::count(input.bytes.data(), rest.data(), '\n') + 1, cause);
}

}  // namespace crosslane::io
