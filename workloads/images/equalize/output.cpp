#include "workloads/images/equalize/output.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include <cmath>

#include "workloads/io/images/image.hpp"
#include "workloads/io/output_file.hpp"

namespace crosslane::workloads::equalize {
namespace {

bool goes_to_image(const std::string& path, const io::Samples& source) {
  return io::is_image_output(path) || (source.is_image && io::extension_of(path).empty());
}

template <class Sample>
io::Image as_image(const io::Samples& source, const std::vector<std::uint16_t>& levels,
                   int level_count) {
  constexpr std::uint32_t white = std::numeric_limits<Sample>::max();
  const std::vector<std::size_t>& shape = source.values.shape;
  const std::size_t colours = shape.size() == 3 ? shape[2] : 1;
  const std::uint32_t top = level_count - 1;
  std::vector<Sample> samples;
  samples.reserve(levels.size() + source.alpha.size());
  for (std::size_t pixel = 0; pixel < shape[0] * shape[1]; ++pixel) {
    for (std::size_t k = 0; k < colours; ++k) {
      samples.push_back((levels[pixel * colours + k] * white + top / 2) / top);
    }
    if (!source.alpha.empty()) samples.push_back(std::lround(source.alpha[pixel] * white));
  }
  return {shape[1], shape[0], colours + (source.alpha.empty() ? 0 : 1), white, std::move(samples)};
}

}  // namespace

void check_levels_output(const std::string& path) {
  io::check_writable(path);
  if (io::is_image_output(path)) return;
  // The image formats are here for the message.
  static_cast<void>(io::choose_extension(
      path, {".png", ".jpg", ".pnm", ".pam", ".csv", ".tsv", ".txt", ".npy", ".mtx"}));
}

void check_levels_shape(const std::string& path, const io::Samples& source) {
  const std::vector<std::size_t>& shape = source.values.shape;
  if (!goes_to_image(path, source)) return io::check_array_shape(path, shape);
  const bool has_pixels =
      shape.size() == 2 || (shape.size() == 3 && (shape[2] == 1 || shape[2] == 3));
  if (has_pixels && source.values.size() > 0) return;
  throw UsageError(fmt::format(
      "cannot write {}: an image needs the shape HxW or HxWx3, but {} has {}; write .npy or .csv",
      path, source.values.source, io::describe_shape(shape)));
}

void write_levels(const std::string& path, const io::Samples& source,
                  const std::vector<std::uint16_t>& levels, int level_count,
                  io::Warnings& warnings) {
  check_levels_shape(path, source);
  if (!goes_to_image(path, source)) {
    return io::write_array<std::uint16_t>(path, levels, source.values.shape);
  }
  const auto convert = level_count > 256 ? as_image<std::uint16_t> : as_image<std::uint8_t>;
  io::write_image(path, convert(source, levels, level_count), warnings);
}

}  // namespace crosslane::workloads::equalize
