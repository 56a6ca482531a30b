#pragma once

#include "core/compiler/ir/function.hpp"

#include <crosslane/traits.hpp>

#include <compare>
#include <functional>

namespace crosslane::passes {

/// Sizes up to this leave room in 32 bits for the sums that indices are made of.
inline constexpr std::int64_t small_limit = std::int64_t{1} << 30;

/// What a launch promises about its arguments. Each variant is compiled apart.
struct Variant {
  /// No extent, and no buffer's count of scalars, exceeds `small_limit`.
  bool small = false;
  /// Every buffer starts at a multiple of 16 bytes, and every pitch is one.
  bool aligned = false;
  /// The buffers are too large for the cache, so what is written need not pass through it.
  bool streaming = false;

  /// Of an item kernel over many rows of up to 128 items: their length, rounded up to a power of
  /// two. Else 0.
  std::uint8_t short_row = 0;
  /// An item kernel's launch has fewer than four rows, which would leave most of a group idle.
  bool few_rows = false;
  /// How many times an item kernel's launch would fill the device: 0, or a power of two.
  std::uint8_t room = 0;
  /// For each of the function's `variants`: 0 unless it holds. Then 1 or, if it has the name
  /// `known_value`, the argument itself.
  static constexpr std::size_t most_promises = 8;
  static constexpr std::string_view known_value = "known";
  std::array<std::uint8_t, most_promises> promises{};
  /// A bit for each memory that is worth a private copy, and bytes that hold any one of them.
  std::uint32_t small_tallies = 0;
  std::int32_t tally_bytes = 0;

  [[nodiscard]] bool has_small_tally(std::uint32_t memory) const {
    return memory < 32 && (small_tallies >> memory & 1U) != 0;
  }
  auto operator<=>(const Variant&) const = default;
};

struct Request {
  Traits traits;
  Variant variant;
  Math math = Math::standard;
  /// For item kernels on devices that run them in groups.
  int item_group_size = 256;
  /// False if someone has chosen that size.
  bool may_shrink_groups = false;
};

/// What a backend knows of its device's instructions.
struct Instructions {
  /// Atomically, and with no loop.
  bool adds_global_floats = false;
  bool adds_shared_floats = false;
  /// `/` and `sqrt` of floats call subroutines, and `HopefulDivision` gives their very bits.
  bool divides_in_subroutines = false;
};

struct Pass {
  std::string_view name;
  std::function<ir::Function(ir::Function)> run;
  /// False where the device or the mode has no use for it.
  bool is_wanted = true;
};

using Pipeline = std::vector<Pass>;

/// A pass with copies of the arguments that follow its function.
template <class Run, class... Settings>
auto with(Run pass, Settings... settings) {
  return [=](ir::Function&& function) { return pass(std::move(function), settings...); };
}

/// A pass that only throws, or leaves the function as it is.
inline auto checking(void (*check)(const ir::Function&)) {
  return [=](ir::Function function) {
    check(function);
    return function;
  };
}

/// What every kernel goes through once it is recorded, so that `check` too sees the result.
Pipeline after_tracing(const Traits& traits, Math math);

/// Brings the many ways to write an item kernel to the few forms that its rewrites know.
Pipeline tidying();

/// For a device on which each item is a thread. The result is a group kernel.
Pipeline for_threads(const Request& request, Instructions instructions);

/// For a device on which items are the lanes of vectors.
Pipeline for_lanes(const Request& request);

/// Runs the passes that are wanted, at least one, and verifies the result's structure. With
/// CROSSLANE_DUMP_IR set, it prints the function after each.
ir::Function run(const Pipeline& pipeline, ir::Function function);

/// These run their pipelines, and verify that the device has room for the result.
ir::Function lower_for_threads(const ir::Function& traced, const Request& request,
                               Instructions instructions);
ir::Function lower_for_lanes(const ir::Function& traced, const Request& request);

}  // namespace crosslane::passes
