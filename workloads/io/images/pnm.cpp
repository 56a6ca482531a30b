#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <string_view>
#include <utility>

#include "workloads/io/images/codecs.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {
namespace {

/// Reads P1 to P3 (text), P4 to P6 (their binary forms) and P7 (PAM, which may have alpha).
class PnmDecoder {
 public:
  explicit PnmDecoder(const Input& input) : input_(input), bytes_(input.bytes), kind_(bytes_[1]) {}

  Image decode(Warnings& warnings) {
    if (kind_ == '7') {
      read_pam_header();
    } else {
      read_header();
    }
    if (!is_text()) skip_end_of_header();
    if (least_raster_bytes() > static_cast<double>(bytes_.size() - at_)) {
      fail_too_short(input_, image_);
    }
    allocate_samples(input_.path, image_);
    std::visit([this](auto& samples) { this->read_samples(samples); }, image_.samples);
    if (is_text()) skip_space_and_comments();
    if (!trim(bytes_.substr(at_)).empty()) {
      warnings.push_back(fmt::format("{}: what follows the {}x{} pixels is ignored", input_.path,
                                     image_.width, image_.height));
    }
    return std::move(image_);
  }

 private:
  static constexpr std::uint32_t largest_extent = 0x7FFFFFFF;

  [[nodiscard]] bool is_text() const { return kind_ <= '3'; }
  [[nodiscard]] bool is_bitmap() const { return kind_ == '1' || kind_ == '4'; }

  void read_header() {
    image_.width = next_integer("the width", 1, largest_extent);
    image_.height = next_integer("the height", 1, largest_extent);
    image_.channels = kind_ == '3' || kind_ == '6' ? 3 : 1;
    if (!is_bitmap()) image_.max_value = next_integer("the maximum value", 1, 65535);
  }

  void read_pam_header() {
    std::string type;
    image_.max_value = 0;
    for (std::string_view key = next_word(); key != "ENDHDR"; key = next_word()) {
      if (key == "WIDTH") image_.width = next_integer(key, 1, largest_extent);
      if (key == "HEIGHT") image_.height = next_integer(key, 1, largest_extent);
      if (key == "DEPTH") image_.channels = next_integer(key, 1, largest_extent);
      if (key == "MAXVAL") image_.max_value = next_integer(key, 1, 65535);
      if (key == "TUPLTYPE") type.append(type.empty() ? "" : " ").append(rest_of_line());
      if (key.empty()) input_.fail("the PAM header lacks ENDHDR");
    }
    if (std::min<std::size_t>({image_.width, image_.height, image_.channels, image_.max_value}) ==
        0) {
      input_.fail("the PAM header lacks WIDTH, HEIGHT, DEPTH or MAXVAL");
    }
    require_known_planes(type);
    // The pixels start on the next line.
    while (at_ < bytes_.size() && is_blank(bytes_[at_])) ++at_;
  }

  /// A single plane cannot be mistaken, whatever it is called.
  void require_known_planes(const std::string& type) const {
    const std::string name = to_lower(type);
    const std::size_t depth = image_.channels;
    if (depth == 1 || (depth <= 4 && name.empty()) ||
        (depth == 2 && (name == "grayscale_alpha" || name == "blackandwhite_alpha")) ||
        (depth == 3 && name == "rgb") || (depth == 4 && name == "rgb_alpha")) {
      return;
    }
    input_.fail(fmt::format(
        "a PAM image with DEPTH {} and TUPLTYPE {} is neither gray nor RGB, with or without "
        "alpha; convert it to one of those",
        depth, excerpt(type)));
  }

  std::string_view rest_of_line() {
    const std::size_t start = at_;
    skip_comment();
    const std::string_view rest = bytes_.substr(start, at_ - start);
    return trim(rest.substr(0, rest.find('#')));
  }

  /// One space ends the header. A Windows line end is two, which the file's size gives away.
  void skip_end_of_header() {
    if (bytes_.substr(at_).starts_with('#')) skip_comment();
    const bool windows = bytes_.substr(at_).starts_with("\r\n") &&
                         static_cast<double>(bytes_.size() - at_ - 2) >= least_raster_bytes();
    at_ = std::min(at_ + (windows ? 2 : 1), bytes_.size());
  }

  [[nodiscard]] double least_raster_bytes() const {
    const std::size_t sample_bytes = !is_text() && image_.max_value > 255 ? 2 : 1;
    const std::size_t row_bytes =
        kind_ == '4' ? (image_.width + 7) / 8 : image_.width * image_.channels * sample_bytes;
    return static_cast<double>(row_bytes) * static_cast<double>(image_.height);
  }

