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

/// Counts what would be slow on a GPU, once for each subgroup that runs a statement. It leaves out
/// what is the library's own doing, which a user cannot change.
class LineCounter final : public Observer {
 public:
  explicit LineCounter(const Frame& frame);

  void begin_group() override;
  void before(const ir::Statement& statement, const Items& items) override;
  void parted(const ir::Statement& statement, const Items& some, const Items& others) override;

  void add_to(Ledger& ledger);

 private:
  struct Access {
    const ir::Statement* statement;
    std::int64_t bytes;
  };
  /// The loads, or the stores, of one memory with no branch, loop or barrier between them.
  using Stretch = std::vector<Access>;

  /// Accesses of one line to neighbouring bytes, which a GPU could make as one.
  struct Bundle {
    const ir::Statement* first = nullptr;
    std::size_t accesses = 0;
    /// The words that a subgroup touches, ascending and each once.
    std::vector<std::uint64_t> words;
    bool is_wasteful = false;
  };

  using Subgroup = std::span<const std::size_t>;

  /// A bit for each word of a sector that one subgroup has loaded, or stored.
  using UsedWords = std::uint8_t;
  /// The subgroup, the memory, loads or stores, and the sector.
  using SectorUse = std::tuple<std::size_t, std::uint32_t, ir::Kind, std::uint64_t>;

  /// An access with short gaps, which other lines or later turns of a loop may yet fill.
  struct Gapped {
    const ir::Statement* statement;
    std::vector<const UsedWords*> sectors;
  };

  void find_stretches(const ir::Region& region);
  [[nodiscard]] std::uint64_t address(const Access& access, std::size_t item) const;
  void collect_words(std::span<const Access> accesses, Subgroup items, Bundle& bundle) const;
  std::span<Bundle> bundle_up(Stretch& stretch, Subgroup items);
  void count_global(std::span<Bundle> bundles, std::size_t subgroup);
  void note_gaps(const Bundle& bundle, std::size_t subgroup);
  void count_unfilled_gaps();

  const Frame& frame_;
  /// By their last accesses.
  std::unordered_map<const ir::Statement*, Stretch> stretches_;
  std::unordered_map<const ir::Statement*, LineCounts> counts_;
  /// Of the present group.
  std::map<SectorUse, UsedWords> used_;
  std::vector<Gapped> gapped_;
  /// Kept for their memory.
  std::vector<Bundle> bundles_;
};

}  // namespace crosslane::check
