#include "core/runtime/tuning_file.hpp"

#include "core/runtime/disk_cache.hpp"
#include "core/runtime/fingerprint.hpp"
#include "core/support/descriptor.hpp"
#include "core/support/environment.hpp"
#include "core/support/warning.hpp"

#include <crosslane/error.hpp>
#include <crosslane/tuner.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <iomanip>
#include <mutex>
#include <set>
#include <sstream>

namespace crosslane::runtime {
namespace {

using support::Descriptor;

constexpr std::string_view format_name = "crosslane tuning";
constexpr int format_version = 1;
constexpr std::int64_t largest_file = std::int64_t{64} << 20;

struct Line {
  std::string text;
  std::optional<TuningEntry> entry;
};

[[noreturn]] void throw_cause(int cause) { throw Error(std::generic_category().message(cause)); }

void warn_once(const std::string& message) {
  static std::mutex mutex;
  // Never destroyed, since devices may be used after `main`.
  static auto& given = *new std::set<std::string>;
  const std::scoped_lock lock(mutex);
  if (given.insert(message).second) support::warn(message);
}

template <class T>
bool parse_number(std::string_view text, T& number, int base = 10) {
  const char* const end = std::to_address(text.end());
  const auto parsed = std::from_chars(std::to_address(text.begin()), end, number, base);
  return parsed.ec == std::errc() && parsed.ptr == end;
}

/// Up to a comment. A quote that is never closed gives a single empty word.
std::vector<std::string> words_of(const std::string& line) {
  std::istringstream stream(line);
  stream.imbue(std::locale::classic());
  std::vector<std::string> words;
  while (!(stream >> std::ws).eof() && stream.peek() != '#') {
    if (!(stream >> std::quoted(words.emplace_back()))) return {""};
    if (stream.eof()) break;
  }
  return words;
}

std::optional<int> version_in(const std::vector<std::string>& words) {
  int version = 0;
  if (words.size() < 3 || words[0] + ' ' + words[1] != format_name) return {};
  return parse_number(words[2], version) ? std::optional(version) : std::nullopt;
}

std::optional<TuningEntry> entry_in(const std::vector<std::string>& words) {
  constexpr std::size_t first_value = 6;
  if (words.size() < first_value) return {};
  TuningEntry entry{.device_name = words[0], .kernel_name = words[2]};
  const auto parse_fingerprint = [](const std::string& word, std::uint64_t& fingerprint) {
    return word.size() == 16 && parse_number(word, fingerprint, 16);
  };
  if (!parse_fingerprint(words[1], entry.key.device) ||
      !parse_fingerprint(words[3], entry.key.kernel) ||
      !parse_number(words[4], entry.key.size_class) || !parse_fingerprint(words[5], entry.tuned)) {
    return {};
  }
  for (const std::string& word : std::span(words).subspan(first_value)) {
    const std::size_t equals = word.rfind('=');
    int value = 0;
    if (equals == std::string::npos || !parse_number(word.substr(equals + 1), value)) return {};
    entry.values.push_back({word.substr(0, equals), value});
  }
  return entry;
}

std::string as_word(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  if (!text.empty() && text.find_first_of(" \"#") == std::string::npos) return text;
  std::ostringstream stream;
  stream << std::quoted(text);
  return stream.str();
}

std::string line_for(const TuningEntry& entry) {
  std::string line =
      fmt::format("{} {:016x} {} {:016x} {} {:016x}", as_word(entry.device_name), entry.key.device,
                  as_word(entry.kernel_name), entry.key.kernel, entry.key.size_class, entry.tuned);
  for (const Tunable& tunable : entry.values) {
    line += ' ' + as_word(fmt::format("{}={}", tunable.name, tunable.value));
  }
  return line;
}

/// Nothing if there is no such file.
std::string contents_of(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (file < 0 && (errno == ENOENT || errno == ENOTDIR)) return {};
  struct stat status{};
  if (file < 0 || fstat(file, &status) != 0) throw_cause(errno);
  if (!S_ISREG(status.st_mode)) throw Error("it is no regular file");
  if (status.st_size > largest_file) throw Error("it has more than 64 MiB");
  std::string contents;
  std::array<char, 4096> piece{};
  while (const ssize_t count = read(file, piece.data(), piece.size())) {
    if (count < 0) throw_cause(errno);
    contents.append(piece.data(), count);
  }
  return contents;
}

/// They include the format's line. Throws `Error` for a file that is not of this format.
std::vector<Line> read_lines(const std::string& path) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  std::string contents = contents_of(path);
  if (contents.starts_with(byte_order_mark)) contents.erase(0, byte_order_mark.size());
  const std::string format_line = fmt::format("{} {}", format_name, format_version);
  std::vector<Line> lines;
  bool has_format = false;
  std::size_t first_damaged = 0;
  std::istringstream stream(contents);
  for (std::string text; std::getline(stream, text);) {
    const std::vector<std::string> words = words_of(text);
    lines.push_back({text, entry_in(words)});
    if (words.empty() || (has_format && lines.back().entry)) continue;
    const std::optional<int> version = version_in(words);
    if (version > format_version) {
      throw Error(fmt::format("its format, {}, needs a newer Crosslane", *version));
    }
    if (version == format_version && words.size() == 3) {
      has_format = true;
    } else if (!has_format) {
      throw Error(fmt::format(
          "it does not begin with the line \"{}\" in UTF-8; mend it or move it away", format_line));
    } else if (first_damaged == 0) {
      first_damaged = lines.size();
    }
  }
  if (first_damaged > 0) {
    warn_once(fmt::format("{}:{}: this is no tuning result; such lines are kept but not used", path,
                          first_damaged));
  }
  if (!has_format) lines.push_back({format_line});
  return lines;
}

void write_durably(int file, std::string_view contents) {
  while (!contents.empty()) {
    const ssize_t count = write(file, contents.data(), contents.size());
    if (count < 0 && errno != EINTR) throw_cause(errno);
    if (count > 0) contents.remove_prefix(count);
  }
  if (fsync(file) != 0) throw_cause(errno);
}

/// Readers see the old file or the new one. The caller holds the lock.
void replace_file(const std::string& path, std::string_view contents) {
  struct stat old{};
  const bool existed = stat(path.c_str(), &old) == 0;
  if (existed && ((old.st_mode & S_IWUSR) == 0 || access(path.c_str(), W_OK) != 0)) {
    throw Error("it is read-only");
  }
  std::string temporary = path + ".XXXXXX";
  const Descriptor file(mkostemp(temporary.data(), O_CLOEXEC));
  if (file < 0) throw_cause(errno);
  try {
    fchmod(file, existed ? old.st_mode & ACCESSPERMS : S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH);
    write_durably(file, contents);
    if (rename(temporary.c_str(), path.c_str()) != 0) throw_cause(errno);
  } catch (const Error&) {
    unlink(temporary.c_str());
    throw;
  }
}

void rewrite(const std::string& path, const std::vector<TuningEntry>& changes) {
  namespace fs = std::filesystem;
  static_cast<void>(read_lines(path));  // Nothing is made beside a file that is not ours.
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  if (fs::create_directories(target.parent_path())) {
    fs::permissions(target.parent_path(), fs::perms::owner_all);
  }
  const Descriptor lock(
      open((target.string() + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE));
  if (lock < 0) throw_cause(errno);
  while (flock(lock, LOCK_EX) != 0) {
    if (errno != EINTR) throw_cause(errno);
  }
  std::string contents;
  const std::vector<Line> lines = read_lines(path);
  for (const Line& line : lines) {
    if (line.entry && std::ranges::count(changes, line.entry->key, &TuningEntry::key) > 0) continue;
    contents += line.text + '\n';
  }
  for (const TuningEntry& entry : changes) {
    const auto is_renewed = [&](const Line& line) {
      return line.entry && entry.renews(*line.entry);
    };
    if (!entry.values.empty() || std::ranges::any_of(lines, is_renewed))
      contents += line_for(entry) + '\n';
  }
  replace_file(target, contents);
}

}  // namespace

bool TuningEntry::renews(const TuningEntry& other) const {
  return is_of_this_version(key.device) && !is_of_this_version(other.key.device) &&
         device_name == other.device_name && kernel_name == other.kernel_name &&
         key.size_class == other.key.size_class;
}

std::vector<TuningEntry> read_tuning_file(const std::string& path) {
  std::vector<TuningEntry> entries;
  try {
    for (Line& line : read_lines(path)) {
      if (line.entry) entries.push_back(std::move(*line.entry));
    }
  } catch (const Error& error) {
    warn_once(fmt::format("the tuning file {} is not used: {}", path, error.what()));
  }
  return entries;
}

bool update_tuning_file(const std::string& path, const std::vector<TuningEntry>& changes) {
  std::string cause;
  try {
    rewrite(path, changes);
    return true;
  } catch (const Error& error) {
    cause = error.what();
  } catch (const std::system_error& error) {
    cause = error.code().message();
  }
  warn_once(fmt::format("nothing is saved in the tuning file {}: {}", path, cause));
  return false;
}

}  // namespace crosslane::runtime

std::string crosslane::tuning_file_path() {
  const std::string_view chosen = support::environment_value("CROSSLANE_TUNING_FILE");
  if (!chosen.empty()) return std::string(chosen == "off" ? "" : chosen);
  const std::filesystem::path folder = runtime::cache_folder();
  return folder.empty() ? folder : folder / "tuning.txt";
}

crosslane::TuningStatus crosslane::tuning_status() {
  const std::string path = tuning_file_path();
  return {path, std::ssize(runtime::read_tuning_file(path))};
}
