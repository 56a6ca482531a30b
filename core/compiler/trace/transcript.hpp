#pragma once

#include "core/compiler/ir/function.hpp"

namespace crosslane::trace {

struct TracedKernel;

/// The body of a traced branch or loop in the source; `arm` is 1 for that of an `else_`.
/// All those of a routine of the library count as one, at the user's line.
struct Site {
  ir::Location where;
  std::size_t arm = 0;
  bool is_loop = false;

  friend bool operator==(const Site& a, const Site& b) {
    return a.where.blamed() == b.where.blamed() && a.arm == b.arm;
  }
};

/// What a kernel's function recorded, in a form that only tells whether another run did the same.
class Transcript {
 public:
  Transcript() = default;
  /// With `left_out`, it holds only the statements outside that site's bodies.
  explicit Transcript(const TracedKernel& recorded, std::optional<Site> left_out = {});

  /// The line at which the two part, if they do.
  [[nodiscard]] std::optional<ir::Location> first_difference(const Transcript& other) const;

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  class Writer;

  struct Entry {
    std::size_t digest;
    ir::Location where;
  };

  std::vector<Entry> entries_;
};

}  // namespace crosslane::trace
