#include "compare/results/private_names.hpp"
#include "compare/results/split_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace crosslane::tool {
namespace {

bool starts_whole_path(std::string_view text, std::size_t slash) {
  const std::string_view before = text.substr(0, slash);
  if (slash + 1 == text.size() || text[slash + 1] == ' ') return false;
  return before.empty() || std::string_view(" \t\n\"'`([=:,").find(before.back()) != text.npos ||
         before.ends_with("-I") || before.ends_with("-L") || before.ends_with("-B");
}

/// For paths that a driver or a compiler has put into a message. A folder's name may hold blanks,
/// so a path is taken to reach as far as the next punctuation.
std::string without_whole_paths(std::string text) {
  for (std::size_t start = 0; (start = text.find('/', start)) != text.npos;) {
    if (!starts_whole_path(text, start)) {
      ++start;
      continue;
    }
    std::size_t end = text.size();
    for (const char* mark : {"\n", "\"", "' ", ": ", ", ", "; ", " -", " /"}) {
      end = std::min(end, text.find(mark, start));
    }
    const std::size_t name = text.rfind('/', end - 1) + 1;
    if (text.compare(start, name - start, "/home/") == 0) {
      text.replace(start, std::min(end, text.find_first_of(" =:)'", name)) - start, "~");
    } else {
      text.erase(start, name - start);
    }
  }
  return text;
}

/// The paths that the user gave, which may be relative, and what stands for each.
class GivenPaths {
 public:
  void add(const std::string& value) {
    // Not a fraction.
    const bool is_path =
        value.find('/') != value.npos && value.find_first_not_of("0123456789/.,;+- ") != value.npos;
    if (!is_path || shown_.contains(value)) return;
    std::string name = value.substr(0, value.find_last_not_of('/') + 1);
    const std::size_t folder = name.rfind('/') + 1;
    name = name.substr(0, folder) == "/home/" ? "~" : name.substr(folder);
    const int use = ++uses_[name];
    shown_[value] = use == 1 ? name : fmt::format("{}#{}", name, use);
  }

  /// A name without a folder, which a path's must not come to equal.
  void reserve(const std::string& name) { uses_[name] = 1; }

  void shorten_in(std::string& text) const {
    for (const auto& [path, name] : shown_) {
      for (std::size_t at = 0; (at = text.find(path, at)) != text.npos; at += name.size()) {
        text.replace(at, path.size(), name);
      }
    }
    text = without_whole_paths(std::move(text));
  }

 private:
  struct LongestFirst {
    bool operator()(const std::string& a, const std::string& b) const {
      return a.size() != b.size() ? a.size() > b.size() : a < b;
    }
  };

  std::map<std::string, std::string, LongestFirst> shown_;
  std::map<std::string, int> uses_;
};

GivenPaths paths_given(const std::vector<Row>& rows, const std::vector<std::string>& arguments) {
  GivenPaths paths;
  // Varied values tell rows apart, in `diff` too, so their names depend on nothing else.
  for (const Row& row : rows) {
    for (const Varied& one : row.varied) paths.reserve(one.value);
  }
  for (const Row& row : rows) {
    for (const Varied& one : row.varied) paths.add(one.value);
  }
  std::string option;
  for (std::string word : arguments) {
    if (word.starts_with("--")) {
      option = word.substr(0, word.find('='));
      word.erase(0, option.size() + 1);
      if (word.empty()) continue;
    }
    if (std::exchange(option, "") == "--vary") {
      for (const std::string& value : split_list(word.substr(word.find('=') + 1))) paths.add(value);
    } else {
      paths.add(word);
    }
  }
  return paths;
}

}  // namespace

void remove_private_names(Comparison& comparison, std::vector<std::string>& arguments) {
  const GivenPaths paths = paths_given(comparison.rows, arguments);
  const auto shorten = [&](auto&... texts) { (paths.shorten_in(texts), ...); };
  std::ranges::for_each(arguments, shorten);
  Machine& machine = comparison.machine;
  machine.host.clear();
  shorten(machine.compiler, machine.compiler_options);
  for (DeviceInfo& info : machine.devices.devices) {
    shorten(info.driver, info.compiler, info.compiler_options);
  }
  for (UnavailableBackend& absent : machine.devices.unavailable) shorten(absent.reason);
  for (Row& row : comparison.rows) {
    shorten(row.reason);
    std::ranges::for_each(row.notes, shorten);
    std::ranges::for_each(row.varied, shorten, &Varied::value);
  }
  std::ranges::for_each(comparison.verdicts, shorten, &Conclusion::text);
  for (Portability& score : comparison.portability) {
    std::ranges::for_each(score.varied, shorten, &Varied::value);
  }
}

}  // namespace crosslane::tool
