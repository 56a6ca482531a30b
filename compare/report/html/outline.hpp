#pragma once

// The rows of all runs, sorted into what the page shows together.

#include "compare/report/html/svg.hpp"
#include "compare/results/saved.hpp"

namespace crosslane::tool::page {

/// A row, and how the page names and draws it.
struct Entry {
  const SavedComparison* run = nullptr;
  const Row* row = nullptr;
  /// Empty if there is only one run.
  std::string letter;
  /// "cuda:0", or with several runs "A cuda:0".
  std::string device;
  /// The device and the peer.
  std::string name;
  Stroke stroke;

  [[nodiscard]] bool is_right() const { return row->status == Status::ok; }
  [[nodiscard]] bool is_ours() const { return row->peer.empty(); }
};

/// The rows of one workload at one size and with the same varied options.
struct Case {
  std::string name;
  std::vector<Entry> entries;
};

struct Chapter {
  std::string workload;
  std::vector<Case> cases;

  /// The one that the bars and the open table show: the last of those with the most right rows of
  /// Crosslane's kernels.
  [[nodiscard]] const Case& main_case() const;
};

/// It points into `runs`.
[[nodiscard]] std::vector<Chapter> outline_of(const std::vector<SavedComparison>& runs);

/// "A" to "Z", then "AA"; empty if there is only one run.
[[nodiscard]] std::string letter_of(std::size_t run, std::size_t run_count);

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
