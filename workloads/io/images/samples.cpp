#include "workloads/io/images/samples.hpp"

#include "workloads/io/images/codecs.hpp"

namespace crosslane::io {
namespace {

/// `opaque` is the alpha that becomes 1.
Samples split_off_alpha(const Input& input, HdrImage image, float opaque = 1) {
  const std::size_t colours = image.channels < 3 ? 1 : 3;
  Samples samples{.values = {input.path, {image.height, image.width}}, .is_image = true};
  if (colours > 1) samples.values.shape.push_back(colours);
  if (image.channels > colours) {
    samples.alpha.resize(image.width * image.height);
    for (std::size_t pixel = 0; pixel < samples.alpha.size(); ++pixel) {
      const float* const parts = &image.samples[pixel * image.channels];
      samples.alpha[pixel] = parts[colours] > 0 ? std::min(parts[colours] / opaque, 1.0F) : 0;
      for (std::size_t k = 0; k < colours; ++k) image.samples[pixel * colours + k] = parts[k];
    }
    image.samples.resize(samples.alpha.size() * colours);
  }
  samples.values.values = std::move(image.samples);
  return samples;
}

Samples from_ordinary(const Input& input, const Image& image) {
  HdrImage floats{image.width, image.height, image.channels};
  require_room(input.path, image.width, image.height, image.channels * sizeof(float));
  std::visit([&](const auto& whole) { floats.samples.assign(whole.begin(), whole.end()); },
             image.samples);
  Samples samples = split_off_alpha(input, std::move(floats), image.max_value);
  samples.has_levels = true;
  return samples;
}

/// OpenEXR's viewers show a colour whatever its alpha, so some files leave that at zero.
Samples from_openexr(const Input& input, Warnings& warnings) {
  Samples samples = split_off_alpha(input, decode_openexr(input, warnings));
  if (!samples.alpha.empty() && std::ranges::max(samples.alpha) == 0) {
    samples.alpha.clear();
    warnings.push_back(input.path + ": the alpha channel is 0 everywhere, and is ignored");
  }
  return samples;
}

}  // namespace

Samples read_samples(const std::string& path, const ReadOptions& options, Warnings& warnings) {
  const Input input = load_input(path);
  switch (input.format) {
    case Format::radiance: return split_off_alpha(input, decode_radiance(input));
    case Format::pfm: return split_off_alpha(input, decode_pfm(input, warnings));
    case Format::openexr: return from_openexr(input, warnings);
    case Format::png:
    case Format::jpeg:
    case Format::pnm: return from_ordinary(input, decode_image(input, warnings));
    default: return {parse_array(input, options, warnings)};
  }
}

}  // namespace crosslane::io
