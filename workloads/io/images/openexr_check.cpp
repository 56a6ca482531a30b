#include "workloads/io/images/openexr_check.hpp"

#include <fmt/format.h>
#include <openexr.h>

#include "workloads/io/images/codecs.hpp"

namespace crosslane::io {
namespace {

/// More than any data shrinks by.
double best_ratio(exr_compression_t method) {
  if (method == EXR_COMPRESSION_NONE) return 1;
  // These run deflate, which reaches 1,032, over data that is already packed.
  return method == EXR_COMPRESSION_DWAA || method == EXR_COMPRESSION_DWAB ? 1 << 18 : 1 << 11;
}

/// The C++ reader allocates whatever size an attribute claims, and the C reader may stop before it.
void check_attribute_sizes(const Input& input, int parts) {
  const std::string_view bytes = input.bytes;
  std::size_t at = 8;
  const auto skip = [&](std::size_t count) {
    if (count > bytes.size() - at) fail_as_damaged(input, "an attribute is longer than the file");
    at += count;
  };
  for (int part = 0; part < parts; ++part, skip(1)) {
    // An attribute has a name, a type and a size.
    while (at < bytes.size() && bytes[at] != 0) {
      for (int name = 0; name < 2; ++name)
        skip(std::min(bytes.find('\0', at), bytes.size()) - at + 1);
      skip(4 + unsigned_at(bytes, at, 4, false));
    }
  }
}

class ExrInspector {
 public:
  explicit ExrInspector(const Input& input) : input_(input) {}
  ExrInspector(const ExrInspector&) = delete;
  ExrInspector& operator=(const ExrInspector&) = delete;
  ~ExrInspector() {
    if (decoder_.context != nullptr) exr_decoding_destroy(context_, &decoder_);
    exr_finish(&context_);
  }

  void inspect(Warnings& warnings) {
    open();
    int parts = 0;
    require(exr_get_count(context_, &parts));
    check_attribute_sizes(input_, parts);
    if (parts > 1) {
      warnings.push_back(fmt::format("{}: only the first of {} parts is read", input_.path, parts));
    }
    require(exr_get_storage(context_, 0, &storage_));
    if (storage_ != EXR_STORAGE_SCANLINE && storage_ != EXR_STORAGE_TILED) {
      input_.fail("the OpenEXR image is deep, with many samples to a pixel; flatten it first");
    }
    require(exr_get_data_window(context_, 0, &window_));
    require(exr_get_compression(context_, 0, &method_));
    check_size();
    // With these methods the C++ reader takes too little data in silence. Subsampled channels, of
    // which the C reader may miscount the rows, are left to it all the same.
    if (method_ <= EXR_COMPRESSION_ZIP && !is_subsampled_) unpack_last_chunk();
  }

 private:
  void open() {
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = this;
    setup.size_fn = [](exr_const_context_t /*context*/, void* self) -> std::int64_t {
      return std::ssize(static_cast<ExrInspector*>(self)->input_.bytes);
    };
    setup.read_fn = [](exr_const_context_t /*context*/, void* self, void* to, std::uint64_t count,
                       std::uint64_t offset, exr_stream_error_func_ptr_t /*fail*/) -> std::int64_t {
      const std::string& bytes = static_cast<ExrInspector*>(self)->input_.bytes;
      return offset < bytes.size() ? bytes.copy(static_cast<char*>(to), count, offset) : 0;
    };
    setup.error_handler_fn = [](exr_const_context_t /*context*/, exr_result_t /*code*/,
                                const char* message) {
      if (complaint.empty()) complaint = message;
    };
    complaint.clear();
    require(exr_start_read(&context_, "image", &setup));
  }

  void require(exr_result_t result) const {
    if (result == EXR_ERR_SUCCESS) return complaint.clear();
    fail_as_damaged(input_, complaint.empty() ? exr_get_default_error_message(result) : complaint);
  }

  void check_size() {
    const std::size_t width = std::int64_t{window_.max.x} - window_.min.x + 1;
    const std::size_t height = std::int64_t{window_.max.y} - window_.min.y + 1;
    const exr_attr_chlist_t* channels = nullptr;
    require(exr_get_channels(context_, 0, &channels));
    double bytes = 0;
    for (const auto& channel : std::span(channels->entries, channels->num_channels)) {
      is_subsampled_ = is_subsampled_ || channel.x_sampling > 1 || channel.y_sampling > 1;
      bytes += 1.0 * width / channel.x_sampling * height / channel.y_sampling *
               (channel.pixel_type == EXR_PIXEL_HALF ? 2 : 4);
    }
    std::int32_t chunks = 0;
    require(exr_get_chunk_count(context_, 0, &chunks));
    // A chunk has an offset in the table, a place and a length.
    const double least_bytes = 16.0 * chunks + bytes / best_ratio(method_);
    if (chunks < 1 || least_bytes > input_.bytes.size()) fail_too_short(input_, width, height);
    require_room(input_.path, width, height, bytes / width / height);
  }

  void unpack_last_chunk() {
    exr_chunk_info_t chunk{};
    if (storage_ == EXR_STORAGE_SCANLINE) {
      require(exr_read_scanline_chunk_info(context_, 0, window_.max.y, &chunk));
    } else {
      std::int32_t width = 1;
      std::int32_t height = 1;
      require(exr_get_tile_sizes(context_, 0, 0, 0, &width, &height));
      require(exr_read_tile_chunk_info(context_, 0, (window_.max.x - window_.min.x) / width,
                                       (window_.max.y - window_.min.y) / height, 0, 0, &chunk));
    }
    if (chunk.packed_size == chunk.unpacked_size) return;
    if (method_ == EXR_COMPRESSION_NONE)
      fail_as_damaged(input_, "its rows are shorter than it says");
    require(exr_decoding_initialize(context_, 0, &chunk, &decoder_));
    require(exr_decoding_choose_default_routines(context_, 0, &decoder_));
    decoder_.unpack_and_convert_fn = nullptr;
    require(exr_decoding_run(context_, 0, &decoder_));
  }

  /// The first since the last success. A handler gets no user data.
  static inline thread_local std::string complaint;

  const Input& input_;
  exr_context_t context_ = nullptr;
  exr_decode_pipeline_t decoder_{};
  exr_storage_t storage_{};
  exr_compression_t method_{};
  exr_attr_box2i_t window_{};
  bool is_subsampled_ = false;
};

}  // namespace

void check_openexr_header(const Input& input, Warnings& warnings) {
  ExrInspector(input).inspect(warnings);
}

void fail_as_damaged(const Input& input, std::string_view complaint) {
  // The library's words may quote the file's.
  std::string cause(complaint.substr(0, 300));
  std::ranges::replace_if(cause, [](char c) { return c < ' ' || c > '~'; }, '?');
  input.fail("the OpenEXR image is damaged: " + cause);
}

}  // namespace crosslane::io
