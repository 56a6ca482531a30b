#include <fmt/format.h>
#include <png.h>

#include <array>
#include <bit>
#include <cstdio>
#include <cstring>
#include <new>
#include <string_view>

#include <crosslane/error.hpp>

#include "workloads/io/images/codecs.hpp"

namespace crosslane::io {
namespace {

constexpr bool png_needs_byte_swap = std::endian::native == std::endian::little;

/// libpng's state for reading or writing one file.
class PngSession {
 public:
  enum class Mode { read, write };

  explicit PngSession(Mode mode) : mode_(mode) {
    const auto create = mode == Mode::read ? png_create_read_struct : png_create_write_struct;
    // Warnings concern metadata, which is not used.
    png = create(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {});
    if (png == nullptr) throw std::bad_alloc();
    info = png_create_info_struct(png);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  ~PngSession() {
    if (mode_ == Mode::read) {
      png_destroy_read_struct(&png, &info, nullptr);
    } else {
      png_destroy_write_struct(&png, &info);
    }
  }
  PngSession(const PngSession&) = delete;
  PngSession& operator=(const PngSession&) = delete;

  template <class Calls>
  void run(const std::string& path, const Calls& calls) {
    if (completes(jump_, calls)) return;
    const char* const action = mode_ == Mode::read ? "damaged PNG" : "cannot encode PNG";
    throw UsageError(fmt::format("{}: {}: {}", path, action, message_.data()));
  }

  png_structp png = nullptr;
  png_infop info = nullptr;

 private:
  [[noreturn]] static void on_error(png_structp failed, png_const_charp message) {
    auto* const self = static_cast<PngSession*>(png_get_error_ptr(failed));
    std::snprintf(self->message_.data(), self->message_.size(), "%s", message);
    std::longjmp(self->jump_, 1);
  }

  Mode mode_;
  std::jmp_buf jump_{};
  std::array<char, 200> message_{};
};

void read_png_bytes(png_structp png, png_bytep bytes, std::size_t count) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > rest.size()) png_error(png, "the file ends early");
  std::memcpy(bytes, rest.data(), count);
  rest.remove_prefix(count);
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
    at += chunk_frame_bytes + png_get_uint_32(reinterpret_cast<png_const_bytep>(&file[at]));
  }
  return false;
}

}  // namespace

Image decode_png(const Input& input, Warnings& warnings) {
  PngSession session(PngSession::Mode::read);
  png_structp png = session.png;
  png_infop info = session.info;
  std::string_view rest = input.bytes;
  session.run(input.path, [&] {
    png_set_read_fn(png, &rest, read_png_bytes);
    png_read_info(png, info);
  });
  if (announces_animation(input.bytes)) {
    warnings.push_back(input.path + ": the image is animated; only its still picture is read");
  }
  Image image{png_get_image_width(png, info), png_get_image_height(png, info)};
  constexpr double best_deflate_ratio = 1032;
  if (static_cast<double>(png_get_rowbytes(png, info)) * static_cast<double>(image.height) >
      best_deflate_ratio * static_cast<double>(input.bytes.size())) {
    fail_too_short(input, image);
  }
  int passes = 0;
  session.run(input.path, [&] {
    png_set_expand(png);  // Palettes, depths below 8 and transparent colours.
    if (png_needs_byte_swap) png_set_swap(png);
    passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
  });
  image.channels = png_get_channels(png, info);
  image.max_value = png_get_bit_depth(png, info) == 16 ? 65535 : 255;
  allocate_samples(input.path, image);
  const std::span<std::uint8_t> bytes = bytes_of(image);
  session.run(input.path, [&] {
    for (int pass = 0; pass < passes; ++pass) {
      for (std::size_t at = 0; at < bytes.size(); at += bytes.size() / image.height) {
        png_read_row(png, &bytes[at], nullptr);
      }
    }
  });
  return image;
}

std::string encode_png(const std::string& path, const Image& image) {
  static constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                           PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
  const int colour_type = colour_types.at(image.channels - 1);
  const std::span<const std::uint8_t> bytes = bytes_of(image);
  std::string file;
  PngSession session(PngSession::Mode::write);
  png_structp png = session.png;
  session.run(path, [&] {
    png_set_write_fn(png, &file, write_png_bytes, [](png_structp) {});
    png_set_IHDR(png, session.info, static_cast<png_uint_32>(image.width),
                 static_cast<png_uint_32>(image.height), image.is_16_bit() ? 16 : 8, colour_type,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, session.info);
    if (png_needs_byte_swap) png_set_swap(png);
    for (std::size_t at = 0; at < bytes.size(); at += bytes.size() / image.height) {
      png_write_row(png, &bytes[at]);
    }
    png_write_end(png, nullptr);
  });
  return file;
}

}  // namespace crosslane::io
