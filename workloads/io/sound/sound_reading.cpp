#include <fmt/format.h>

#include <sstream>

#include "workloads/io/sound/sound_stream.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {
namespace {

/// What programs that write to a pipe, and so cannot go back, put for the length.
bool is_unknown_length(long long bytes) {
  constexpr std::array<long long, 6> marks{0x7F000000, 0x7FFF0000, 0x7FFFF000,
                                           0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
  // Some round it to whole frames, or add their header.
  return std::ranges::any_of(marks, [&](long long mark) { return std::abs(bytes - mark) < 128; });
}

[[noreturn]] void fail_as_cut(const Input& input, std::uint64_t promised, std::uint64_t held) {
  input.fail(fmt::format("the header promises {} bytes, but the file is cut short and holds {}",
                         promised, held));
}

/// libsndfile reads a file that was cut short as a shorter sound, and says so only in its log.
void check_promised_bytes(const Input& input, SNDFILE* file, Warnings& warnings) {
  std::array<char, 1 << 14> text{};
  sf_command(file, SFC_GET_LOG_INFO, text.data(), text.size() - 1);
  std::istringstream log(text.data());
  std::string warning;
  for (std::string line; std::getline(log, line);) {
    if (contains(line, "truncated file")) input.fail("the file is cut short");
    const std::size_t colon = std::min(line.find(':'), line.size());
    const std::string_view name = trim(std::string_view(line).substr(0, colon));
    long long promised = 0;
    long long held = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the log printed these as such
    if (std::sscanf(&line[colon], ": %lld (should be %lld)", &promised, &held) != 2) continue;
    if (promised <= held) continue;
    if (is_unknown_length(promised)) {
      warning = "the header leaves the length open, so all of the file is taken as sound";
    } else if (name == "data" || name == "SSND" || name == "Data Size" || name == "riff" ||
               name == "Riff size") {
      fail_as_cut(input, promised, held);
    } else if ((name == "RIFF" || name == "RIFX" || name == "FORM") && promised > held + 8) {
      warning = fmt::format("the file is {} bytes shorter than its header says", promised - held);
    }
  }
  if (!warning.empty()) warnings.push_back(input.path + ": " + warning);
}

/// Checks the chunk with the samples of a WAV, AIFF or CAF file, since libsndfile's log forgives a
/// CAF file some bytes, and long tags fill it before the samples come. libsndfile also loops for
/// ever on a tag whose length, as a signed number, leads back to its start: of such a file the
/// result is a copy in which the tags are padding, and of any other it is empty.
std::string check_chunks(const Input& input) {
  const std::string_view bytes = input.bytes;
  const bool is_caf = bytes.starts_with("caff");
  const bool big_endian = is_caf || bytes.starts_with("RIFX") || bytes.starts_with("FORM");
  if (!big_endian && !bytes.starts_with("RIFF") && !bytes.starts_with("RF64")) return {};
  const std::size_t header = is_caf ? 12 : 8;
  std::string mended;
  for (std::size_t at = is_caf ? 8 : 12; at + header <= bytes.size();) {
    const std::string_view name = bytes.substr(at, 4);
    const std::uint64_t length = unsigned_at(bytes, at + 4, header - 4, big_endian);
    const std::size_t held = bytes.size() - at - header;
    if ((name == "LIST" || name == "INFO") && contains(bytes.substr(at, 12 + length), "\xFF\xFF")) {
      if (mended.empty()) mended = bytes;
      mended.replace(at, 4, "JUNK");
    }
    if (length > held) {
      const bool is_open = length > INT64_MAX || is_unknown_length(static_cast<long long>(length));
      if ((name == "data" || name == "SSND") && !is_open) fail_as_cut(input, length, held);
      break;
    }
    at += header + length + (is_caf ? 0 : length % 2);
  }
  return mended;
}

/// Ogg states no length, but marks the first and the last page of a stream. libsndfile reads only
/// the first of several streams.
void check_ogg_pages(const Input& input) {
  constexpr std::size_t header_bytes = 27;
  bool ended = false;
  for (std::string_view page = input.bytes;
       page.size() >= header_bytes && page.starts_with("OggS");) {
    if (ended && (page[5] & 2) != 0)
      input.fail("the file joins several Ogg streams; convert it to WAV");
    const auto segments = static_cast<std::uint8_t>(page[header_bytes - 1]);
    std::size_t length = header_bytes + segments;
    for (const char size : page.substr(header_bytes, segments))
      length += static_cast<std::uint8_t>(size);
    ended = (page[5] & 4) != 0 && length <= page.size();
    page.remove_prefix(std::min(length, page.size()));
  }
  if (!ended) input.fail("the file is cut short or damaged: its last Ogg page is missing");
}

/// Only a Xing or Info frame states the length of an MP3 file. Without one libsndfile estimates it,
/// and it stops at that length either way.
void check_mp3_length(const Input& input, std::string_view unread, sf_count_t missing_frames,
                      Warnings& warnings) {
  constexpr std::size_t padding_bytes = 3000;
  constexpr sf_count_t padding_frames = 2304;
  unread = unread.substr(0, unread.find("TAG"));
  if (unread.size() > padding_bytes && contains(unread, "\xFF")) {
    input.fail("the MP3 file holds more sound than its start tells; convert it to WAV");
  }
  std::string_view start = input.bytes;
  if (start.starts_with("ID3")) {
    std::size_t tag_bytes = 0;
    for (const char seven_bits : start.substr(6, 4))
      tag_bytes = tag_bytes << 7U | (seven_bits & 0x7FU);
    start.remove_prefix(std::min(10 + tag_bytes, start.size()));
  }
  start = start.substr(0, 4096);
  if (!contains(start, "Xing") && !contains(start, "Info")) {
    warnings.push_back(input.path + ": the MP3 file states no length, so its end may be missing");
  } else if (missing_frames > 0) {
    const std::string cause = "the file is cut short by " + count_of(missing_frames, "frame");
    if (missing_frames > padding_frames) input.fail(cause);
    warnings.push_back(input.path + ": " + cause);
  }
}

/// Grows with what the file turns out to hold, since a compressed one can promise anything.
template <class T>
std::vector<T> read_frames(const Input& input, SNDFILE* file, int channels,
                           sf_count_t (*read)(SNDFILE*, T*, sf_count_t)) {
  const sf_count_t block = 1 + (1 << 16) / channels;
  std::vector<T> samples;
  for (sf_count_t frames = block; frames == block;) {
    const std::size_t before = samples.size();
    if (before + block * channels > samples.capacity()) {
      require_memory(input.path, "the sound", 3.0 * before * sizeof(T));
    }
    samples.resize(before + block * channels);
    frames = std::max<sf_count_t>(read(file, &samples[before], block), 0);
    samples.resize(before + frames * channels);
    if (sf_error(file) != SF_ERR_NO_ERROR) {
      input.fail(fmt::format("the sound is damaged or cut short after {}: {}",
                             count_of(samples.size() / channels, "frame"), sf_strerror(file)));
    }
  }
  return samples;
}

void check_promised_frames(const Input& input, const SF_INFO& info, sf_count_t frames,
                           std::string_view unread, Warnings& warnings) {
  constexpr std::size_t longest_bare_header = 1 << 13;
  if (frames == 0 && input.bytes.size() > longest_bare_header) {
    input.fail(fmt::format("the header counts no sound in {} bytes; was the file left unfinished?",
                           input.bytes.size()));
  }
  const sf_count_t missing = info.frames == SF_COUNT_MAX ? 0 : info.frames - frames;
  if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG) {
    check_mp3_length(input, unread, missing, warnings);
  } else if (missing > 0) {
    input.fail(
        fmt::format("the header promises {} frames, but the file holds {}", info.frames, frames));
  } else if (info.frames == SF_COUNT_MAX && !input.bytes.starts_with("OggS")) {
    warnings.push_back(input.path +
                       ": the header leaves the length open, so its end may be missing");
  }
}

}  // namespace

Sound decode_sound(const Input& input, Warnings& warnings) {
  SF_INFO info{};
  const std::string mended = check_chunks(input);
  const SoundStream stream(SFM_READ, info, mended.empty() ? input.bytes : mended);
  if (stream.get() == nullptr) {
    input.fail(fmt::format("the sound file cannot be read: {}", sf_strerror(nullptr)));
  }
  if (input.bytes.starts_with("OggS")) check_ogg_pages(input);
  check_promised_bytes(input, stream.get(), warnings);

  Sound sound{.channels = static_cast<std::size_t>(info.channels),
              .format = {info.samplerate, info.format}};
  if (integer_bits(info.format) > 16 || (info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_DOUBLE) {
    sound.samples = read_frames(input, stream.get(), info.channels, sf_readf_double);
  } else {
    sound.samples = read_frames(input, stream.get(), info.channels, sf_readf_float);
  }
  sound.frames =
      std::visit([](const auto& all) { return all.size(); }, sound.samples) / sound.channels;
  check_promised_frames(input, info, sound.frames, stream.unread(), warnings);
  return sound;
}

}  // namespace crosslane::io