  template <class Sample>
  void read_samples(std::vector<Sample>& samples) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (is_text()) skip_space_and_comments();
      if (at_ == bytes_.size()) {
        input_.fail(fmt::format("the header promises {} samples, but the file holds {}",
                                samples.size(), i));
      }
      samples[i] = static_cast<Sample>(is_bitmap() ? (next_bit(i) ? 0 : 255) : next_sample(i));
    }
  }

  /// True is black.
  bool next_bit(std::size_t index) {
    if (is_text()) {
      const char digit = bytes_[at_++];
      if (digit != '0' && digit != '1') fail_here("a bitmap's pixels must be 0 or 1");
      return digit == '1';
    }
    const std::size_t x = index % image_.width;
    const bool bit = (static_cast<std::uint8_t>(bytes_[at_]) >> (7 - x % 8) & 1U) != 0;
    if (x % 8 == 7 || x + 1 == image_.width) ++at_;
    return bit;
  }

  std::uint32_t next_sample(std::size_t index) {
    if (is_text()) return next_integer("a sample", 0, image_.max_value);
    std::uint32_t value = static_cast<std::uint8_t>(bytes_[at_++]);
    if (image_.max_value > 255) value = value << 8U | static_cast<std::uint8_t>(bytes_[at_++]);
    if (value > image_.max_value) {
      input_.fail(fmt::format("row {} holds the sample {}, above the maximum value {}",
                              index / image_.channels / image_.width + 1, value, image_.max_value));
    }
    return value;
  }

  void skip_comment() { at_ = std::min(bytes_.find_first_of("\r\n", at_), bytes_.size()); }

  void skip_space_and_comments() {
    while (at_ < bytes_.size() && (is_space(bytes_[at_]) || bytes_[at_] == '#')) {
      if (bytes_[at_++] == '#') skip_comment();
    }
  }

  std::string_view next_word() {
    skip_space_and_comments();
    const std::size_t start = at_;
    while (at_ < bytes_.size() && !is_space(bytes_[at_]) && bytes_[at_] != '#') ++at_;
    return bytes_.substr(start, at_ - start);
  }

  std::uint32_t next_integer(std::string_view what, std::uint32_t least, std::uint32_t most) {
    const std::string_view word = next_word();
    const char* const end = word.data() + word.size();
    std::uint32_t value = 0;
    const auto [stop, error] = std::from_chars(word.data(), end, value);
    if (stop != end || error != std::errc{} || value < least || value > most) {
      fail_here(fmt::format("{} is {}, but must be an integer from {} to {}", what,
                            word.empty() ? "missing" : excerpt(word), least, most));
    }
    return value;
  }

  [[noreturn]] void fail_here(std::string_view cause) const {
    const std::string_view read = bytes_.substr(0, at_);
    input_.fail(static_cast<std::size_t>(std::count(read.begin(), read.end(), '\n')) + 1, cause);
  }

  const Input& input_;
  std::string_view bytes_;
  char kind_;
  std::size_t at_ = 2;
  Image image_;
};

std::string with_raster(std::string header, const Image& image) {
  if (!image.is_16_bit()) {
    const std::span<const std::uint8_t> bytes = bytes_of(image);
    header.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return header;
  }
  for (const std::uint16_t sample : std::get<std::vector<std::uint16_t>>(image.samples)) {
    header += static_cast<char>(sample >> 8U);
    header += static_cast<char>(sample);
  }
  return header;
}

}  // namespace

Image decode_pnm(const Input& input, Warnings& warnings) {
  return PnmDecoder(input).decode(warnings);
}

std::string encode_pnm(const Image& image) {
  return with_raster(fmt::format("P{}\n{} {}\n{}\n", image.channels == 1 ? 5 : 6, image.width,
                                 image.height, image.max_value),
                     image);
}

std::string encode_pam(const Image& image) {
  return with_raster(
      fmt::format("P7\nWIDTH {}\nHEIGHT {}\nDEPTH {}\nMAXVAL {}\nTUPLTYPE {}{}\nENDHDR\n",
                  image.width, image.height, image.channels, image.max_value,
                  image.channels < 3 ? "GRAYSCALE" : "RGB", image.has_alpha() ? "_ALPHA" : ""),
      image);
}

}  // namespace crosslane::io
