#pragma once

// All of a function but its code: what it is given, and how it is launched.

#include "core/compiler/ir/facts.hpp"
#include "core/compiler/ir/location.hpp"

#include <optional>
#include <string>
#include <vector>

namespace crosslane::ir {

/// What a scalar argument means, as far as a launch can promise something about it.
enum class Role : std::uint8_t { user, size, pitch };

struct ScalarArgument {
  Type type = Type::i64;
  Role role = Role::user;
  /// For a pitch, the bytes of the elements that it counts.
  int element_bytes = 0;
  Facts facts = Facts::any(type);

  bool operator==(const ScalarArgument&) const = default;
};

/// Every kernel's scalar arguments begin with three slots of each of these, for x, y and z.
namespace slot {
inline constexpr std::uint32_t extent = 0;
inline constexpr std::uint32_t group_count = 3;
/// A launch beyond the device's limits is dispatched in parts; this is where a part starts.
inline constexpr std::uint32_t first_group = 6;
inline constexpr std::uint32_t first_free = 9;
}  // namespace slot

/// A number of elements: the i64 scalar argument in `slot` if there is one, else `fixed`.
struct Amount {
  std::int64_t fixed = 0;
  std::optional<std::uint32_t> slot;

  bool operator==(const Amount&) const = default;
};

struct Axis {
  Amount extent;
  Amount stride{.fixed = 1};

  bool operator==(const Axis&) const = default;
};

inline constexpr std::size_t most_axes = 6;

enum class Space : std::uint8_t { global, shared, per_item, constant };

struct Memory {
  Space space = Space::global;
  Access access = Access::read_write;
  /// Of all but global memory.
  std::int64_t bytes = 0;
  /// Of global memory: its place among the launch's buffers.
  std::uint32_t argument = 0;
  /// Of constant memory.
  std::string contents;
  /// Whether it is known to start at a multiple of `widest_access` bytes.
  bool aligned = false;
  /// The loops in which it is declared. Its contents do not last from one of their turns to the
  /// next.
  int loops_around = 0;
  /// For accesses with an index for each axis: x comes first, and all count elements of
  /// `element_bytes`.
  std::vector<Axis> axes;
  int element_bytes = 0;
  /// Of shared memory: the launch says how many bytes it has.
  bool sized_at_launch = false;
  /// Of global memory: the launch says which of the memories with this mark are one.
  bool may_alias = false;

  bool operator==(const Memory&) const = default;
};

/// The most bytes that one access moves. Allocations are padded to a multiple of it.
inline constexpr int widest_access = 16;

constexpr std::int64_t padded_bytes(std::int64_t bytes) {
  return (bytes + widest_access - 1) / widest_access * widest_access;
}

struct GroupShape {
  std::array<int, 3> size{1, 1, 1};
  /// The positions of a launch's extent that a group stands for.
  std::array<std::int64_t, 3> covers{1, 1, 1};
  /// The launch gives the size, in place of those two.
  bool sized_at_launch = false;

  [[nodiscard]] int items() const { return size[0] * size[1] * size[2]; }
  bool operator==(const GroupShape&) const = default;
};

/// A number that a pass leaves to the tuner.
struct PassTunable {
  std::string name;
  int value = 0;
  std::vector<int> candidates;

  bool operator==(const PassTunable&) const = default;
};

/// A pass wants launches compiled apart whose scalar argument `slot` keeps to `facts`.
struct SizeVariant {
  std::string name;
  std::uint32_t slot = 0;
  Facts facts;

  bool operator==(const SizeVariant&) const = default;
};

struct Signature {
  std::string name;
  Location where;
  /// Absent in an item kernel.
  std::optional<GroupShape> group;
  /// What the kernel needs on every device; 0 if it takes the device's.
  int subgroup_width = 0;
  std::vector<Memory> memories;
  std::vector<ScalarArgument> scalars{slot::first_free, ScalarArgument{.role = Role::size}};
  /// No item or group lies at or beyond this position.
  std::int64_t position_limit = std::int64_t{1} << 62;
  std::vector<PassTunable> tunables;
  std::vector<SizeVariant> variants;

  bool operator==(const Signature&) const = default;
};

/// The bytes that a space's memories take, each padded to `widest_access`.
std::int64_t bytes_in(const Signature& signature, Space space);

}  // namespace crosslane::ir
