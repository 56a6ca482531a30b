#pragma once

// What fir and fft share: their input, and the channels that they make of it.

#include <crosslane/compare/random.hpp>
#include "workloads/framework/host_array.hpp"
#include "workloads/framework/problem.hpp"
#include "workloads/io/arrays/signal.hpp"

namespace crosslane::workloads::signal {

/// A signal as frames of `columns` real numbers each. A complex number fills two columns.
struct Source {
  /// Without values for generated input.
  io::Signal file;
  std::size_t frames = 0;
  std::size_t columns = 0;
  /// The shape that a result of the same kind gets: one extent or two, of whole complex numbers.
  std::vector<std::size_t> shape;
  /// The seed of generated input.
  std::optional<std::uint64_t> seed;

  /// The frames, one after the other. Generated ones are uniform in [-1, 1).
  template <class T>
  [[nodiscard]] HostArray<T> take(io::Warnings& warnings) {
    if (!seed) return HostArray<T>(file.samples.take<T>(warnings));
    HostArray<T> samples(frames * columns);
    Random(*seed, 0).fill<T>(samples, -1, 1);
    return samples;
  }
};

/// The option that counts the channels of generated input.
[[nodiscard]] Option channels_option();

/// Reads the request's file, or describes generated input, which is real or complex. A single row
/// of text without a header is one column. Throws `UsageError`, for a signal without samples too.
[[nodiscard]] Source load_source(const Request& request, bool generate_complex,
                                 io::Warnings& warnings);

/// The format of a sound output: that of a sound input, else floats at `rate` or a usual one.
[[nodiscard]] io::SoundFormat sound_format_for(const Source& source, std::optional<int> rate);

/// The option that gives numbers a rate, and its value; for sound the default is the file's.
[[nodiscard]] Option rate_option();
[[nodiscard]] std::optional<int> rate_of(const Request& request, const Source& source);

/// Refuses an output in a sound format that cannot take the result, and warns if it lacks a rate.
void check_sound_request(const Request& request, const Source& source, std::size_t channels,
                         io::Warnings& warnings);

/// "1000", or "1000x2" for several channels.
[[nodiscard]] std::string describe_size(std::size_t frames, std::size_t channels);

/// The most channels that a plot shows.
inline constexpr std::size_t plotted_channels = 8;

/// Frames become channels, and channels frames.
template <class T>
[[nodiscard]] std::vector<T> transposed(std::span<const T> values, std::size_t columns) {
  const std::size_t rows = values.size() / columns;
  std::vector<T> result(values.size());
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t c = 0; c < columns; ++c) result[c * rows + row] = values[row * columns + c];
  }
  return result;
}

}  // namespace crosslane::workloads::signal
