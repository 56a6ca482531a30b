#include "workloads/io/images/image.hpp"

#include <fmt/format.h>

#include "workloads/io/images/codecs.hpp"
#include "workloads/io/output_file.hpp"

namespace crosslane::io {
namespace {

std::vector<std::string_view> image_extensions() {
  return {".png", ".jpg", ".jpeg", ".pnm", ".pgm", ".ppm", ".pam"};
}

/// The channels and the white level that a format gives an image.
std::pair<std::size_t, std::uint32_t> stored_format(const std::string& extension,
                                                    const Image& image) {
  const std::size_t colours = image.channels - (image.has_alpha() ? 1 : 0);
  if (extension == ".png") return {image.channels, image.is_16_bit() ? 65535U : 255U};
  if (extension == ".pam") return {image.channels, image.max_value};
  if (extension == ".pnm") return {colours, image.max_value};
  if (extension == ".pgm") return {1, image.max_value};
  if (extension == ".ppm") return {3, image.max_value};
  return {colours, 255};
}

template <class From, class To>
void recast_pixels(const Image& source, const std::vector<From>& from, const Image& target,
                   std::vector<To>& to) {
  const bool from_colour = source.channels >= 3;
  const bool to_colour = target.channels >= 3;
  for (std::size_t pixel = 0; pixel < source.width * source.height; ++pixel) {
    const From* const in = &from[pixel * source.channels];
    for (std::size_t channel = 0; channel < target.channels; ++channel) {
      std::uint32_t value = in[source.channels == target.channels || from_colour ? channel : 0];
      if (from_colour && !to_colour)
        value = (299U * in[0] + 587U * in[1] + 114U * in[2] + 500) / 1000;
      value = std::min(value, source.max_value);
      to[pixel * target.channels + channel] =
          static_cast<To>((value * target.max_value + source.max_value / 2) / source.max_value);
    }
  }
}

/// Gives `target` its samples.
void recast(const std::string& path, const Image& source, Image& target, Warnings& warnings) {
  const auto warn_if = [&](bool lost, std::string_view what) {
    if (lost) warnings.push_back(fmt::format("{}: this format {}; .png keeps it", path, what));
  };
  warn_if(source.has_alpha() && !target.has_alpha(), "drops the alpha channel");
  warn_if(source.channels >= 3 && target.channels < 3, "drops the colour");
  warn_if(source.max_value > target.max_value, "drops the depth beyond 8 bits");
  allocate_samples(path, target);
  std::visit([&](const auto& from, auto& to) { recast_pixels(source, from, target, to); },
             source.samples, target.samples);
}

std::string encode_image(const std::string& path, const std::string& extension,
                         const Image& image) {
  if (extension == ".png") return encode_png(path, image);
  if (extension == ".jpg" || extension == ".jpeg") return encode_jpeg(path, image);
  return extension == ".pam" ? encode_pam(image) : encode_pnm(image);
}

}  // namespace

Image decode_image(const Input& input, Warnings& warnings) {
  switch (input.format) {
    case Format::png: return decode_png(input, warnings);
    case Format::jpeg: return decode_jpeg(input, warnings);
    case Format::pnm: return decode_pnm(input, warnings);
    case Format::radiance:
    case Format::pfm:
    case Format::openexr:
      input.fail(
          "the file is an HDR image, but this workload takes PNG, JPEG or PNM; `crosslane run "
          "equalize FILE -o OUT.png` makes one of it");
    default: input.fail("the file is not a PNG, JPEG or PNM image");
  }
}

Image read_image(const std::string& path, Warnings& warnings) {
  return decode_image(load_input(path), warnings);
}

bool is_image_output(const std::string& path) {
  return std::ranges::count(image_extensions(), extension_of(path)) > 0;
}

void check_image_output(const std::string& path) {
  check_writable(path);
  static_cast<void>(choose_extension(path, image_extensions()));
}

void write_image(const std::string& path, const Image& image, Warnings& warnings) {
  const std::string extension = choose_extension(path, image_extensions());
  if (std::max(image.width, image.height) > INT32_MAX) {
    throw UsageError(fmt::format("cannot write {}: an image's sides must be below 2^31, not {}x{}",
                                 path, image.width, image.height));
  }
  const auto [channels, max_value] = stored_format(extension, image);
  const bool fits = channels == image.channels && max_value == image.max_value;
  Image converted{image.width, image.height, channels, max_value};
  if (!fits) recast(path, image, converted, warnings);
  write_file(path, encode_image(path, extension, fits ? image : converted));
}

}  // namespace crosslane::io
