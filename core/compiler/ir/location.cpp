#include "core/compiler/ir/location.hpp"

#include <map>
#include <mutex>
#include <tuple>

namespace crosslane::ir {

struct Location::Entry {
  std::string_view file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  Location caller;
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
    found->second = {std::get<std::string>(found->first), line, column, caller};
  }
  entry_ = &found->second;
}

std::string_view Location::file() const { return is_known() ? entry_->file : ""; }
std::uint32_t Location::line() const { return is_known() ? entry_->line : 0; }
std::uint32_t Location::column() const { return is_known() ? entry_->column : 0; }
Location Location::caller() const { return is_known() ? entry_->caller : Location(); }

std::string to_string(Location where) {
  const std::string own = std::string(where.file()) + ':' + std::to_string(where.line());
  return where.caller().is_known() ? own + ", called from " + to_string(where.caller()) : own;
}

}  // namespace crosslane::ir
