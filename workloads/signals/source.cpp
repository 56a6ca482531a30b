#include "workloads/signals/source.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

namespace crosslane::workloads::signal {
namespace {

constexpr int usual_rate = 44100;

Source generated_source(const Request& request, bool is_complex) {
  const auto frames = static_cast<std::size_t>(parse_count(request.size));
  const auto channels = static_cast<std::size_t>(request.options.integer("channels", 1, 1 << 30));
  if (static_cast<double>(frames) * static_cast<double>(channels) >= 0x1p53) {
    throw UsageError(fmt::format("--size {} is more than any memory holds", request.size));
  }
  Source source{
      {{"--size"}, is_complex}, frames, channels * (is_complex ? 2 : 1), {frames}, request.seed};
  if (channels > 1) source.shape.push_back(channels);
  return source;
}

Source source_of(io::Signal file) {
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
  return {std::move(file), frames, columns, shape};
}

/// Two columns are a valid signal, so no later error would bring up the decimal comma.
void warn_of_split_decimals(const Source& source, io::Warnings& warnings) {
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

}  // namespace

Option channels_option() { return {"channels", "C", "1", "The channels of a generated signal"}; }

Source load_source(const Request& request, bool generate_complex, io::Warnings& warnings) {
  if (!request.files.empty() && request.options.has("channels")) {
    throw UsageError("--channels is for a generated signal; a file has its own");
  }
  Source source = request.files.empty()
                      ? generated_source(request, generate_complex)
                      : source_of(io::read_signal(request.files[0], request.reading, warnings));
  if (source.frames == 0 || source.columns == 0) {
    throw UsageError(source.file.samples.source + ": no data: the signal has no samples");
  }
  warn_of_split_decimals(source, warnings);
  const bool states_a_row = !source.seed && !source.file.is_text && !source.file.sound;
  if (states_a_row && source.shape.size() == 2 && source.frames == 1 && source.shape[1] > 2) {
    warnings.push_back(
        fmt::format("{}: the shape is {}, so each channel has one sample; one signal is a column",
                    source.file.samples.source, io::describe_shape(source.shape)));
  }
  return source;
}

Option rate_option() {
  return {"rate", "HZ", "",
          "Samples a second, for the plot and for sound output (default: a sound's own)"};
}

std::optional<int> rate_of(const Request& request, const Source& source) {
  if (request.options.has("rate")) return request.options.integer("rate", 1, INT32_MAX);
  return source.file.sound ? std::optional(source.file.sound->rate) : std::nullopt;
}

io::SoundFormat sound_format_for(const Source& source, std::optional<int> rate) {
  return {rate.value_or(usual_rate), source.file.sound.value_or(io::SoundFormat{}).code};
}

void check_sound_request(const Request& request, const Source& source, std::size_t channels,
                         io::Warnings& warnings) {
  if (!io::is_sound_output(request.output)) return;
  const std::optional<int> rate = rate_of(request, source);
  io::check_sound_output(request.output, channels, sound_format_for(source, rate), source.frames);
  if (rate) return;
  warnings.push_back(
      fmt::format("{}: the input has no rate, so {} Hz is written; --rate sets another",
                  request.output, usual_rate));
}

std::string describe_size(std::size_t frames, std::size_t channels) {
  return channels == 1 ? std::to_string(frames) : io::describe_shape({frames, channels});
}

}  // namespace crosslane::workloads::signal
