#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <variant>

#include "workloads/io/input.hpp"
#include "workloads/io/output_file.hpp"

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
  /// Frames by channels, with full scale at 1; `double` for f64 and integers of more than 16 bits.
  std::variant<std::vector<float>, std::vector<double>> samples;
  std::size_t frames = 0;
  std::size_t channels = 0;
  SoundFormat format;
};

[[nodiscard]] Sound decode_sound(const Input& input, Warnings& warnings);

/// Whether the extension of `path` is that of a sound format.
[[nodiscard]] inline bool is_sound_output(const std::string& path) {
  constexpr std::array<std::string_view, 10> known{".wav", ".flac", ".aiff", ".aif",  ".au",
                                                   ".caf", ".w64",  ".ogg",  ".opus", ".mp3"};
  return std::ranges::count(known, extension_of(path)) > 0;
}

/// Throws UsageError unless the format of `path` takes so many channels and frames at that rate.
void check_sound_output(const std::string& path, std::size_t channels, SoundFormat format,
                        std::size_t frames = 0);

using SoundSamples = std::variant<std::span<const float>, std::span<const double>>;

/// Writes frames of `channels` samples, in the encoding of `format` if the container has it. Warns
/// if it has not, and of samples that are clipped.
void write_sound(const std::string& path, SoundSamples samples, std::size_t channels,
                 SoundFormat format, Warnings& warnings);

}  // namespace crosslane::io
