#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "workloads/io/images/hdr.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {
namespace {

class RadianceDecoder {
 public:
  explicit RadianceDecoder(const Input& input) : input_(input), rest_(input.bytes) {}

  HdrImage decode() {
    read_header();
    read_resolution();
    // Runs let a few bytes stand for any number of pixels, so only a dry run can vouch for them.
    const std::string_view pixels = rest_;
    for (scanline_ = 0; scanline_ < outer_.count; ++scanline_) read_scanline();
    reserve_samples(input_, image_);
    image_.samples.resize(image_.width * image_.height * 3);
    pixels_.resize(inner_.count);
    rest_ = pixels;
    for (scanline_ = 0; scanline_ < outer_.count; ++scanline_) {
      read_scanline();
      place_scanline();
    }
    return std::move(image_);
  }

 private:
  /// Three mantissas and their exponent.
  using Pixel = std::array<std::uint8_t, 4>;

  /// One half of a resolution such as "-Y 480 +X 640".
  struct Axis {
    bool is_x = false;
    /// Whether it runs from the right, or from the bottom.
    bool reversed = false;
    std::size_t count = 0;
  };

  std::string_view next_line() {
    ++line_;
    const std::size_t end = rest_.find('\n');
    if (end == std::string_view::npos) input_.fail(line_, "the file ends within its header");
    const std::string_view line = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return trim(line);
  }

  void read_header() {
    for (std::string_view line = next_line(); !line.empty(); line = next_line()) {
      if (!line.starts_with("FORMAT=")) continue;
      const std::string_view format = trim(line.substr(7));
      is_xyz_ = format == "32-bit_rle_xyze";
      if (!is_xyz_ && format != "32-bit_rle_rgbe") {
        input_.fail(line_, fmt::format("the format is {}, but a picture's is 32-bit_rle_rgbe or "
                                       "32-bit_rle_xyze",
                                       excerpt(format)));
      }
    }
  }

  void read_resolution() {
    const std::string_view line = next_line();
    std::string_view words = line;
    const auto require = [&](bool condition) {
      if (condition) return;
      input_.fail(line_, fmt::format("{} is no resolution such as -Y 480 +X 640", excerpt(line)));
    };
    for (Axis* const axis : {&outer_, &inner_}) {
      const std::string_view name = take_word(words);
      require(name == "-Y" || name == "+Y" || name == "-X" || name == "+X");
      axis->is_x = name[1] == 'X';
      axis->reversed = name == "-X" || name == "+Y";
      axis->count =
          parse_extent(input_, line_, axis->is_x ? "the width" : "the height", take_word(words));
      (axis->is_x ? image_.width : image_.height) = axis->count;
    }
    require(outer_.is_x != inner_.is_x);
  }

  [[noreturn]] void fail_in_scanline(std::string_view cause) const {
    input_.fail(fmt::format("scanline {} of {}: {}", scanline_ + 1, outer_.count, cause));
  }

  std::uint8_t next_byte() {
    if (rest_.empty()) {
      fail_in_scanline(fmt::format("the file ends, but the header promises {}x{} pixels",
                                   image_.width, image_.height));
    }
    const auto byte = static_cast<std::uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return byte;
  }

  Pixel next_pixel() { return {next_byte(), next_byte(), next_byte(), next_byte()}; }

  void read_scanline() {
    const Pixel first = next_pixel();
    const bool may_be_planar = inner_.count >= 8 && inner_.count < 0x8000;
    if (!may_be_planar || first[0] != 2 || first[1] != 2 || first[2] >= 0x80) {
      return read_whole_pixels(first);
    }
    if (const std::size_t length = first[2] * 256U + first[3]; length != inner_.count) {
      fail_in_scanline(
          fmt::format("it has {} pixels, but the header says {}", length, inner_.count));
    }
    for (std::size_t part = 0; part < first.size(); ++part) read_plane(part);
  }

  /// One byte of each pixel, in runs and literal stretches.
  void read_plane(std::size_t part) {
    for (std::size_t at = 0; at < inner_.count;) {
      const std::uint8_t code = next_byte();
      const bool repeats = code > 128;
      const std::size_t end = end_of_run(at, repeats ? code - 128 : code);
      for (const std::uint8_t repeated = repeats ? next_byte() : 0; at < end; ++at) {
        const std::uint8_t byte = repeats ? repeated : next_byte();
        if (!pixels_.empty()) pixels_[at][part] = byte;
      }
    }
  }

  /// Mantissas of 1, 1, 1 repeat the pixel before. Several in a row are the digits of a count.
  void read_whole_pixels(Pixel pixel) {
    Pixel last{};
    int shift = 0;
    for (std::size_t at = 0;; pixel = next_pixel()) {
      const bool repeats = pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1 && at > 0;
      const std::size_t end = end_of_run(at, repeats ? std::uint64_t{pixel[3]} << shift : 1);
      shift = repeats ? std::min(shift + 8, 32) : 0;
      if (!repeats) last = pixel;
      if (!pixels_.empty()) std::ranges::fill(std::span(pixels_).subspan(at, end - at), last);
      at = end;
      if (at == inner_.count) return;
    }
  }

  [[nodiscard]] std::size_t end_of_run(std::size_t at, std::uint64_t length) const {
    if (length > inner_.count - at) fail_in_scanline("a run of pixels goes past its end");
    return at + length;
  }

  [[nodiscard]] std::size_t offset_along(const Axis& axis, std::size_t index) const {
    return (axis.reversed ? axis.count - 1 - index : index) * (axis.is_x ? 1 : image_.width);
  }

  void place_scanline() {
    for (std::size_t at = 0; at < inner_.count; ++at) {
      const Pixel& pixel = pixels_[at];
      const float unit = pixel[3] == 0 ? 0 : std::ldexp(1.0F, pixel[3] - 136);
      std::array colour{pixel[0] * unit, pixel[1] * unit, pixel[2] * unit};
      if (is_xyz_) colour = to_rgb(colour);
      std::ranges::copy(
          colour,
          &image_.samples[3 * (offset_along(outer_, scanline_) + offset_along(inner_, at))]);
    }
  }

  /// For the format's default primaries, (0.64, 0.33), (0.29, 0.6) and (0.15, 0.06), and an equal
  /// white.
  static std::array<float, 3> to_rgb(const std::array<float, 3>& xyz) {
    const auto [x, y, z] = xyz;
    return {2.565313F * x - 1.166850F * y - 0.398463F * z,
            -1.022108F * x + 1.978287F * y + 0.043822F * z,
            0.074724F * x - 0.251940F * y + 1.177215F * z};
  }

  const Input& input_;
  std::string_view rest_;
  std::size_t line_ = 0;
  std::size_t scanline_ = 0;
  bool is_xyz_ = false;
  Axis outer_, inner_;
  /// The scanline; empty in the dry run.
  std::vector<Pixel> pixels_;
  HdrImage image_{.channels = 3};
};

}  // namespace

HdrImage decode_radiance(const Input& input) { return RadianceDecoder(input).decode(); }

}  // namespace crosslane::io
