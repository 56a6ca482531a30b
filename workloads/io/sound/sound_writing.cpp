#include <fmt/format.h>

#include <cmath>

#include "workloads/io/sound/sound_stream.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {
namespace {

/// The container for an extension, with the encoding that it gets unless it has the input's.
int default_sound_code(const std::string& extension) {
  if (extension == ".flac") return SF_FORMAT_FLAC | SF_FORMAT_PCM_24;
  if (extension == ".ogg") return SF_FORMAT_OGG | SF_FORMAT_VORBIS;
  if (extension == ".opus") return SF_FORMAT_OGG | SF_FORMAT_OPUS;
  if (extension == ".mp3") return SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III;
  if (extension == ".aiff" || extension == ".aif") return SF_FORMAT_AIFF | SF_FORMAT_FLOAT;
  if (extension == ".au") return SF_FORMAT_AU | SF_FORMAT_FLOAT;
  if (extension == ".caf") return SF_FORMAT_CAF | SF_FORMAT_FLOAT;
  return (extension == ".w64" ? SF_FORMAT_W64 : SF_FORMAT_WAV) | SF_FORMAT_FLOAT;
}

std::string encoding_name(int code) {
  SF_FORMAT_INFO info{.format = code & SF_FORMAT_SUBMASK};
  const int error = sf_command(nullptr, SFC_GET_FORMAT_INFO, &info, sizeof info);
  return error == 0 ? info.name : "the input's encoding";
}

bool is_float_encoding(int code) {
  const int encoding = code & SF_FORMAT_SUBMASK;
  return encoding == SF_FORMAT_FLOAT || encoding == SF_FORMAT_DOUBLE;
}

/// At most; codecs that compress take less.
std::size_t bytes_of_samples(int code, std::size_t samples) {
  switch (code & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_ULAW:
    case SF_FORMAT_ALAW: return samples;
    case SF_FORMAT_FLOAT: return samples * sizeof(float);
    case SF_FORMAT_DOUBLE: return samples * sizeof(double);
    default: return samples * ((integer_bits(code) + 7) / 8);
  }
}

SF_INFO choose_sound_format(const std::string& path, std::size_t channels, SoundFormat source,
                            std::size_t samples) {
  const int fallback = default_sound_code(extension_of(path));
  int container = fallback & SF_FORMAT_TYPEMASK;
  if (container == SF_FORMAT_WAV && (source.code & SF_FORMAT_TYPEMASK) == SF_FORMAT_WAVEX) {
    container = SF_FORMAT_WAVEX;
  }
  const int encoding = source.code & SF_FORMAT_SUBMASK;
  const int bits = integer_bits(encoding);
  std::vector<int> encodings;
  if (encoding != 0 && (bits > 0 || is_float_encoding(encoding))) encodings.push_back(encoding);
  if (bits == 8) encodings.insert(encodings.end(), {SF_FORMAT_PCM_S8, SF_FORMAT_PCM_U8});
  encodings.push_back(fallback & SF_FORMAT_SUBMASK);

  SF_INFO info{.samplerate = source.rate,
               .channels = static_cast<int>(std::min<std::size_t>(channels, INT32_MAX))};
  const bool is_wav = container == SF_FORMAT_WAV || container == SF_FORMAT_WAVEX;
  for (const int candidate : encodings) {
    // WAV and AIFF count their bytes in 32 bits, which libsndfile lets wrap. AU leaves a long
    // length open, and the others have 64 bits or no count.
    const std::size_t bytes = bytes_of_samples(candidate, samples);
    const bool is_long = bytes > 0xFFFF0000;
    info.format = (is_wav && is_long ? SF_FORMAT_RF64 : container) | candidate;
    SF_INFO tried = info;
    if (sf_format_check(&tried) == 0 || SoundStream(SFM_WRITE, tried).get() == nullptr) continue;
    if (container != SF_FORMAT_AIFF || !is_long) return info;
    throw UsageError(fmt::format(
        "cannot write {}: AIFF holds less than 4 GiB, and the sound takes {:.4g} GiB; write .wav, "
        ".w64 or .caf",
        path, bytes / 0x1p30));
  }
  throw UsageError(fmt::format("cannot write {}: the format does not take {} at {} Hz", path,
                               count_of(channels, "channel"), source.rate));
}

/// Brings samples into the range of an encoding, and counts those that change by more than
/// rounding.
struct Clipper {
  /// For integers the result is a whole number of 32 bits, as libsndfile takes them.
  double operator()(double sample) {
    if (std::isnan(sample)) {
      ++not_numbers;
      return 0;
    }
    peak = std::max(peak, std::abs(sample));
    const double level = bits == 0 ? sample : std::rint(sample * full_scale);
    clipped += std::abs(level) > full_scale ? 1 : 0;
    if (bits == 0) return std::clamp(level, -1.0, 1.0);
    return std::clamp(level, -full_scale, full_scale - 1) * (0x1p31 / full_scale);
  }

  int bits;
  double full_scale = bits == 0 ? 1 : std::ldexp(1.0, bits - 1);
  std::size_t clipped = 0;
  std::size_t not_numbers = 0;
  double peak = 0;
};

bool write_block(SNDFILE* file, int code, std::vector<double> block, Clipper& clip) {
  const auto count = std::ssize(block);
  if (!is_float_encoding(code)) std::ranges::transform(block, block.begin(), std::ref(clip));
  if (clip.bits == 0) return sf_write_double(file, block.data(), count) == count;
  return sf_write_int(file, std::vector<int>(block.begin(), block.end()).data(), count) == count;
}

}  // namespace

void check_sound_output(const std::string& path, std::size_t channels, SoundFormat format,
                        std::size_t frames) {
  static_cast<void>(choose_sound_format(path, channels, format, frames * channels));
}

void write_sound(const std::string& path, SoundSamples samples, std::size_t channels,
                 SoundFormat format, Warnings& warnings) {
  const std::size_t count = std::visit([](auto all) { return all.size(); }, samples);
  SF_INFO info = choose_sound_format(path, channels, format, count);
  SoundStream stream(SFM_WRITE, info);
  // That chunk holds the time of writing, and equal sounds are to give equal files.
  sf_command(stream.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
  Clipper clip{integer_bits(info.format)};
  const std::size_t block = (1 + 4096 / channels) * channels;
  if (count == 0) sf_command(stream.get(), SFC_UPDATE_HEADER_NOW, nullptr, 0);
  for (std::size_t first = 0; first < count; first += block) {
    const auto part_of = [&](auto all) {
      return std::vector<double>(&all[first], all.data() + std::min(first + block, count));
    };
    if (!write_block(stream.get(), info.format, std::visit(part_of, samples), clip)) {
      throw UsageError(fmt::format("cannot write {}: {}", path, sf_strerror(stream.get())));
    }
  }
  write_file(path, stream.close());

  const bool same_encoding = ((info.format ^ format.code) & SF_FORMAT_SUBMASK) == 0 ||
                             (clip.bits == 8 && integer_bits(format.code) == 8);
  if (format.code != 0 && !same_encoding) {
    warnings.push_back(fmt::format("{}: the samples are written as {}, not as {}", path,
                                   encoding_name(info.format), encoding_name(format.code)));
  }
  if (clip.clipped > 0) {
    warnings.push_back(fmt::format("{}: {} clipped; the peak is {:.4g} times full scale", path,
                                   count_of(clip.clipped, "sample"), clip.peak));
  }
  if (clip.not_numbers > 0) {
    warnings.push_back(
        fmt::format("{}: NaN is written as 0 in {}", path, count_of(clip.not_numbers, "sample")));
  }
}

}  // namespace crosslane::io
