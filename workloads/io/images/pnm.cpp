// P1 to P3 are text, P4 to P6 their binary forms, and P7 is PAM. PFM has a header like theirs.
#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "workloads/io/images/codecs.hpp"
#include "workloads/io/text/number.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {
namespace {

/// A single plane cannot be mistaken, whatever it is called.
bool are_known_planes(std::size_t depth, const std::string& name) {
  return depth == 1 || (depth <= 4 && name.empty()) ||
         (depth == 2 && (name == "grayscale_alpha" || name == "blackandwhite_alpha")) ||
         (depth == 3 && name == "rgb") || (depth == 4 && name == "rgb_alpha");
}

Image read_pam_header(HeaderReader& file) {
  Image image{.max_value = 0};
  std::string type;
  for (std::string_view key = file.take_word(); key != "ENDHDR"; key = file.take_word()) {
    if (key == "WIDTH") image.width = file.take_integer(key);
    if (key == "HEIGHT") image.height = file.take_integer(key);
    if (key == "DEPTH") image.channels = file.take_integer(key);
    if (key == "MAXVAL") image.max_value = file.take_integer(key, 1, 65535);
    if (key.empty()) file.input.fail("the PAM header lacks ENDHDR");
    if (key != "TUPLTYPE") continue;
    const std::string_view line = file.take_line();
    type.append(type.empty() ? "" : " ").append(trim(line.substr(0, line.find('#'))));
  }
  if (image.width == 0 || image.height == 0 || image.channels == 0 || image.max_value == 0) {
    file.input.fail("the PAM header lacks WIDTH, HEIGHT, DEPTH or MAXVAL");
  }
  if (!are_known_planes(image.channels, to_lower(type))) {
    file.input.fail(fmt::format(
        "a PAM image with DEPTH {} and TUPLTYPE {} is neither gray nor RGB, with or without "
        "alpha; convert it to one of those",
        image.channels, excerpt(type)));
  }
  // The pixels start on the next line.
  while (!file.rest.empty() && is_blank(file.rest[0])) file.rest.remove_prefix(1);
  return image;
}

/// In a bitmap, 1 is black.
std::uint32_t take_text_sample(HeaderReader& file, const Image& image, bool is_bitmap,
                               std::size_t index) {
  file.skip_space();
  if (file.rest.empty()) {
    file.input.fail(fmt::format("the header promises {} samples, but the file holds {}",
                                image.sample_count(), index));
  }
  if (!is_bitmap) return file.take_integer("a sample", 0, image.max_value);
  const char digit = file.rest[0];
  if (digit != '0' && digit != '1') file.fail("a bitmap's pixels must be 0 or 1");
  file.rest.remove_prefix(1);
  return digit == '1' ? 0 : 255;
}

std::uint32_t binary_sample(const HeaderReader& file, const Image& image, bool is_bitmap,
                            std::size_t index) {
  if (is_bitmap) {
    const std::size_t x = index % image.width;
    const char bits = file.rest[index / image.width * ((image.width + 7) / 8) + x / 8];
    return (bits >> (7 - x % 8) & 1) != 0 ? 0 : 255;
  }
  const std::size_t bytes = image.is_16_bit() ? 2 : 1;
  const std::uint32_t value = unsigned_at(file.rest, index * bytes, bytes, true);
  if (value <= image.max_value) return value;
  file.input.fail(fmt::format("row {} holds the sample {}, above the maximum value {}",
                              index / image.channels / image.width + 1, value, image.max_value));
}

void warn_of_rest(const HeaderReader& file, std::size_t width, std::size_t height,
                  Warnings& warnings) {
  if (trim(file.rest).empty()) return;
  warnings.push_back(
      fmt::format("{}: what follows the {}x{} pixels is ignored", file.input.path, width, height));
}

std::string with_raster(std::string file, const Image& image) {
  const auto append = [&](const auto& samples) {
    for (const std::uint16_t sample : samples) {
      if (sizeof samples[0] == 2) file += static_cast<char>(sample >> 8U);
      file += static_cast<char>(sample);
    }
  };
  std::visit(append, image.samples);
  return file;
}

}  // namespace

Image decode_pnm(const Input& input, Warnings& warnings) {
  HeaderReader file{input};
  const char kind = file.take_word()[1];
  const bool is_text = kind <= '3';
  const bool is_bitmap = kind == '1' || kind == '4';
  Image image = kind == '7'
                    ? read_pam_header(file)
                    : Image{file.take_integer("the width"), file.take_integer("the height"),
                            kind == '3' || kind == '6' ? 3U : 1U,
                            is_bitmap ? 255 : file.take_integer("the maximum value", 1, 65535)};
  const std::size_t sample_bytes = !is_text && image.max_value > 255 ? 2 : 1;
  const std::size_t row_bytes =
      kind == '4' ? (image.width + 7) / 8 : image.width * image.channels * sample_bytes;
  const auto fits_after = [&](std::size_t skipped) {
    return skipped <= file.rest.size() && image.height <= (file.rest.size() - skipped) / row_bytes;
  };
  if (file.rest.starts_with('#')) file.take_line();
  // One space ends the header. A Windows line end is two, which the file's size gives away.
  const std::size_t space = is_text ? 0 : file.rest.starts_with("\r\n") && fits_after(2) ? 2 : 1;
  if (!fits_after(space)) fail_too_short(input, image.width, image.height);
  file.rest.remove_prefix(space);

  allocate_samples(input.path, image);
  const auto fill = [&](auto& samples) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      samples[i] = is_text ? take_text_sample(file, image, is_bitmap, i)
                           : binary_sample(file, image, is_bitmap, i);
    }
  };
  std::visit(fill, image.samples);
  is_text ? file.skip_space() : file.rest.remove_prefix(image.height * row_bytes);
  warn_of_rest(file, image.width, image.height, warnings);
  return image;
}

HdrImage decode_pfm(const Input& input, Warnings& warnings) {
  HeaderReader file{input};
  const std::size_t channels = file.take_word() == "PF" ? 3 : 1;
  HdrImage image{file.take_integer("the width"), file.take_integer("the height"), channels};
  const std::string_view scale_text = file.take_word();
  const double scale = parse_number(scale_text).value_or(0);
  if (scale == 0 || !std::isfinite(scale)) {
    file.fail(fmt::format("the scale is {}, but must be a number whose sign tells the byte order",
                          scale_text.empty() ? "missing" : excerpt(scale_text)));
  }
  std::string_view& rest = file.rest;
  const std::size_t row_bytes = image.width * channels * sizeof(float);
  if (rest.empty() || image.height > (rest.size() - 1) / row_bytes) {
    fail_too_short(input, image.width, image.height);
  }
  // One space ends the header. The file's size gives away more, such as a Windows line end.
  const std::size_t spare = rest.size() - image.height * row_bytes;
  const bool is_padded = trim(rest.substr(0, spare)).empty() && rest[0] != '\n';
  rest.remove_prefix(is_padded ? spare : 1);

  require_room(input.path, image.width, image.height, channels * sizeof(float));
  image.samples.reserve(image.width * image.height * channels);
  for (std::size_t from_bottom = image.height; from_bottom-- > 0;) {
    for (std::size_t at = 0; at < row_bytes; at += sizeof(float)) {
      const std::uint32_t bits = unsigned_at(rest, from_bottom * row_bytes + at, 4, scale > 0);
      image.samples.push_back(std::bit_cast<float>(bits));
    }
  }
  rest.remove_prefix(image.height * row_bytes);
  warn_of_rest(file, image.width, image.height, warnings);
  return image;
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
