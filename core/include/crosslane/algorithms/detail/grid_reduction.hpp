#pragma once

// A `Reduction` of two or three dimensions, without its types. Not for use by programs.

#include <crosslane/algorithms/detail/parameters.hpp>
#include <crosslane/algorithms/detail/records.hpp>
#include <crosslane/axis.hpp>
#include <crosslane/device.hpp>
#include <crosslane/group.hpp>

namespace crosslane::detail {

class AnyGridReduction {
 public:
  using Point = std::array<Index, 3>;

  struct Recipe {
    int dimensions = 0;
    Monoid monoid;
    Unbound<Record(const Point&)> map;
    /// `Group::reduce` with the monoid.
    std::function<Record(const Group&, const Record&)> of_group;
    /// Called while the kernels are traced: for the program's arguments, and for partial results.
    int (*run_length)() = nullptr;
    int (*partials_run_length)() = nullptr;
  };

  static std::unique_ptr<AnyGridReduction> make(const Device& device, const std::string& name,
                                                const Recipe& recipe, Location where);
  virtual ~AnyGridReduction() = default;

  /// Without an axis, of all positions.
  virtual void enqueue(const Queue& queue, Extent extent, std::optional<Axis> axis,
                       const RawView& result, const RawArguments& arguments) = 0;
};

}  // namespace crosslane::detail
