#include "workloads/images/picture.hpp"

#include <crosslane/error.hpp>

#include <crosslane/compare/random.hpp>
#include "workloads/framework/host_memory.hpp"
#include "workloads/io/images/image.hpp"

namespace crosslane::workloads::images {
namespace {

/// In the order of `Border`.
std::vector<std::string> border_names() { return {"clamp", "mirror", "wrap", "zero"}; }

/// Noise on slanted ramps, so that a blurred image is not all one gray.
template <class Sample>
Picture<Sample> noisy_ramps(const Area& area, int channels, std::uint64_t seed) {
  constexpr int white = std::numeric_limits<Sample>::max();
  constexpr int step = (white + 1) / 256;
  Picture<Sample> picture({area.width, area.height, channels, white});
  const std::size_t row_samples = picture.row_samples();
  const Random random(seed, 0);
  for_each_piece(area.height, 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t y = begin; y < end; ++y) {
      for (std::size_t k = 0; k < row_samples; ++k) {
        const std::size_t index = y * row_samples + k;
        picture.samples[index] = (k + 2 * y) / 4 % 129 * step + random.bits(index) % (128 * step);
      }
    }
  });
  return picture;
}

AnyPicture generated_picture(const Request& request, bool makes_gray) {
  const Area area = parse_area(request.size);
  if (area.width == 0 || area.height == 0) throw UsageError("--size: an image needs a pixel");
  const auto channels = static_cast<int>(request.options.integer("channels", 1, 4));
  const int sample_bytes = request.options.text("sample-bits") == "8" ? 1 : 2;
  const int made_channels = makes_gray ? 2 - channels % 2 : channels;
  require_host_memory(1.0 * area.width * area.height * (channels + made_channels) * sample_bytes);
  if (sample_bytes == 1) return noisy_ramps<std::uint8_t>(area, channels, request.seed);
  return noisy_ramps<std::uint16_t>(area, channels, request.seed);
}

}  // namespace

AnyPicture load_picture(const Request& request, bool makes_gray, io::Warnings& warnings) {
  if (request.files.empty()) return generated_picture(request, makes_gray);
  for (const std::string option : {"channels", "sample-bits"}) {
    if (request.options.has(option)) {
      throw UsageError("--" + option + " shapes a generated image, not one from a file");
    }
  }
  const io::Image image = io::read_image(request.files[0], warnings);
  return std::visit(
      [&]<class Sample>(const std::vector<Sample>& samples) -> AnyPicture {
        Picture<Sample> picture(
            {static_cast<std::int64_t>(image.width), static_cast<std::int64_t>(image.height),
             static_cast<int>(image.channels), static_cast<int>(image.max_value)});
        std::ranges::copy(samples, picture.samples.begin());
        return picture;
      },
      image.samples);
}

Workload image_workload(std::string name, std::string summary, std::vector<Option> options,
                        decltype(Workload::load) load) {
  options.push_back({"channels", "C", "3", "The channels of a generated image, from 1 to 4"});
  options.push_back({"sample-bits", "B", "8", "The depth of a generated image", {"8", "16"}});
  return {.name = std::move(name),
          .summary = std::move(summary),
          .files = "IMAGE",
          .most_files = 1,
          .size_meaning = "WxH pixels",
          .default_size = "1920x1080",
          .options = std::move(options),
          .check_output = io::check_image_output,
          .load = std::move(load),
          .in_short_set = false};
}

Option border_option(Border default_border) {
  const std::vector<std::string> names = border_names();
  return {"border", "MODE", names[static_cast<std::size_t>(default_border)],
          "What lies outside the image", names};
}

Border border_of(const Options& options) {
  const std::vector<std::string> names = border_names();
  return static_cast<Border>(std::ranges::find(names, options.text("border")) - names.begin());
}

Result result_of(const Layout& layout) {
  return {{{"width", layout.width},
           {"height", layout.height},
           {"channels", std::int64_t{layout.channels}}}};
}

}  // namespace crosslane::workloads::images
