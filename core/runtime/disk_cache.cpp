#include "core/runtime/disk_cache.hpp"

#include "core/support/environment.hpp"
#include "core/support/hash.hpp"
#include "core/support/warning.hpp"

#include <crosslane/cache.hpp>
#include <crosslane/error.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

namespace crosslane {
namespace {

namespace fs = std::filesystem;

// An entry is a line with a checksum of the rest, then the whole key, then the binary. Since the
// key is compared, the hash in the file's name need not be a strong one.
constexpr std::string_view entry_prefix = "kernel-";
constexpr std::int64_t default_cache_limit = std::int64_t{512} << 20;

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OwnedFile = std::unique_ptr<std::FILE, FileCloser>;

using runtime::cache_folder;
using support::environment_value;
using support::hash_of;

std::int64_t cache_limit() {
  const std::string_view text = environment_value("CROSSLANE_CACHE_LIMIT");
  if (text.empty()) return default_cache_limit;
  std::int64_t limit = -1;
  const char* const end = std::to_address(text.end());
  if (std::from_chars(std::to_address(text.begin()), end, limit).ptr == end && limit >= 0)
    return limit;
  throw UsageError(
      fmt::format("CROSSLANE_CACHE_LIMIT is \"{}\"; it must be a number of bytes", text));
}

std::string entry_name(std::string_view key) {
  return fmt::format("{}{:016x}", entry_prefix, hash_of(key));
}

std::string entry_contents(std::string_view key, std::string_view binary) {
  const std::string payload = fmt::format("{}\n{}{}", key.size(), key, binary);
  return fmt::format("crosslane kernel {:016x}\n{}", hash_of(payload), payload);
}

struct CacheEntry {
  fs::path path;
  std::int64_t bytes = 0;
  fs::file_time_type used;
};

/// Entries and their temporary files. The folder may hold the user's own files as well.
std::vector<CacheEntry> list_entries(const fs::path& folder) {
  const std::size_t name_length = entry_name("").size();
  std::vector<CacheEntry> entries;
  std::error_code error;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, error)) {
    const std::string name = file.path().stem().string();
    if (name.size() != name_length || !name.starts_with(entry_prefix) ||
        name.find_first_not_of("0123456789abcdef", entry_prefix.size()) != std::string::npos) {
      continue;
    }
    const std::uintmax_t bytes = file.file_size(error);
    if (!error)
      entries.push_back(
          {file.path(), static_cast<std::int64_t>(bytes), file.last_write_time(error)});
  }
  return entries;
}

void trim_cache(const fs::path& folder, std::int64_t limit) {
  std::vector<CacheEntry> entries = list_entries(folder);
  std::ranges::sort(entries, std::greater{}, &CacheEntry::used);
  std::int64_t kept = 0;
  std::error_code ignored;
  for (const CacheEntry& entry : entries) {
    kept += entry.bytes;
    if (kept > limit) fs::remove(entry.path, ignored);
  }
}

[[noreturn]] void throw_errno() { throw std::system_error(errno, std::generic_category()); }

void publish_entry(const fs::path& entry, std::string_view contents) {
  if (fs::create_directories(entry.parent_path()))
    fs::permissions(entry.parent_path(), fs::perms::owner_all);
  std::string temporary = entry.string() + ".XXXXXX";
  const int descriptor = mkostemp(temporary.data(), O_CLOEXEC);
  if (descriptor < 0) throw_errno();
  const OwnedFile file(fdopen(descriptor, "wb"));
  const bool written =
      file && std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size() &&
      std::fflush(file.get()) == 0;
  if (written && std::rename(temporary.c_str(), entry.c_str()) == 0) return;
  const int cause = errno;
  unlink(temporary.c_str());
  // Another process that trims or clears the cache may have taken the file.
  if (cause != ENOENT) throw std::system_error(cause, std::generic_category());
}

void warn_once_about(const fs::path& folder, std::string_view cause) {
  static std::mutex mutex;
  // Never destroyed, since kernels may be compiled after `main`.
  static auto& warned = *new std::set<fs::path>;
  const std::scoped_lock lock(mutex);
  if (!warned.insert(folder).second) return;
  support::warn(
      fmt::format("the kernel cache {}is unusable ({}), so kernels are compiled at each start; "
                  "set CROSSLANE_CACHE_DIR to a writable folder",
                  folder.empty() ? "" : fmt::format("\"{}\" ", folder.string()), cause));
}

}  // namespace

fs::path runtime::cache_folder() {
  if (const auto chosen = environment_value("CROSSLANE_CACHE_DIR"); !chosen.empty()) return chosen;
  if (const auto caches = environment_value("XDG_CACHE_HOME"); caches.starts_with('/'))
    return fs::path(caches) / "crosslane";
  const std::string_view home = environment_value("HOME");
  return home.empty() ? fs::path() : fs::path(home) / ".cache" / "crosslane";
}

std::optional<std::string> runtime::find_cached(std::string_view key) {
  const fs::path folder = cache_folder();
  if (folder.empty()) return {};
  const OwnedFile file(std::fopen((folder / entry_name(key)).c_str(), "rbe"));
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) return {};

  std::string contents(static_cast<std::size_t>(status.st_size), '\0');
  contents.resize(std::fread(contents.data(), 1, contents.size(), file.get()));
  std::string binary = contents.substr(std::min(entry_contents(key, "").size(), contents.size()));
  if (contents != entry_contents(key, binary)) return {};
  futimens(fileno(file.get()), nullptr);  // Trimming spares what was used last.
  return binary;
}

void runtime::store_cached(std::string_view key, std::string_view binary) {
  const fs::path folder = cache_folder();
  if (folder.empty()) return warn_once_about(folder, "HOME is not set");
  try {
    publish_entry(folder / entry_name(key), entry_contents(key, binary));
    trim_cache(folder, cache_limit());
  } catch (const std::system_error& error) {
    warn_once_about(folder, error.code().message());
  }
}

CacheStatus cache_status() {
  CacheStatus status{.folder = cache_folder().string(), .limit_bytes = cache_limit()};
  for (const CacheEntry& entry : list_entries(status.folder)) {
    ++status.entries;
    status.bytes += entry.bytes;
  }
  return status;
}

void clear_cache() {
  for (const CacheEntry& entry : list_entries(cache_folder())) {
    std::error_code error;
    fs::remove(entry.path, error);
    if (error)
      throw UsageError(fmt::format("cannot remove {}: {}", entry.path.string(), error.message()));
  }
}

}  // namespace crosslane
