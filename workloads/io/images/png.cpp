#include <png.h>

#include <array>
#include <bit>

#include "workloads/io/images/codecs.hpp"

namespace crosslane::io {
namespace {

/// libpng's state for reading or writing one file. Its errors are thrown, after `context`.
struct PngSession {
  PngSession(bool is_reader, std::string start) : reads(is_reader), context(std::move(start)) {
    const auto on_error = [](png_structp failed, png_const_charp message) {
      throw UsageError(*static_cast<std::string*>(png_get_error_ptr(failed)) + message);
    };
    // Warnings concern metadata, which is not used.
    png = (reads ? png_create_read_struct : png_create_write_struct)(
        PNG_LIBPNG_VER_STRING, &context, on_error, [](png_structp, png_const_charp) {});
    info = png_create_info_struct(png);
    if (info == nullptr) throw std::bad_alloc();
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  ~PngSession() {
    reads ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info);
  }
  PngSession(const PngSession&) = delete;
  PngSession& operator=(const PngSession&) = delete;

  bool reads;
  std::string context;
  png_structp png = nullptr;
  png_infop info = nullptr;
};

void read_png_bytes(png_structp png, png_bytep bytes, std::size_t count) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > rest.size()) png_error(png, "the file ends early");
  rest.remove_prefix(rest.copy(reinterpret_cast<char*>(bytes), count));
}

void write_png_bytes(png_structp png, png_bytep bytes, std::size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(bytes), count);
}

/// Only some builds of libpng know that chunk.
bool announces_animation(std::string_view file) {
  constexpr std::size_t signature_bytes = 8;
  constexpr std::size_t chunk_frame_bytes = 12;
  for (std::size_t at = signature_bytes; at + chunk_frame_bytes <= file.size();) {
    if (file.substr(at + 4, 4) == "acTL") return true;
    at += chunk_frame_bytes + unsigned_at(file, at, 4, true);
  }
  return false;
}

}  // namespace

Image decode_png(const Input& input, Warnings& warnings) {
  const PngSession session(true, input.path + ": damaged PNG: ");
  png_structp png = session.png;
  png_infop info = session.info;
  std::string_view rest = input.bytes;
  png_set_read_fn(png, &rest, read_png_bytes);
  png_read_info(png, info);
  if (announces_animation(input.bytes)) {
    warnings.push_back(input.path + ": the image is animated; only its still picture is read");
  }
  Image image{png_get_image_width(png, info), png_get_image_height(png, info)};
  constexpr double best_deflate_ratio = 1032;
  if (1.0 * png_get_rowbytes(png, info) * image.height > best_deflate_ratio * input.bytes.size()) {
    fail_too_short(input, image.width, image.height);
  }
  png_set_expand(png);  // Palettes, depths below 8 and transparent colours.
  if (std::endian::native == std::endian::little) png_set_swap(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  image.channels = png_get_channels(png, info);
  image.max_value = png_get_bit_depth(png, info) == 16 ? 65535 : 255;
  allocate_samples(input.path, image);
  const std::span<std::uint8_t> bytes = bytes_of(image);
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t at = 0; at < bytes.size(); at += bytes.size() / image.height) {
      png_read_row(png, &bytes[at], nullptr);
    }
  }
  return image;
}

std::string encode_png(const std::string& path, const Image& image) {
  static constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                           PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
  const int colour_type = colour_types.at(image.channels - 1);
  const std::span<const std::uint8_t> bytes = bytes_of(image);
  std::string file;
  const PngSession session(false, path + ": cannot encode PNG: ");
  png_structp png = session.png;
  png_set_write_fn(png, &file, write_png_bytes, [](png_structp) {});
  png_set_IHDR(png, session.info, static_cast<png_uint_32>(image.width),
               static_cast<png_uint_32>(image.height), image.is_16_bit() ? 16 : 8, colour_type,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, session.info);
  if (std::endian::native == std::endian::little) png_set_swap(png);
  for (std::size_t at = 0; at < bytes.size(); at += bytes.size() / image.height) {
    png_write_row(png, &bytes[at]);
  }
  png_write_end(png, nullptr);
  return file;
}

}  // namespace crosslane::io
