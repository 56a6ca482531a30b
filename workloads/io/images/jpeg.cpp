#include <array>
#include <cstdio>

// jpeglib.h needs <cstdio> before it, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

#include "workloads/io/images/codecs.hpp"

namespace crosslane::io {
namespace {

/// libjpeg's state for one file: `Info` is its struct for compressing or for decompressing. Its
/// errors are thrown, after `context`.
template <class Info>
struct JpegSession : jpeg_error_mgr {
  explicit JpegSession(std::string start) : context(std::move(start)) {
    info.err = jpeg_std_error(this);
    error_exit = [](j_common_ptr common) {
      throw UsageError(static_cast<JpegSession*>(common->err)->context + message_of(common));
    };
    emit_message = [](j_common_ptr common, int level) {
      if (level >= 0) return;
      // After these, libjpeg would make up the pixels that it cannot read.
      const int code = common->err->msg_code;
      if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) {
        common->err->error_exit(common);
      }
      static_cast<JpegSession*>(common->err)->warning = message_of(common);
    };
  }
  ~JpegSession() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&info)); }
  JpegSession(const JpegSession&) = delete;
  JpegSession& operator=(const JpegSession&) = delete;

  static std::string message_of(j_common_ptr common) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    common->err->format_message(common, message.data());
    return message.data();
  }

  Info info{};
  std::string context;
  /// The last thing that libjpeg found odd but could read.
  std::string warning;
};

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

/// Collects what libjpeg writes. Its own `jpeg_mem_dest` loses the buffer on an error.
struct JpegSink : jpeg_destination_mgr {
  JpegSink()
      : jpeg_destination_mgr{nullptr, 0, [](j_compress_ptr info) { grow(info); }, grow,
                             [](j_compress_ptr) {}} {}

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

int exif_orientation(std::string_view segment) {
  constexpr std::string_view signature("Exif\0\0", 6);
  if (!segment.starts_with(signature)) return 1;
  const std::string_view tiff = segment.substr(signature.size());
  // Zero beyond the end, so that damaged metadata costs only the orientation.
  const auto integer = [&](std::size_t at, std::size_t length) {
    return unsigned_at(tiff, at, length, tiff.starts_with("MM"));
  };
  constexpr std::size_t orientation_tag = 0x0112;
  constexpr std::size_t entry_bytes = 12;
  constexpr std::size_t long_type = 4;
  const std::size_t directory = integer(4, 4);
  for (std::size_t i = 0; i < integer(directory, 2); ++i) {
    const std::size_t entry = directory + 2 + i * entry_bytes;
    if (integer(entry, 2) != orientation_tag) continue;
    const std::size_t value = integer(entry + 8, integer(entry + 2, 2) == long_type ? 4 : 2);
    return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
  }
  return 1;
}

Image decode_jpeg(const Input& input, Warnings& warnings) {
  JpegSession<jpeg_decompress_struct> session(input.path + ": cannot read the JPEG image: ");
  jpeg_decompress_struct& info = session.info;
  jpeg_create_decompress(&info);
  jpeg_mem_src(&info, reinterpret_cast<const JOCTET*>(input.bytes.data()), input.bytes.size());
  jpeg_save_markers(&info, JPEG_APP0 + 1, 0xFFFF);
  jpeg_read_header(&info, TRUE);
  jpeg_calc_output_dimensions(&info);
  Image image{info.output_width, info.output_height,
              static_cast<std::size_t>(info.output_components)};
  if (info.out_color_space == JCS_UNKNOWN) input.fail("the JPEG image has an unknown colour space");
  // Huffman coding spends at least one bit on each block.
  if (info.arith_code == FALSE && image.width * image.height / DCTSIZE2 / 8 > input.bytes.size()) {
    fail_too_short(input, image.width, image.height);
  }
  allocate_samples(input.path, image);
  auto& samples = std::get<std::vector<std::uint8_t>>(image.samples);
  jpeg_start_decompress(&info);
  while (info.output_scanline < info.output_height) {
    JSAMPROW row = &samples[info.output_scanline * image.width * image.channels];
    jpeg_read_scanlines(&info, &row, 1);
  }
  if (!session.warning.empty()) warnings.push_back(input.path + ": " + session.warning);
  if (info.out_color_space == JCS_CMYK) cmyk_to_rgb(image, info.saw_Adobe_marker != FALSE);
  int orientation = 1;
  for (const auto* mark = info.marker_list; mark != nullptr && orientation == 1;
       mark = mark->next) {
    orientation = exif_orientation({reinterpret_cast<const char*>(mark->data), mark->data_length});
  }
  turn_upright(image, samples, orientation);
  return image;
}

std::string encode_jpeg(const std::string& path, const Image& image) {
  constexpr int quality = 95;
  JpegSink sink;
  JpegSession<jpeg_compress_struct> session("cannot write " + path + ": ");
  jpeg_compress_struct& info = session.info;
  const std::span<const std::uint8_t> bytes = bytes_of(image);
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
  sink.bytes.resize(sink.bytes.size() - sink.free_in_buffer);
  return std::move(sink.bytes);
}

}  // namespace crosslane::io
