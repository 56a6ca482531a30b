#pragma once

#include "core/compiler/passes/items/survey.hpp"

#include <algorithm>
#include <bit>
#include <set>

namespace crosslane::passes {

/// What the access patterns say, whatever the device.
class Shapes {
 public:
  explicit Shapes(const Survey& survey) : survey_(survey) {}

  /// Whether all items along `axis` make the same turns of the loops that matter.
  [[nodiscard]] bool share_loops(std::size_t axis) const {
    return survey_.may_run_as_one && (axis == 0 || survey_.reads_y) &&
           !survey_.any([&](const Pattern& access) {
             return access.loop == nullptr ||
                    includes(survey_.dependence.control.at(access.loop), axis);
           });
  }

  /// Whether they also read the same elements there.
  [[nodiscard]] bool share_loads(std::size_t axis) const {
    return share_loops(axis) && survey_.any([&](const Pattern& access) {
      if (access.kind != ir::Kind::load || includes(access.control, axis) ||
          access.turn_stride() == 0)
        return false;

      return !includes(access.axes, axis) || access.slides_along(axis);
    });
  }

  /// Whether those loops touch nothing else.
  [[nodiscard]] bool only_share_loads() const {
    return share_loads(0) && !survey_.any([&](const Pattern& access) {
      return access.kind != ir::Kind::load || includes(access.axes, 0);
    });
  }

  /// Whether an item reads what its neighbours along `axis` do, as in a stencil.
  [[nodiscard]] bool overlaps_along(std::size_t axis) const {
    return survey_.any([&](const Pattern& near) {
      const std::optional<ir::Polynomial>& deeper = near.slopes[axis];
      if (near.kind != ir::Kind::load || !deeper || !includes(near.axes, axis)) return false;
      return survey_.any([&](const Pattern& far) {
        const ir::Polynomial next = near.index + *deeper;
        return far.memory == near.memory && (far.index == next || far.index == next + *deeper);
      });
    });
  }

  /// Whether so many separate runs of memory are read that one item keeps enough loads under way.
  [[nodiscard]] bool has_many_streams() const {
    std::set<std::pair<std::uint32_t, ir::Polynomial>> streams;
    std::size_t loads = 0;
    for (const Pattern& access : survey_.hot) {
      if (access.kind != ir::Kind::load || access.stride(0) != 1) continue;
      streams.emplace(access.memory, access.index.without_constant());
      ++loads;
    }
    return streams.size() >= 8 && 2 * loads < 3 * streams.size();
  }

  /// Whether the loops read or write elements that no other item of a tile does.
  [[nodiscard]] bool streams_in_loops() const {
    return survey_.any([&](const Pattern& access) {
      return includes(access.axes, 0) && access.turn_stride() != 0 && !access.slides_along(0) &&
             (includes(access.axes, 1) || !share_loops(1));
    });
  }

  /// An access whose neighbours in memory belong to the items along y.
  [[nodiscard]] const Pattern* transposed() const {
    const auto found = std::ranges::find_if(survey_.hot, [](const Pattern& access) {
      return access.stride(1) == 1 && access.slopes[0] && access.stride(0).value_or(16) >= 16;
    });
    return found == survey_.hot.end() ? nullptr : &*found;
  }

  [[nodiscard]] bool is_aligned(const Pattern& access, std::size_t axis = 0) const {
    return access.is_aligned &&
           access.bytes << std::min(survey_.zero_bits(access, axis), 4) >= ir::widest_access;
  }

  [[nodiscard]] bool gathers() const {
    return survey_.any([](const Pattern& access) { return !access.slopes[0]; });
  }

  /// The access by which items walk their own rows, if they make the same turns.
  [[nodiscard]] const Pattern* even_walk() const {
    const auto found = std::ranges::find_if(survey_.hot, [&](const Pattern& access) {
      return access.walks_own_row() && !includes(access.control, 0) &&
             may_unroll(survey_.function, *access.loop);
    });
    return found == survey_.hot.end() ? nullptr : &*found;
  }

  /// Of one turn of the longest loop that matters, or else of the kernel.
  [[nodiscard]] int work() const {
    int most = 1;
    for (const Pattern& access : survey_.hot) {
      const ir::Region& body =
          access.loop != nullptr ? access.loop->regions[0] : survey_.function.body;
      most = std::max(most, work_of(survey_.function, body));
    }
    return most;
  }

  /// Whether it has no loop, and calls functions such as `exp`, whose steps wait for each other.
  [[nodiscard]] bool is_one_long_chain() const {
    return !survey_.has_loop && survey_.may_run_as_one &&
           ir::any_statement(survey_.function.body, [](const ir::Statement& statement) {
             return statement.kind == ir::Kind::compute &&
                    ir::has(ir::accurate_form(statement.op), ir::OpRow::elementary);
           });
  }

  /// The registers of 4 bytes that each item keeps for itself.
  [[nodiscard]] int registers() const {
    int count = 0;
    ir::for_each_statement(survey_.function.body, [&](const ir::Statement& statement) {
      if (statement.kind == ir::Kind::declare &&
          survey_.dependence.variables[statement.target] != 0)
        count += ir::size_of(survey_.function.variables[statement.target]) > 4 ? 2 : 1;
    });
    return std::max(count, 1);
  }

 private:
  const Survey& survey_;
};

/// The most that items and turns may multiply a kernel's work by, for its compiler's sake.
inline int most_copies(const Shapes& shapes, int budget) {
  return static_cast<int>(
      std::bit_floor(static_cast<unsigned>(std::max(budget / shapes.work(), 1))));
}

}  // namespace crosslane::passes
