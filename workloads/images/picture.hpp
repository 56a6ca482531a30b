#pragma once

// What the workloads share that make one image from another.

#include <fmt/core.h>

#include "workloads/catalogue.hpp"
#include "workloads/framework/host_array.hpp"
#include "workloads/images/data.hpp"
#include "workloads/io/images/image.hpp"

namespace crosslane::workloads::images {

/// The image that a workload is given.
struct Source : Layout {
  /// Nothing for a generated one.
  std::optional<io::Image> file;
};

using ImageSetup = std::function<void(Setup&, const Source&)>;

/// The options of a generated image are added to the workload's.
[[nodiscard]] Workload image_workload(Workload workload, ImageSetup of_8_bits,
                                      ImageSetup of_16_bits);

[[nodiscard]] Option border_option(Border default_border);
[[nodiscard]] Border border_of(const Setup& setup);

template <class Sample>
struct Picture : Layout {
  Array<Sample> samples;

  [[nodiscard]] Sample* row(std::int64_t y) const { return &samples(0, y); }
};

/// Noise on slanted ramps, so that a blurred image is not all one gray.
template <class Sample>
void fill_with_noisy_ramps(const Array<Sample>& samples, const Random& random) {
  constexpr int step = 1 << (8 * sizeof(Sample) - 8);
  for_each_piece(samples.height(), 16, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t y = begin; y < end; ++y) {
      for (std::int64_t k = 0; k < samples.width(); ++k) {
        const std::uint64_t noise = random.bits(y * samples.width() + k) % (128 * step);
        samples(k, y) = (k + 2 * y) / 4 % 129 * step + noise;
      }
    }
  });
}

/// Declares the given image, and the result with its fields and its file. A step reads the one and
/// writes the other `passes` times.
template <class Sample>
std::array<Picture<Sample>, 2> pictures(Setup& setup, const Source& source, const Layout& result,
                                        double operations_per_pixel, int passes = 1) {
  const double bytes = sizeof(Sample) * (1.0 * source.row_samples() * source.height +
                                         1.0 * result.row_samples() * result.height);
  setup.require_memory(bytes);
  const Array given = setup.blank<Sample>("image", Extent(source.row_samples(), source.height));
  const Array made = setup.output<Sample>("result", Extent(result.row_samples(), result.height));
  if (source.file) {
    std::ranges::copy(std::get<std::vector<Sample>>(source.file->samples), given.begin());
  } else {
    fill_with_noisy_ramps(given, Random(setup.seed(), 0));
  }
  setup.depends_on(std::array{source.channels, source.max_value});

  const double pixels = 1.0 * result.pixels() * passes;
  setup.label({.size = fmt::format("{}x{}", source.width, source.height)});
  setup.cost({.bytes = bytes * passes,
              .operations = pixels * operations_per_pixel,
              .amount = pixels / 1e9,
              .unit = "G pixels/s"});
  setup.field("width", result.width);
  setup.field("height", result.height);
  setup.field("channels", std::int64_t{result.channels});
  setup.write([=](const std::string& path, Warnings& warnings) {
    require_host_memory({}, 1.0 * made.size() * sizeof(Sample));
    const io::Image image{
        static_cast<std::size_t>(result.width), static_cast<std::size_t>(result.height),
        static_cast<std::size_t>(result.channels), static_cast<std::uint32_t>(result.max_value),
        std::vector<Sample>(made.begin(), made.end())};
    io::write_image(path, image, warnings);
  });
  return {{{source, given}, {result, made}}};
}

}  // namespace crosslane::workloads::images
