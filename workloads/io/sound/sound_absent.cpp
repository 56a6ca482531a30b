// Takes the place of sound_reading.cpp and sound_writing.cpp in a build without libsndfile.
#include "workloads/io/sound/sound.hpp"

namespace crosslane::io {
namespace {

[[noreturn]] void fail_without_sndfile(const std::string& place) {
  throw UsageError(place +
                   ": this build has no sound files; install libsndfile (libsndfile1-dev on "
                   "Debian), run `cmake --preset release` and build again");
}

}  // namespace

Sound decode_sound(const Input& input, Warnings& /*warnings*/) { fail_without_sndfile(input.path); }

void check_sound_output(const std::string& path, std::size_t /*channels*/, SoundFormat /*format*/,
                        std::size_t /*frames*/) {
  fail_without_sndfile("cannot write " + path);
}

void write_sound(const std::string& path, SoundSamples /*samples*/, std::size_t channels,
                 SoundFormat format, Warnings& /*warnings*/) {
  check_sound_output(path, channels, format);
}

}  // namespace crosslane::io
