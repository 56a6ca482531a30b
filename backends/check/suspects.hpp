#pragma once

#include "backends/check/frame.hpp"

#include <unordered_map>

namespace crosslane::check {

/// Follows values that came from unwritten memory or from a division by zero. One is reported when
/// it reaches memory, an index or a decision, so `select` may discard it. A field of a struct may
/// also be copied from memory to memory, if another field was written.
class Suspects {
 public:
  explicit Suspects(const Frame& frame) : frame_(frame) {}

  void begin_group();

  /// Passes suspicion from the statement's operands to its result, or reports it.
  void follow(const ir::Statement& statement, const Items& items);

  /// Takes in a load of unwritten memory, or a division by zero.
  void add(const ir::Statement& origin, std::size_t item);

  [[nodiscard]] bool is_suspect(ir::Id value, std::size_t item) const {
    return !origins_.empty() && values_[value * frame_.size + item].origin != 0;
  }

  [[noreturn]] void report_unwritten(const ir::Statement& access, std::size_t item,
                                     ir::Bits index) const;

 private:
  struct Origin {
    const ir::Statement* statement;
    std::size_t item;
    ir::Bits index;
  };

  struct Suspicion {
    /// A place in `origins_`, from 1; 0 for a sound value.
    std::uint32_t origin = 0;
    bool may_be_stored = false;
  };

  using Loads = std::vector<const ir::Statement*>;

  Suspicion& of(ir::Id value, std::size_t item) { return values_[value * frame_.size + item]; }
  void find_struct_loads(const ir::Region& region);
  void follow(const ir::Statement& statement, std::size_t item);
  Suspicion computed(const ir::Statement& statement, std::size_t item);
  void require_sound(const Suspicion& suspicion) const;

  const Frame& frame_;
  /// Empty while the group has no suspect, which spares all the following.
  std::vector<Origin> origins_;
  std::vector<Suspicion> values_, variables_;
  /// For a load of a field, the loads of all fields of its struct.
  std::unordered_map<const ir::Statement*, std::shared_ptr<Loads>> struct_loads_;
};

}  // namespace crosslane::check
