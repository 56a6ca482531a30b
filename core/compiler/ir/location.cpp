#include "core/compiler/ir/location.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>
#include <vector>

namespace crosslane {

const char* Location::lasting_copy(std::string_view file) {
  return ir::Location(file, 1, 0).file().data();
}

}  // namespace crosslane

namespace crosslane::ir {
namespace {

Location::Author author_of(std::string_view file) {
  constexpr std::string_view own = __FILE__;
  constexpr std::string_view core = own.substr(0, own.rfind("compiler/"));
  const auto holds = [&](std::string_view part) { return file.find(part) != file.npos; };
  if (file.starts_with(core) || holds("include/crosslane/")) return Location::Author::crosslane;
  return holds("include/c++/") ? Location::Author::standard_library : Location::Author::user;
}

std::string file_and_line(Location where) {
  return fmt::format("{}:{}", where.file(), where.line());
}

/// Innermost first, without those that repeat the one before.
std::vector<std::string> users_lines(Location where) {
  std::vector<std::string> lines;
  const auto add = [&](Location line) {
    if (line.is_known() && line.author() == Location::Author::user)
      lines.push_back(file_and_line(line));
  };
  for (; where.is_known(); where = where.caller()) add(where);
  for (const auto* call = innermost_host_call(); call != nullptr; call = call->outer)
    add(call->where);
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  return lines;
}

}  // namespace

struct Location::Entry {
  std::string_view file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  Location caller;
  Author author = Author::user;
};

Location::Location(std::string_view file, std::uint32_t line, std::uint32_t column,
                   Location caller) {
  if (line == 0) return;
  using Key = std::tuple<std::uint32_t, std::uint32_t, std::uintptr_t, std::string>;
  static std::mutex mutex;
  // Never destroyed, since kernels are launched from the destructors of globals too.
  static auto& entries = *new std::map<Key, Entry, std::less<>>;
  const std::tuple key{line, column, reinterpret_cast<std::uintptr_t>(caller.entry_), file};
  const std::scoped_lock lock(mutex);
  auto found = entries.find(key);
  if (found == entries.end()) {
    found = entries.try_emplace(Key(key)).first;
    found->second = {std::get<std::string>(found->first), line, column, caller, author_of(file)};
  }
  entry_ = &found->second;
}

std::string_view Location::file() const { return is_known() ? entry_->file : ""; }
std::uint32_t Location::line() const { return is_known() ? entry_->line : 0; }
std::uint32_t Location::column() const { return is_known() ? entry_->column : 0; }
Location Location::caller() const { return is_known() ? entry_->caller : Location(); }

Location::Author Location::author() const { return is_known() ? entry_->author : Author::user; }

Location Location::blamed() const {
  return author() == Author::user || !caller().is_known() ? *this : caller().blamed();
}

const detail::HostCall*& innermost_host_call() {
  thread_local const detail::HostCall* innermost = nullptr;
  return innermost;
}

std::string to_string(Location where) {
  const std::vector<std::string> lines = users_lines(where);
  return lines.empty() ? file_and_line(where) : lines.front();
}

std::string explain(Location where, std::string_view reason) {
  const std::vector<std::string> lines = users_lines(where);
  if (lines.empty() && !where.is_known()) return std::string(reason);
  std::vector<std::string> notes;
  if (!lines.empty() && where.author() != Location::Author::user)
    notes.push_back("inside " + file_and_line(where));
  for (std::size_t k = 1; k < lines.size(); ++k) notes.push_back("called from " + lines[k]);
  const std::string text = fmt::format("{}: {}", to_string(where), reason);
  return notes.empty() ? text : fmt::format("{} ({})", text, fmt::join(notes, ", "));
}

}  // namespace crosslane::ir
