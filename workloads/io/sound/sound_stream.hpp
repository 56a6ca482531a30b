#pragma once

#include <sndfile.h>

#include <memory>

#include "workloads/io/sound/sound.hpp"

namespace crosslane::io {

/// A file in memory that libsndfile reads or writes.
class SoundStream {
 public:
  /// With `SFM_READ` it reads `bytes`, which must outlive it, and fills in `info`.
  SoundStream(int mode, SF_INFO& info, std::string_view bytes = {}) : bytes_(bytes) {
    SF_VIRTUAL_IO calls{size, seek, read, write, tell};
    file_.reset(sf_open_virtual(&calls, mode, &info, this));
  }
  SoundStream(const SoundStream&) = delete;
  SoundStream& operator=(const SoundStream&) = delete;

  /// Null if libsndfile refused the file or the format; `sf_strerror` then says why.
  [[nodiscard]] SNDFILE* get() const { return file_.get(); }
  [[nodiscard]] std::string_view unread() const {
    return bytes_.substr(std::min(position_, std::ssize(bytes_)));
  }

  /// Completes the header, and gives the whole file.
  [[nodiscard]] std::string_view close() {
    file_.reset();
    if (out_of_memory_) throw std::bad_alloc();
    return bytes_;
  }

 private:
  static SoundStream& of(void* self) { return *static_cast<SoundStream*>(self); }
  static sf_count_t size(void* self) { return std::ssize(of(self).bytes_); }
  static sf_count_t tell(void* self) { return of(self).position_; }

  static sf_count_t seek(sf_count_t offset, int whence, void* self) {
    const sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tell(self) : size(self);
    if (offset < -base || offset > SF_COUNT_MAX - base) return -1;
    return of(self).position_ = base + offset;
  }

  static sf_count_t read(void* to, sf_count_t count, void* self) {
    count = std::min(count, size(self) - tell(self));
    if (count <= 0) return 0;
    of(self).bytes_.copy(static_cast<char*>(to), count, tell(self));
    of(self).position_ += count;
    return count;
  }

  static sf_count_t write(const void* from, sf_count_t count, void* self) {
    SoundStream& stream = of(self);
    try {
      stream.written_.resize(std::max(size(self), tell(self) + count));
    } catch (const std::bad_alloc&) {  // It must not pass through C.
      stream.out_of_memory_ = true;
      return 0;
    }
    std::copy_n(static_cast<const char*>(from), count, stream.written_.data() + tell(self));
    stream.bytes_ = stream.written_;
    stream.position_ += count;
    return count;
  }

  std::string written_;
  std::string_view bytes_;
  sf_count_t position_ = 0;
  bool out_of_memory_ = false;
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file_{nullptr, sf_close};
};

/// The bits of the integers that an encoding takes; 0 where it takes floats.
inline int integer_bits(int format_code) {
  switch (format_code & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_FLOAT:
    case SF_FORMAT_DOUBLE:
    case SF_FORMAT_VORBIS:
    case SF_FORMAT_OPUS:
    case SF_FORMAT_MPEG_LAYER_I:
    case SF_FORMAT_MPEG_LAYER_II:
    case SF_FORMAT_MPEG_LAYER_III: return 0;
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8: return 8;
    case SF_FORMAT_ALAC_20: return 20;
    case SF_FORMAT_PCM_24:
    case SF_FORMAT_DWVW_24:
    case SF_FORMAT_ALAC_24: return 24;
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_ALAC_32: return 32;
    default: return 16;
  }
}

}  // namespace crosslane::io
