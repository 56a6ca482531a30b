#pragma once

#include "backends/check/interpreter.hpp"

#include <map>
#include <mutex>
#include <unordered_map>

namespace crosslane::check {

/// The counts of all launches on a device. Any thread may use it.
class Ledger {
 public:
  void add(const LineCounts& counts);
  [[nodiscard]] std::vector<LineCounts> lines() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::tuple<std::string, std::string, int>, LineCounts> lines_;
};

/// Counts what would be slow on a GPU, once for each subgroup that runs a statement.
class LineCounter final : public Observer {
 public:
  explicit LineCounter(const Frame& frame);

  void before(const ir::Statement& statement, const Items& items) override;
  void parted(const ir::Statement& statement, const Items& some, const Items& others) override;

  void add_to(Ledger& ledger) const;

 private:
  /// Accesses of one line that a GPU could make as one.
  using Bundle = std::vector<const ir::Statement*>;

  void find_bundles(const ir::Region& region);
  void collect_words(const Bundle& bundle, std::span<const std::size_t> items);

  const Frame& frame_;
  /// By their last accesses.
  std::unordered_map<const ir::Statement*, Bundle> bundles_;
  std::unordered_map<const ir::Statement*, LineCounts> counts_;
  /// The words that a subgroup touches in a bundle, ascending and each once.
  std::vector<std::uint64_t> words_;
};

}  // namespace crosslane::check
