#pragma once

// What fir and fft share: their input, and the channels that they make of it.

#include <fmt/format.h>
#include <crosslane/complex.hpp>
#include <crosslane/error.hpp>

#include "workloads/framework/files.hpp"
#include "workloads/io/arrays/signal.hpp"

namespace crosslane::workloads::signal {

/// The most channels that a plot shows.
inline constexpr std::size_t plotted_channels = 8;

inline Option channels_option() {
  return {"channels", "C", "1", "The channels of a generated signal"};
}

inline Option rate_option() {
  return {"rate", "HZ", "",
          "Samples a second, for the plot and for sound output (default: a sound's own)"};
}

/// A signal as frames of `columns` real numbers each. A complex number fills two columns.
struct Source {
  /// Without values for generated input.
  io::Signal file;
  std::size_t frames = 0;
  std::size_t columns = 0;
  /// The shape that a result of the same kind gets: one extent or two, of whole complex numbers.
  std::vector<std::size_t> shape;
  std::optional<int> rate;

  /// That of a sound input, else floats at the rate or a usual one.
  [[nodiscard]] io::SoundFormat sound_format() const {
    return {rate.value_or(44100), file.sound.value_or(io::SoundFormat{}).code};
  }

  /// Refuses an output in a sound format that cannot take the result, and warns if it lacks a rate.
  void check_sound_output(const Setup& setup, std::size_t channels) const {
    const std::string& path = setup.output_path();
    if (!io::is_sound_output(path)) return;
    io::check_sound_output(path, channels, sound_format(), frames);
    if (rate) return;
    setup.warnings().push_back(
        fmt::format("{}: the input has no rate, so {} Hz is written; --rate sets another", path,
                    sound_format().rate));
  }

  /// Moves the samples into an input with a row for each channel. Generated numbers are uniform in
  /// [-1, 1), and the job is to need so many `copies` of them.
  template <class T, class Sample = T>
  Array<Sample> take(Setup& setup, std::size_t channels, double copies) {
    if (!setup.has_files()) setup.require_memory(copies * frames * channels * sizeof(Sample));
    setup.label({channels == 1 ? std::to_string(frames) : io::describe_shape({frames, channels})});
    const std::vector<T> given = file.samples.take<T>(setup.warnings());
    const Array samples = setup.blank<Sample>("SIGNAL", Extent(frames, channels));
    const Random random(setup.seed(), 0);
    // A complex sample may be seen as its two parts, of which a real signal leaves one 0.
    const std::size_t parts = columns / channels;
    for_each_piece(frames * channels, 1 << 18, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        T* const sample = reinterpret_cast<T*>(&samples(i / channels, i % channels));
        for (std::size_t k = 0; k < parts; ++k) {
          sample[k] =
              given.empty() ? 2 * random.uniform<T>(i * parts + k) - 1 : given[i * parts + k];
        }
      }
    });
    return samples;
  }
};

/// Channels become frames.
template <class T>
std::vector<T> frames_of(Array<T> channels) {
  std::vector<T> frames;
  frames.reserve(channels.size());
  for (std::int64_t j = 0; j < channels.width(); ++j) {
    for (std::int64_t c = 0; c < channels.height(); ++c) frames.push_back(channels(j, c));
  }
  return frames;
}

inline Source generated_source(const Setup& setup, bool is_complex) {
  const std::size_t frames = setup.extent().x;
  const std::size_t channels = setup.integer("channels", 1, 1 << 30);
  if (1.0 * frames * channels >= 0x1p53) setup.refuse_sizes("it is more than any memory holds");
  Source source{{{"--size"}, is_complex}, frames, channels * (is_complex ? 2 : 1), {frames}};
  if (channels > 1) source.shape.push_back(channels);
  return source;
}

/// A single row of text without a header is one column.
inline Source read_source(Setup& setup) {
  if (setup.has("channels")) {
    throw UsageError("--channels is for a generated signal; a file has its own");
  }
  io::Signal file = io::read_signal(setup.file("SIGNAL"), reading_of(setup), setup.warnings());
  const io::Array& samples = file.samples;
  std::vector<std::size_t> shape = samples.shape;
  if (file.is_complex) shape.pop_back();
  if (shape.size() > 2) {
    throw UsageError(fmt::format("{}: a signal has rows and columns, but the array's shape is {}",
                                 samples.source, io::describe_shape(shape)));
  }
  std::size_t frames = samples.rows();
  std::size_t columns = samples.columns();
  if (shape.size() == 2 && frames == 1 && samples.column_names.empty() && file.is_text) {
    frames = shape[1];
    columns = file.is_complex ? 2 : 1;
  }
  if (file.is_text && columns == 1) shape = {frames};
  if (!file.is_text && !file.sound && shape.size() == 2 && frames == 1 && shape[1] > 2) {
    setup.warnings().push_back(
        fmt::format("{}: the shape is {}, so each channel has one sample; one signal is a column",
                    samples.source, io::describe_shape(shape)));
  }
  return {std::move(file), frames, columns, shape};
}

/// Two columns are a valid signal, so no later error would bring up the decimal comma.
inline void warn_of_split_decimals(const Source& source, Warnings& warnings) {
  const io::Array& samples = source.file.samples;
  if (samples.shape_hint.empty() || !samples.column_names.empty() || source.columns != 2) return;
  const auto has_fractions = [](const auto& values) {
    for (std::size_t i = 1; i < values.size(); i += 2) {
      if (values[i] != 0) return true;
    }
    return false;
  };
  if (!std::visit(has_fractions, samples.values)) return;
  warnings.push_back(samples.source + ": read as two columns of whole numbers" +
                     samples.shape_hint);
}

/// Reads the file, or describes generated input, which is real or complex.
inline Source load_source(Setup& setup, bool generate_complex) {
  Source source =
      setup.has_files() ? read_source(setup) : generated_source(setup, generate_complex);
  if (source.frames == 0 || source.columns == 0) {
    throw UsageError(source.file.samples.source + ": no data: the signal has no samples");
  }
  warn_of_split_decimals(source, setup.warnings());
  if (source.file.sound) source.rate = source.file.sound->rate;
  if (setup.has("rate")) source.rate = setup.integer("rate", 1, INT32_MAX);
  return source;
}

}  // namespace crosslane::workloads::signal
