#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "workloads/io/arrays/array.hpp"
#include "workloads/io/input.hpp"

// Sound files, through libsndfile. In a build without it, reading and writing throw a UsageError
// that says so.
namespace crosslane::io {

struct SoundFormat {
  /// Frames a second.
  int rate = 0;
  /// libsndfile's number for the container and the encoding of samples; 0 where there is none yet.
  int code = 0;
};

struct Sound {
  /// Frames by channels, with full scale at 1. One channel is a vector.
  Array samples;
  SoundFormat format;
};

[[nodiscard]] bool starts_like_sound(std::string_view bytes);

/// Samples are `float`, but for integers of more than 16 bits and for f64.
[[nodiscard]] Sound decode_sound(const Input& input, Warnings& warnings);

/// Whether the extension of `path` is that of a sound format.
[[nodiscard]] bool is_sound_output(const std::string& path);

/// Throws UsageError unless the format of `path` takes so many channels and frames at that rate.
void check_sound_output(const std::string& path, std::size_t channels, SoundFormat format,
                        std::size_t frames = 0);

/// Writes frames of `channels` samples, in the encoding of `format` if the container has it. Warns
/// if it has not, and of samples that are clipped.
template <class T>
void write_sound(const std::string& path, std::span<const T> samples, std::size_t channels,
                 SoundFormat format, Warnings& warnings);

}  // namespace crosslane::io
