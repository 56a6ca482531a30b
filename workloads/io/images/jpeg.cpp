#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <utility>

// jpeglib.h needs <cstdio> before it, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

#include <crosslane/error.hpp>

#include "workloads/io/images/codecs.hpp"
#include "workloads/io/images/exif.hpp"

namespace crosslane::io {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;

/// libjpeg's state for one file: `Info` is its struct for compressing or for decompressing.
template <class Info>
class JpegSession {
 public:
  /// `context` begins the message of an error.
  explicit JpegSession(std::string context) : context_(std::move(context)) {
    info.err = jpeg_std_error(&errors_);
    info.client_data = this;
    errors_.error_exit = on_error;
    errors_.emit_message = on_message;
  }
  ~JpegSession() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&info)); }
  JpegSession(const JpegSession&) = delete;
  JpegSession& operator=(const JpegSession&) = delete;

  template <class Calls>
  void run(const Calls& calls) {
    if (!completes(jump_, calls)) throw UsageError(context_ + message_.data());
  }

  /// The last thing that libjpeg found odd but could read; empty if there was none.
  [[nodiscard]] std::string_view warning() const { return message_.data(); }

  Info info{};

 private:
  [[noreturn]] static void on_error(j_common_ptr common) {
    auto* const self = static_cast<JpegSession*>(common->client_data);
    common->err->format_message(common, self->message_.data());
    std::longjmp(self->jump_, 1);
  }

  static void on_message(j_common_ptr common, int level) {
    if (level >= 0) return;
    // After these, libjpeg would make up the pixels that it cannot read.
    const int code = common->err->msg_code;
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) {
      on_error(common);
    }
    common->err->format_message(common,
                                static_cast<JpegSession*>(common->client_data)->message_.data());
  }

  std::string context_;
  jpeg_error_mgr errors_{};
  std::jmp_buf jump_{};
  std::array<char, JMSG_LENGTH_MAX> message_{};
};

int find_orientation(const jpeg_decompress_struct& info) {
  for (const auto* marker = info.marker_list; marker != nullptr; marker = marker->next) {
    const int orientation =
        exif_orientation({reinterpret_cast<const char*>(marker->data), marker->data_length});
    if (orientation != 1) return orientation;
  }
  return 1;
}

/// Adobe's programs store the inks inverted.
void cmyk_to_rgb(Image& image, bool inverted) {
  auto& samples = std::get<std::vector<std::uint8_t>>(image.samples);
  const auto paper = [&](std::size_t at) { return inverted ? samples[at] : 255 - samples[at]; };
  for (std::size_t pixel = 0; pixel < image.width * image.height; ++pixel) {
    const int not_black = paper(4 * pixel + 3);
    for (std::size_t channel = 0; channel < 3; ++channel) {
      samples[3 * pixel + channel] =
          static_cast<std::uint8_t>((paper(4 * pixel + channel) * not_black + 127) / 255);
    }
  }
  image.channels = 3;
  samples.resize(image.sample_count());
}

/// Collects what libjpeg writes.
struct JpegSink : jpeg_destination_mgr {
  JpegSink() : jpeg_destination_mgr{} {
    init_destination = [](j_compress_ptr info) { grow(info); };
    empty_output_buffer = grow;
    term_destination = [](j_compress_ptr info) {
      auto& sink = *static_cast<JpegSink*>(info->dest);
      sink.bytes.resize(sink.bytes.size() - sink.free_in_buffer);
    };
  }

  static boolean grow(j_compress_ptr info) {
    auto& sink = *static_cast<JpegSink*>(info->dest);
    const std::size_t used = sink.bytes.size();
    sink.bytes.resize(2 * used + 4096);
    sink.next_output_byte = reinterpret_cast<JOCTET*>(&sink.bytes[used]);
    sink.free_in_buffer = sink.bytes.size() - used;
    return TRUE;
  }

  std::string bytes;
};

}  // namespace

Image decode_jpeg(const Input& input, Warnings& warnings) {
  JpegSession<jpeg_decompress_struct> session(input.path + ": cannot read the JPEG image: ");
  jpeg_decompress_struct& info = session.info;
  session.run([&] {
    jpeg_create_decompress(&info);
    jpeg_mem_src(&info, reinterpret_cast<const unsigned char*>(input.bytes.data()),
                 input.bytes.size());
    jpeg_save_markers(&info, exif_marker, 0xFFFF);
    jpeg_read_header(&info, TRUE);
    jpeg_calc_output_dimensions(&info);
  });
  Image image{info.output_width, info.output_height,
              static_cast<std::size_t>(info.output_components)};
  if (info.out_color_space == JCS_UNKNOWN) input.fail("the JPEG image has an unknown colour space");
  // Huffman coding spends at least one bit on each block.
  if (info.arith_code == FALSE && image.width * image.height / DCTSIZE2 / 8 > input.bytes.size()) {
    fail_too_short(input, image);
  }
  allocate_samples(input.path, image);
  const std::span<std::uint8_t> bytes = bytes_of(image);
  session.run([&] {
    jpeg_start_decompress(&info);
    while (info.output_scanline < info.output_height) {
      JSAMPROW row = &bytes[info.output_scanline * image.width * image.channels];
      jpeg_read_scanlines(&info, &row, 1);
    }
  });
  if (!session.warning().empty()) {
    warnings.push_back(fmt::format("{}: {}", input.path, session.warning()));
  }
  if (info.out_color_space == JCS_CMYK) cmyk_to_rgb(image, info.saw_Adobe_marker != FALSE);
  return turn_upright(std::move(image), find_orientation(info));
}

std::string encode_jpeg(const std::string& path, const Image& image) {
  constexpr int quality = 95;
  JpegSink sink;
  JpegSession<jpeg_compress_struct> session(fmt::format("cannot write {}: ", path));
  jpeg_compress_struct& info = session.info;
  const std::span<const std::uint8_t> bytes = bytes_of(image);
  session.run([&] {
    jpeg_create_compress(&info);
    info.dest = &sink;
    info.image_width = static_cast<JDIMENSION>(image.width);
    info.image_height = static_cast<JDIMENSION>(image.height);
    info.input_components = static_cast<int>(image.channels);
    info.in_color_space = image.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&info);
    jpeg_set_quality(&info, quality, TRUE);
    // Colour at full resolution: halving it would blur what a filter has just computed.
    info.comp_info[0].h_samp_factor = info.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&info, TRUE);
    while (info.next_scanline < info.image_height) {
      auto* row = const_cast<JSAMPROW>(&bytes[info.next_scanline * image.width * image.channels]);
      jpeg_write_scanlines(&info, &row, 1);
    }
    jpeg_finish_compress(&info);
  });
  return std::move(sink.bytes);
}

}  // namespace crosslane::io
