// Runs a pipeline over a sound file of any length, a chunk at a time.

#include <sndfile.h>
#include <strings.h>
#include <unistd.h>

#include <charconv>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <memory>

#include <crosslane/error.hpp>

#include "effects.hpp"

namespace xl = crosslane;
namespace pl = crosslane::pipelines;
namespace fs = std::filesystem;

namespace {

constexpr const char* usage = R"(usage: sound_effect IN.wav OUT.wav EFFECT
  average                  the mean of each 10 samples
  equalizer DB DB DB DB    gains below 300 Hz, to 1,200 Hz, to 4,800 Hz and above
  echo SECONDS DECAY       such as: echo 0.25 0.5
The output has the format and the length of the input.)";

using SoundFile = std::unique_ptr<SNDFILE, int (*)(SNDFILE*)>;

[[noreturn]] void fail(const std::string& what, const std::string& why) {
  throw xl::UsageError(what + ": " + why);
}

double number(const std::string& text, double least, double most, const std::string& meaning) {
  const char* const end = text.data() + text.size();
  double value = NAN;
  const auto parsed = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  if (parsed.ptr == end && value >= least && value <= most) return value;
  fail(text, meaning);
}

struct Choice {
  effects::Effect effect;
  /// The frames of silence that it needs after the sound.
  int reach = 0;
};

Choice choose(const std::vector<std::string>& words, int rate, int channels) {
  if (words[0] == "average" && words.size() == 1) return {effects::moving_average(channels)};
  if (words[0] == "equalizer" && words.size() == 5) {
    std::array<double, 4> decibels{};
    for (std::size_t i = 0; i < decibels.size(); ++i) {
      decibels[i] = number(words[i + 1], -200, 200, "a gain is a number of dB from -200 to 200");
    }
    return {effects::equalizer(decibels, rate, channels), effects::equalizer_reach(rate)};
  }
  if (words[0] == "echo" && words.size() == 3) {
    const double seconds = number(words[1], 0, 60, "the delay is a number of seconds from 0 to 60");
    const double decay = number(words[2], -1, 1, "the decay is a number from -1 to 1");
    return {effects::echo(std::llround(seconds * rate) * channels, static_cast<float>(decay))};
  }
  throw xl::UsageError(usage);
}

/// libsndfile takes a file that was cut short for a shorter sound, and says so only in its log.
void warn_if_short(SNDFILE* file, const std::string& path) {
  std::array<char, 4096> log{};
  sf_command(file, SFC_GET_LOG_INFO, log.data(), log.size() - 1);
  const std::string_view text = log.data();
  const std::string_view rest = text.substr(std::min(text.find("\ndata : "), text.size()));
  if (rest.find("should be") < rest.find('\n', 1)) {
    std::cerr << path << ": warning: the header promises more sound than the file holds\n";
  }
}

/// Takes the place of `path` only once it is whole, so `path` may be the input too.
class SoundOutput {
 public:
  SoundOutput(const std::string& path, SF_INFO info)
      : path_(fs::weakly_canonical(path)), part_(path_ + "." + std::to_string(getpid()) + ".part") {
    if (fs::exists(path_) && !fs::is_regular_file(path_)) fail(path, "it is not a plain file");
    file_.reset(sf_open(part_.c_str(), SFM_WRITE, &info));
    if (!file_) fail(path, sf_strerror(nullptr));
    sf_command(file_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    const int type = info.format & SF_FORMAT_TYPEMASK;
    counts_in_32_bits_ = type == SF_FORMAT_WAV || type == SF_FORMAT_WAVEX || type == SF_FORMAT_AIFF;
    const int encoding = info.format & SF_FORMAT_SUBMASK;
    clips_ = encoding != SF_FORMAT_FLOAT && encoding != SF_FORMAT_DOUBLE;
    if (encoding == SF_FORMAT_PCM_U8 || encoding == SF_FORMAT_PCM_S8) steps_ = 0x1p7F;
    if (encoding == SF_FORMAT_PCM_16) steps_ = 0x1p15F;
    if (encoding == SF_FORMAT_PCM_24) steps_ = 0x1p23F;
    sf_command(file_.get(), SFC_SET_CLIPPING, nullptr, clips_ ? SF_TRUE : SF_FALSE);
  }
  SoundOutput(const SoundOutput&) = delete;
  SoundOutput& operator=(const SoundOutput&) = delete;
  ~SoundOutput() { unlink(part_.c_str()); }

  void write(std::span<const float> samples) {
    levels_.assign(samples.begin(), samples.end());
    for (float& level : levels_) {
      // libsndfile rounds down when it clips.
      if (steps_ > 0) level = std::rint(level * steps_) / steps_;
      if (!clips_ || std::abs(level) <= 1) continue;
      level = std::copysign(1.0F, level);
      ++clipped_;
    }
    if (sf_write_float(file_.get(), levels_.data(), std::ssize(levels_)) != std::ssize(levels_)) {
      fail(path_, sf_strerror(file_.get()));
    }
  }

  void commit() {
    if (const int error = sf_close(file_.release())) fail(path_, sf_error_number(error));
    if (counts_in_32_bits_ && fs::file_size(part_) > UINT32_MAX) {
      fail(path_, "WAV and AIFF hold less than 4 GiB; convert the input to Wave64");
    }
    fs::rename(part_, path_);
    if (clipped_ > 0) std::cerr << path_ << ": warning: clipped samples: " << clipped_ << '\n';
  }

 private:
  std::string path_, part_;
  SoundFile file_{nullptr, sf_close};
  bool counts_in_32_bits_ = false;
  bool clips_ = false;
  /// From zero to full scale.
  float steps_ = 0;
  std::int64_t clipped_ = 0;
  std::vector<float> levels_;
};

void process(const std::string& from, const std::string& to,
             const std::vector<std::string>& words) {
  SF_INFO info{};
  const SoundFile input(sf_open(from.c_str(), SFM_READ, &info), sf_close);
  if (!input) fail(from, sf_strerror(nullptr));
  warn_if_short(input.get(), from);
  if (strcasecmp(fs::path(from).extension().c_str(), fs::path(to).extension().c_str()) != 0 &&
      fs::path(from).has_extension()) {
    fail(to, "the output gets the input's format, so give it the same extension");
  }
  const Choice choice = choose(words, info.samplerate, info.channels);
  SoundOutput output(to, info);

  std::int64_t silence = std::int64_t{choice.reach} * info.channels;
  const auto read = [&](std::span<float> chunk) {
    sf_count_t count = sf_read_float(input.get(), chunk.data(), std::ssize(chunk));
    if (sf_error(input.get()) != SF_ERR_NO_ERROR) fail(from, sf_strerror(input.get()));
    if (count == 0) {
      count = std::min(silence, std::ssize(chunk));
      std::fill_n(chunk.begin(), count, 0);
      silence -= count;
    }
    return static_cast<std::size_t>(count);
  };
  const auto write = [&](std::span<const float> samples) { output.write(samples); };
  const std::int64_t chunk = std::max((1 << 18) / info.channels, 1024) * info.channels;

  const auto device = xl::Device::open();
  pl::Runner runner(device, choice.effect);
  runner.stream(read, write, chunk);

  output.commit();
  std::cout << device.info().id << ": " << choice.effect.schedule();
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 4) throw xl::UsageError(usage);
    process(argv[1], argv[2], {argv + 3, argv + argc});
    return 0;
  } catch (const xl::UsageError& error) {
    std::cerr << error.what() << '\n';
    return 2;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
