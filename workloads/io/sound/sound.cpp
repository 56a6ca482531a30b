// What a build knows of sound even without libsndfile.
#include "workloads/io/sound/sound.hpp"

#include <algorithm>
#include <array>

#include "workloads/io/output_file.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {

bool starts_like_sound(std::string_view bytes) {
  // A table may start with any of these words, but its first lines hold no zero byte.
  constexpr std::array<std::string_view, 14> binary_starts{
      "RF64", "riff", "fLaC", "OggS", ".snd", "dns.", "caff", "ID3",
      // The frames of MPEG layer 3. Those of layer 1 would pass for UTF-16.
      "\xFF\xFB", "\xFF\xFA", "\xFF\xF3", "\xFF\xF2", "\xFF\xE3", "\xFF\xE2"};
  const auto starts = [&](std::string_view start) { return bytes.starts_with(start); };
  const std::string_view kind = bytes.size() < 12 ? "" : bytes.substr(8, 4);
  if (starts("RIFF") || starts("RIFX")) return kind == "WAVE";
  if (starts("FORM")) return kind == "AIFF" || kind == "AIFC";
  return std::ranges::any_of(binary_starts, starts) && contains(bytes.substr(0, 1024), {"\0", 1});
}

bool is_sound_output(const std::string& path) {
  constexpr std::array<std::string_view, 10> known{".wav", ".flac", ".aiff", ".aif",  ".au",
                                                   ".caf", ".w64",  ".ogg",  ".opus", ".mp3"};
  return std::ranges::count(known, extension_of(path)) > 0;
}

}  // namespace crosslane::io
