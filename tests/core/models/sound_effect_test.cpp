// Runs examples/pipelines on sound files.

#include <doctest/doctest.h>
#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numbers>
#include <random>

#include "core/support/process.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace crosslane::testing::sound_effect_tests {
namespace {

using Samples = std::vector<float>;
using Words = std::vector<std::string>;

class Studio {
 public:
  Studio(const Samples& samples, int channels, int rate, int encoding = SF_FORMAT_FLOAT)
      : info_{.samplerate = rate, .channels = channels, .format = SF_FORMAT_WAV | encoding} {
    SNDFILE* file = sf_open(input.c_str(), SFM_WRITE, &info_);
    sf_write_float(file, samples.data(), std::ssize(samples));
    REQUIRE(sf_close(file) == 0);
  }

  [[nodiscard]] support::ProcessResult call(const std::string& backend, const Words& effect) const {
    Words words{"env", "CROSSLANE_BACKEND=" + backend, CROSSLANE_SOUND_EFFECT, input, output};
    words.insert(words.end(), effect.begin(), effect.end());
    return support::run_process(words);
  }

  [[nodiscard]] Samples apply(const std::string& backend, const Words& effect) const {
    const support::ProcessResult result = call(backend, effect);
    REQUIRE_MESSAGE(result.succeeded, result.output);
    return read(output);
  }

  [[nodiscard]] Samples read(const std::string& path) const {
    SF_INFO info{};
    SNDFILE* file = sf_open(path.c_str(), SFM_READ, &info);
    REQUIRE(file != nullptr);
    CHECK(info.format == info_.format);
    CHECK(info.samplerate == info_.samplerate);
    Samples samples(info.frames * info.channels);
    sf_read_float(file, samples.data(), std::ssize(samples));
    sf_close(file);
    return samples;
  }

  support::TemporaryFolder folder;
  std::string input = folder.path_of("in put.wav"), output = folder.path_of("out.wav");

 private:
  SF_INFO info_;
};

/// Multiples of 2^-10, so that short sums are exact.
Samples noise(std::size_t count) {
  std::mt19937 random(count);
  Samples samples(count);
  for (float& sample : samples) sample = (static_cast<float>(random() % 513) - 256) / 1024;
  return samples;
}

}  // namespace

TEST_CASE("pipelines: the examples' average and echo have exact bits on every device") {
  for (std::size_t d = 0; d < devices().size(); ++d) {
    const std::string& name = device_names()[d];
    CAPTURE(name);
    // Long enough for a second chunk, but not on an interpreter.
    const Samples x = noise(devices()[d].info().simulated ? 402 : 300'002);
    Samples mean(x.size());
    Samples echo = x;
    for (std::size_t i = 0; i < x.size(); ++i) {
      for (std::size_t back = 0; back < 20 && back <= i; back += 2) mean[i] += x[i - back];
      mean[i] /= 10;
      if (i >= 160) echo[i] += 0.5F * echo[i - 160];
    }
    const Studio studio(x, 2, 8000);
    CHECK(studio.apply(name, {"average"}) == mean);
    CHECK(studio.apply(name, {"echo", "0.01", "0.5"}) == echo);
  }
}

TEST_CASE("pipelines: the example's equalizer gives each band its gain") {
  constexpr int rate = 16000;
  constexpr std::array<double, 4> hertz{50, 700, 2500, 7000};
  constexpr std::array<double, 4> decibels{6, -20, 0, -6};
  Samples x(200);
  Samples expected(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t band = 0; band < 4; ++band) {
      const double tone = std::cos(2 * std::numbers::pi * hertz[band] * i / rate) / 8;
      x[i] += static_cast<float>(tone);
      expected[i] += static_cast<float>(tone * std::pow(10, decibels[band] / 20));
    }
  }
  const Studio studio(x, 1, rate);
  Samples first;
  for (const std::string& name : device_names()) {
    CAPTURE(name);
    const Samples y = studio.apply(name, {"equalizer", "+6", "-20", "0", "-6"});
    REQUIRE(y.size() == x.size());
    // A Hamming window's ripple is 0.0022 of each step between two gains, and these add up to 3.3.
    // The filters reach 80 samples to either side.
    for (int i = 80; i < 120; ++i) CHECK(std::abs(y[i] - expected[i]) < 0.0022 * 3.3 * 4 / 8);
    if (first.empty()) first = y;
    CHECK(y == first);
  }
}

TEST_CASE("pipelines: the example keeps its files safe, and says what is wrong") {
  Studio studio({0.5F, 0.75F, -0.25F}, 1, 1000, SF_FORMAT_PCM_16);
  const Samples x = studio.read(studio.input);
  const auto check_failure = [&](const Words& effect, const std::string& reason) {
    const support::ProcessResult result = studio.call("check", effect);
    CHECK(!result.succeeded);
    check_mentions(result.output, reason);
    const std::filesystem::directory_iterator files(studio.folder.path_of(""));
    CHECK(std::distance(begin(files), end(files)) == 1);
  };
  check_failure({"echo", "0", "0.5"}, "would deadlock");
  check_failure({"echo", "0,25", "0.5"}, "0,25: the delay is a number of seconds");
  check_failure({"equalizer", "1"}, "usage:");

  studio.output = studio.input;
  CHECK(studio.apply("check", {"echo", "1", "0.5"}) == x);
  check_mentions(studio.call("check", {"echo", "0.001", "1"}).output, "clipped samples: 1\n");
  CHECK(studio.read(studio.output)[1] == 32767.0F / 32768);
  std::filesystem::resize_file(studio.input, std::filesystem::file_size(studio.input) - 2);
  check_mentions(studio.call("check", {"average"}).output, "promises more sound");
  std::filesystem::resize_file(studio.input, 10);
  check_failure({"average"}, "in put.wav: ");
}

}  // namespace crosslane::testing::sound_effect_tests
