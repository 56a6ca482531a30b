#pragma once

// The rows of all runs, sorted into what the page shows together.

#include "compare/report/html/svg.hpp"
#include "compare/results/saved.hpp"

namespace crosslane::tool::page {

inline constexpr const char* neutral_colour = "#8a9099";

/// A row, and how the page names and draws it.
struct Entry {
  const SavedComparison* run = nullptr;
  const Row* row = nullptr;
  /// See `letters_of`.
  std::string letter;
  /// "cuda:0", or with several runs "A cuda:0".
  std::string device;
  /// The device and the peer.
  std::string name;
  Stroke stroke;

  [[nodiscard]] bool is_right() const { return row->status == Status::ok; }
  [[nodiscard]] bool is_ours() const { return row->peer.empty(); }
  /// Charts leave out wrong, cold and unoptimised rows, and draw others that are in doubt faintly.
  [[nodiscard]] bool is_drawn() const;
  [[nodiscard]] bool is_in_doubt() const { return !doubt_name().empty(); }
  [[nodiscard]] std::string doubt_name() const;
  [[nodiscard]] double opacity() const { return is_in_doubt() ? 0.3 : 1; }
  /// `figures`, and the doubt about them if there is one.
  [[nodiscard]] std::string marked(const std::string& figures) const;
};

/// The rows of one workload at one size and with the same varied options.
struct Case {
  std::string name;
  std::vector<Entry> entries;
};

struct Chapter {
  std::string workload;
  std::vector<Case> cases;

  [[nodiscard]] bool is_program() const;

  /// The one that the bars and the open table show: the last of those with the most right rows of
  /// Crosslane's kernels.
  [[nodiscard]] const Case& main_case() const;
};

/// It points into `runs`. A program comes before its kernels.
[[nodiscard]] std::vector<Chapter> outline_of(const std::vector<SavedComparison>& runs);

/// As far as two runs tell.
[[nodiscard]] bool is_same_machine(const Machine& a, const Machine& b);

/// For each run, "A" to "Z", then "AA". Runs of different workloads on one machine share a letter,
/// and if all runs do, it is empty.
[[nodiscard]] std::vector<std::string> letters_of(const std::vector<SavedComparison>& runs);

/// The entry's swatch and name.
[[nodiscard]] Html label_of(const Entry& entry);

/// The element of `list` that has `key`, which is appended if there is none.
template <class T, class Key>
T& find_or_add(std::vector<T>& list, Key T::* member, const Key& key) {
  for (auto known = list.rbegin(); known != list.rend(); ++known) {
    if ((*known).*member == key) return *known;
  }
  list.emplace_back().*member = key;
  return list.back();
}

}  // namespace crosslane::tool::page
