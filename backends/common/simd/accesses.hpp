#pragma once

#include "backends/common/simd/lane_values.hpp"

#include <map>
#include <set>

namespace crosslane::simd {

/// Loads, stores and atomics for one vector of items. A `mask` names the active lanes, or is
/// empty for all; the others never touch memory.
class Accesses {
 public:
  Accesses(const LaneValues& values, bool streaming);

  [[nodiscard]] std::string load(const ir::Statement& access, std::string_view mask) const;
  /// For a load with several results.
  [[nodiscard]] std::string load_blocks(const ir::Statement& access, std::string_view mask) const;
  [[nodiscard]] std::string store(const ir::Statement& access, std::string_view mask) const;
  /// Two stores as one, if together they fill consecutive pairs of elements; else nothing.
  [[nodiscard]] std::string store_pairs(const ir::Statement& first, const ir::Statement& second,
                                        std::string_view mask) const;
  /// The atomic operation of lane `k`.
  [[nodiscard]] std::string atomic_lane(const ir::Statement& access) const;

  /// Whether any store goes past the cache.
  [[nodiscard]] bool streams() const { return !streamed_.empty(); }

 private:
  /// Lane k touches `pointer[k * stride]` or, without a stride, `pointer[indices[k]]`.
  struct Address {
    std::string pointer;
    std::optional<std::int64_t> stride;
    std::string indices;
  };

  [[nodiscard]] std::string array_of(const ir::Statement& access) const;
  [[nodiscard]] Address address_of(const ir::Statement& access) const;
  void find_words(const ir::Region& region);
  void find_streams(const ir::Region& region);
  [[nodiscard]] std::string index_of(const ir::Statement& access) const;
  [[nodiscard]] std::string store_blocks(const ir::Statement& access, std::string_view mask) const;
  [[nodiscard]] bool suits_streaming(const ir::Statement& store) const;

  const LaneValues& values_;
  const ir::Function& function_;
  /// Whether an access can name any value that its index is made of.
  bool sees_terms_;
  std::set<const ir::Statement*> streamed_;
  /// For a load of a byte, the offset of four bytes around it that are all loaded.
  std::map<const ir::Statement*, std::int64_t> word_of_;
};

}  // namespace crosslane::simd
