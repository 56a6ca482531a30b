#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "tests/workloads/io/scratch.hpp"
#include "workloads/io/arrays/signal.hpp"

namespace crosslane::io::sound_tests {
namespace {

using doctest::Contains;
using Samples = std::vector<double>;

std::string little_endian(std::uint64_t number, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(number >> (8 * i));
  return text;
}

/// A WAV file of integers at 8,000 Hz, whose header may promise other than `data`.
std::string wav(int channels, int bits, const std::string& data, std::int64_t promised = -1) {
  if (promised < 0) promised = std::ssize(data);
  const int frame = channels * bits / 8;
  return "RIFF" + little_endian(36 + promised, 4) + "WAVEfmt " + little_endian(16, 4) +
         little_endian(1, 2) + little_endian(channels, 2) + little_endian(8000, 4) +
         little_endian(8000 * frame, 4) + little_endian(frame, 2) + little_endian(bits, 2) +
         "data" + little_endian(promised, 4) + data;
}

struct SoundFiles : Scratch {
  Signal read(const std::string& name) { return read_signal(name, {}, warnings); }
  Samples values(const std::string& name) { return read(name).samples.take<double>(warnings); }
  doctest::String error(const std::string& bytes) {
    return refusal([&] { return read(file(bytes)); });
  }
};

TEST_CASE_FIXTURE(SoundFiles, "a table that starts like a sound file is a table") {
  for (const std::string& name :
       std::vector<std::string>{"caffeine", "ID3", "riff", "RIFF", "FORM", "2BIT"}) {
    CHECK(values(file(name + ",dose in milligrams\n1,2\n3,4\n")) == Samples{1, 2, 3, 4});
  }
}

#ifndef CROSSLANE_HAS_SOUND

TEST_CASE_FIXTURE(SoundFiles, "a build without libsndfile names it") {
  CHECK(error(wav(1, 8, "ab")) == Contains("libsndfile1-dev"));
  CHECK(refusal([&] { check_sound_output(path("a.wav"), 1, {8000}); }) == Contains("libsndfile"));
}

#else

TEST_CASE_FIXTURE(SoundFiles, "a tag whose length leads back to its start is passed over") {
  std::string bytes = wav(1, 8, "\xC0\x40");
  for (const std::int64_t length : {-8, -9}) {
    const std::string tags = "LIST" + little_endian(16, 4) + "INFOabcd" + little_endian(length, 4);
    bytes.insert(36, tags + "text");
    bytes.replace(4, 4, little_endian(bytes.size() - 8, 4));
    CHECK(values(file(bytes)) == Samples{0.5, -0.5});
  }
  CHECK(error(bytes.substr(0, 56)) == Contains("cannot be read"));
}

TEST_CASE_FIXTURE(SoundFiles, "integer samples have full scale at 1, and are written back alike") {
  for (const int bits : {8, 16, 24, 32}) {
    CAPTURE(bits);
    const std::int64_t scale = std::int64_t{1} << (bits - 1);
    std::string data;
    for (const std::int64_t level : {-scale, scale - 1, std::int64_t{1}, scale / 2}) {
      data += little_endian(bits == 8 ? level + scale : level, bits / 8);
    }
    Signal sound = read(file(wav(2, bits, data)));
    CHECK(sound.sound->rate == 8000);
    CHECK(sound.samples.shape == std::vector<std::size_t>{2, 2});
    CHECK(sound.samples.is_f32() == (bits <= 16));
    const Samples samples = sound.samples.take<double>(warnings);
    CHECK(samples == Samples{-1, 1 - 1.0 / scale, 1.0 / scale, 0.5});
    write_sound(path("out.wav"), samples, 2, *sound.sound, warnings);
    CHECK(contents("out.wav") == contents("input"));
    for (const char* name : {"out.aiff", "out.au", "out.caf", "out.w64", "out.flac"}) {
      write_sound(path(name), samples, 2, *sound.sound, warnings);
      if (bits < 32) CHECK(values(path(name)) == samples);
    }
    const doctest::String said = take_warnings();
    CHECK((bits < 32 ? said == ""
                     : said == Contains("out.flac: the samples are written as Signed 24")));
  }
}

TEST_CASE_FIXTURE(SoundFiles, "integers clip with a warning, and floats do not") {
  const Samples loud{2.5, -1.25, NAN, 0.3, -1};
  write_sound(path("a.wav"), loud, 1, *read(file(wav(1, 16, "ab"))).sound, warnings);
  const doctest::String said = take_warnings();
  CHECK(said == Contains("2 samples clipped; the peak is 2.5"));
  CHECK(said == Contains("NaN is written as 0 in 1 sample"));
  CHECK(values(path("a.wav")) == Samples{32767 / 32768.0, -1, 0, 9830 / 32768.0, -1});
  write_sound(path("a.wav"), loud, 1, {8000}, warnings);
  CHECK(values(path("a.wav"))[0] == 2.5);
  CHECK(refusal([&] { write_sound(path("a.opus"), loud, 1, {44100}, warnings); }) ==
        Contains("1 channel at 44100 Hz"));
  CHECK(file_count() == 2);
  CHECK(take_warnings() == "");
}

TEST_CASE_FIXTURE(SoundFiles, "sound that is cut short is refused, but not one from a pipe") {
  CHECK(error(wav(1, 16, "abcd", 4000)) ==
        Contains("promises 4000 bytes, but the file is cut short and holds 4"));
  CHECK(error(wav(1, 16, "").substr(0, 30)) == Contains("cannot be read"));
  CHECK(error(wav(0, 16, "abcd")) == Contains("cannot be read"));
  CHECK(error(wav(1, 16, std::string(9000, '\1'), 0)) == Contains("unfinished"));
  CHECK(values(file(wav(1, 16, ""))).empty());
  CHECK(take_warnings() == "");
  CHECK(values(file(wav(1, 16, "abcd", 0x7FFFF000))).size() == 2);
  CHECK(take_warnings() == Contains("leaves the length open"));

  Samples tone(20000);
  for (std::size_t i = 0; i < tone.size(); ++i) tone[i] = std::sin(1e-4 * i * i) / 2;
  for (const char* name : {"a.wav", "a.aiff", "a.au", "a.caf", "a.w64", "a.flac", "a.ogg"}) {
    INFO(doctest::String(name));
    write_sound(path(name), tone, 1, {8000}, warnings);
    CHECK(values(path(name)).size() == tone.size());
    const std::string whole = contents(name);
    CHECK(error(whole.substr(0, whole.size() * 3 / 4)) == Contains(path("input").c_str()));
    CHECK(error(whole.substr(0, whole.size() - 2)) == Contains(path("input").c_str()));
    CHECK(error(whole.substr(0, whole.size() - 100)) == Contains(path("input").c_str()));
  }
  CHECK(error(contents("a.ogg") + contents("a.ogg")) == Contains("several Ogg streams"));
  std::string tagged = wav(1, 16, "abcd", 6);
  for (int i = 0; i < 300; ++i) tagged.insert(36, "JUNK" + little_endian(2, 4) + "ab");
  tagged.replace(4, 4, little_endian(tagged.size() - 6, 4));
  CHECK(error(tagged) == Contains("cut short"));
  // FLAC counts its frames in 36 bits.
  std::string boastful = contents("a.flac");
  boastful[21] |= 0x0F;
  CHECK(error(boastful) == Contains("frames, but the file holds 20000"));
}

TEST_CASE_FIXTURE(SoundFiles, "an MP3 file is never read in part in silence") {
  Samples tone(100000);
  for (std::size_t i = 0; i < tone.size(); ++i) tone[i] = std::sin(1e-4 * i * i) / 2;
  write_sound(path("a.mp3"), tone, 1, {44100}, warnings);
  warnings.clear();
  std::string whole = contents("a.mp3");
  CHECK(values(file(whole + "TAG" + std::string(125, ' '))).size() == tone.size());
  CHECK(take_warnings() == "");
  CHECK(error(whole.substr(0, whole.size() / 2)) == Contains("cut short"));
  CHECK(error(whole + whole) == Contains("more sound"));
  whole.replace(whole.find("Xing"), 4, 4, '\0');
  doctest::String said = error(whole);
  said += take_warnings();
  CHECK((said == Contains("states no length") || said == Contains("more sound")));
}

TEST_CASE_FIXTURE(SoundFiles, "obsolete sound formats are refused") {
  const std::string samples(2000, '\1');
  CHECK(error("NIST_1A\n   1024\nsample_count -i 9000\nend_head\n" + samples) ==
        Contains("convert it to WAV"));
  CHECK(error(std::string("\x64\xA3\x03\0", 4) + samples) == Contains("unknown format"));
}

TEST_CASE_FIXTURE(SoundFiles, "damaged sound is read whole or refused by name") {
  std::minstd_rand random(7);
  for (int trial = 0; trial < 300; ++trial) {
    std::string bytes = wav(2, 16, "abcdefgh");
    bytes[random() % bytes.size()] = static_cast<char>(random());
    const doctest::String said = refusal([&] {
      Array samples = read(file(bytes)).samples;
      CHECK(samples.take<double>(warnings).size() == samples.size());
    });
    CHECK((said == "(accepted)" || said == Contains(path("input").c_str())));
  }
}

TEST_CASE_FIXTURE(SoundFiles, "the corpus's sound files") {
  const std::string folder = corpus_file("wav/");
  if (folder.empty()) return;
  struct Known {
    const char* name;
    int rate;
    std::string shape;
    double magnitudes;
  };
  // As SciPy reads them.
  for (const Known& known : std::vector<Known>{
           {"pcmwaveformat-16bit-44100Hz-mono-extra.wav", 44100, "4", 0.000518798828125},
           {"test-44100Hz-2ch-32bit-float-le.wav", 44100, "441x2", 454.0606064796448},
           {"test-48000Hz-2ch-64bit-float-le-wavex.wav", 48000, "480x2", 494.2605321612209},
           {"wav_mono_16bit_44100.wav", 44100, "352800", 20128.254272460938},
           {"waveformatextensible-24bit-192kHz-mono.wav", 192000, "4", 2.2460925579071045}}) {
    INFO(doctest::String(known.name));
    Signal sound = read(folder + known.name);
    CHECK(sound.sound->rate == known.rate);
    CHECK(describe_shape(sound.samples.shape) == known.shape);
    double magnitudes = 0;
    for (const double sample : sound.samples.take<double>(warnings)) magnitudes += std::abs(sample);
    CHECK(magnitudes == doctest::Approx(known.magnitudes).epsilon(1e-12));
  }
  CHECK(take_warnings() == "");
}

#endif

}  // namespace
}  // namespace crosslane::io::sound_tests
