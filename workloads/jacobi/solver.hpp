#pragma once

#include <memory>
#include <span>
#include <string>

#include "workloads/jacobi/linear_system.hpp"
#include "workloads/run.hpp"

namespace crosslane::workloads::jacobi {

/// Systems up to this order have their iterates in the history.
inline constexpr std::size_t largest_recorded_order = 100;

struct Settings {
  double tolerance = 0;
  std::int64_t most_steps = 0;
  /// Where `Run::result` saves each step's change and residual, or nothing.
  std::string history;
};

/// A run whose step goes from `x` to `next`, and which is solved from zero into `next`.
template <class T>
[[nodiscard]] std::unique_ptr<Run> start_solver(const Device& device, const LinearSystem<T>& system,
                                                const Settings& settings, std::span<const T> x,
                                                std::span<T> next);

}  // namespace crosslane::workloads::jacobi
