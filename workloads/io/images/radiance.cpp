#include <fmt/format.h>

#include <array>
#include <cmath>

#include "workloads/io/images/codecs.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {
namespace {

/// Three mantissas and their exponent.
using RadiancePixel = std::array<std::uint8_t, 4>;

HeaderReader take_header_line(HeaderReader& file) {
  const std::size_t end = file.rest.find('\n');
  if (end == std::string_view::npos) file.fail("the file ends within its header");
  return {file.input, trim(std::exchange(file.rest, file.rest.substr(end + 1)).substr(0, end))};
}

/// Whether the pixels are XYZ.
bool read_radiance_header(HeaderReader& file) {
  bool is_xyz = false;
  for (;;) {
    const HeaderReader line = take_header_line(file);
    if (line.rest.empty()) return is_xyz;
    if (!line.rest.starts_with("FORMAT=")) continue;
    const std::string_view format = trim(line.rest.substr(7));
    is_xyz = format == "32-bit_rle_xyze";
    if (is_xyz || format == "32-bit_rle_rgbe") continue;
    line.fail("the format is " + excerpt(format) +
              ", but a picture's is 32-bit_rle_rgbe or 32-bit_rle_xyze");
  }
}

/// Gives `stored` the count and the length of the scanlines, and returns EXIF's orientation.
int read_resolution(HeaderReader line, HdrImage& stored) {
  constexpr std::array<std::string_view, 8> orientations{"-Y+X", "-Y-X", "+Y-X", "+Y+X",
                                                         "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
  const std::string refusal = excerpt(line.rest) + " is no resolution such as -Y 480 +X 640";
  std::string axes;
  for (std::size_t* const extent : {&stored.height, &stored.width}) {
    const std::string_view axis = line.take_word();
    if (axis.size() != 2) line.fail(refusal);
    axes += axis;
    *extent = line.take_integer(axis[1] == 'X' ? "the width" : "the height");
  }
  const auto* const found = std::ranges::find(orientations, axes);
  if (found == orientations.end()) line.fail(refusal);
  return static_cast<int>(found - orientations.begin()) + 1;
}

struct ScanlineReader {
  const Input& input;
  std::string_view rest;
  std::size_t length;
  std::size_t count;
  /// The last scanline that was read. If it is empty, they are only checked.
  std::vector<RadiancePixel> pixels;
  std::size_t done = 0;

  [[noreturn]] void fail(std::string_view cause) const {
    input.fail(fmt::format("scanline {} of {}: {}", done + 1, count, cause));
  }

  std::uint8_t next_byte() {
    if (rest.empty())
      fail(fmt::format("the file ends, but the header promises {} pixels in each", length));
    return std::exchange(rest, rest.substr(1))[0];
  }

  RadiancePixel next_pixel() { return {next_byte(), next_byte(), next_byte(), next_byte()}; }

  void read_scanline() {
    const RadiancePixel first = next_pixel();
    if (length < 8 || length >= 0x8000 || first[0] != 2 || first[1] != 2 || first[2] >= 0x80) {
      return read_whole_pixels(first);
    }
    if (const std::size_t stated = first[2] * 256U + first[3]; stated != length) {
      fail(fmt::format("it has {} pixels, but the header says {}", stated, length));
    }
    for (std::size_t part = 0; part < first.size(); ++part) read_plane(part);
  }

  /// One byte of each pixel, in runs and literal stretches.
  void read_plane(std::size_t part) {
    for (std::size_t at = 0; at < length;) {
      const std::uint8_t code = next_byte();
      const bool repeats = code > 128;
      const std::size_t end = end_of_run(at, repeats ? code - 128 : code);
      for (const std::uint8_t repeated = repeats ? next_byte() : 0; at < end; ++at) {
        const std::uint8_t byte = repeats ? repeated : next_byte();
        if (!pixels.empty()) pixels[at][part] = byte;
      }
    }
  }

  /// Mantissas of 1, 1, 1 repeat the pixel before. Several in a row are the digits of a count.
  void read_whole_pixels(RadiancePixel pixel) {
    RadiancePixel last{};
    int shift = 0;
    for (std::size_t at = 0;; pixel = next_pixel()) {
      const bool repeats = pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1 && at > 0;
      const std::size_t end = end_of_run(at, repeats ? std::uint64_t{pixel[3]} << shift : 1);
      shift = repeats ? std::min(shift + 8, 32) : 0;
      if (!repeats) last = pixel;
      if (!pixels.empty()) std::ranges::fill(std::span(pixels).subspan(at, end - at), last);
      at = end;
      if (at == length) return;
    }
  }

  [[nodiscard]] std::size_t end_of_run(std::size_t at, std::uint64_t run) const {
    if (run > length - at) fail("a run of pixels goes past its end");
    return at + run;
  }
};

/// For the format's default primaries, (0.64, 0.33), (0.29, 0.6) and (0.15, 0.06), and an equal
/// white.
std::array<float, 3> to_rgb(const std::array<float, 3>& xyz) {
  const auto [x, y, z] = xyz;
  return {2.565313F * x - 1.166850F * y - 0.398463F * z,
          -1.022108F * x + 1.978287F * y + 0.043822F * z,
          0.074724F * x - 0.251940F * y + 1.177215F * z};
}

}  // namespace

HdrImage decode_radiance(const Input& input) {
  HeaderReader file{input};
  const bool is_xyz = read_radiance_header(file);
  HdrImage image{.channels = 3};
  const int orientation = read_resolution(take_header_line(file), image);
  // Runs let a few bytes stand for any number of pixels, so only a dry run can vouch for them.
  ScanlineReader reader{input, file.rest, image.width, image.height};
  for (ScanlineReader dry = reader; dry.done < dry.count; ++dry.done) dry.read_scanline();
  require_room(input.path, image.width, image.height, (orientation == 1 ? 3 : 6) * sizeof(float));
  image.samples.reserve(image.width * image.height * 3);
  for (reader.pixels.resize(image.width); reader.done < reader.count; ++reader.done) {
    reader.read_scanline();
    for (const RadiancePixel& pixel : reader.pixels) {
      const float unit = pixel[3] == 0 ? 0 : std::ldexp(1.0F, pixel[3] - 136);
      const std::array colour{pixel[0] * unit, pixel[1] * unit, pixel[2] * unit};
      std::ranges::copy(is_xyz ? to_rgb(colour) : colour, std::back_inserter(image.samples));
    }
  }
  turn_upright(image, image.samples, orientation);
  return image;
}

}  // namespace crosslane::io
