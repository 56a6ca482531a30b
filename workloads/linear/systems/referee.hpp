#pragma once

#include <crosslane/algorithms/reduce.hpp>

#include <span>
#include <string>

#include "workloads/linear/systems/state.hpp"

namespace crosslane::workloads::linear_systems {

/// The stop test: decides on a device whether an iteration goes on.
template <class T>
class Referee {
 public:
  /// The kernels' names begin with `name`.
  Referee(const Device& device, const std::string& name, std::span<const T> b,
          std::span<const T> diagonal);

  /// Goes back to before the first step.
  void restore() const;

  /// Judges the pass that found the `residuals` of `x` and made `next`.
  void judge(const View<T>& x, const View<T>& next, const View<T>& residuals, T tolerance,
             std::int64_t most_steps);

  [[nodiscard]] const Buffer<State<T>>& state() const { return state_; }

  static constexpr State<T> first_state{};

 private:
  Queue queue_;
  Yardstick<T> b_;
  Buffer<T> weight_roots_;
  Buffer<State<T>> state_;
  Buffer<Findings<T>> findings_;
  Reduction<Findings<T>(In<T>, In<T>, In<T>, In<T>, Value<Yardstick<T>>)> survey_;
  Kernel<void(InOut<State<T>>, In<Findings<T>>, Value<Yardstick<T>>, Value<T>, Index)> decide_;
  Kernel<void(InOut<State<T>>, In<T>, In<T>, In<T>, In<T>, Value<Yardstick<T>>, Value<T>, Index)>
      survey_and_decide_;
};

extern template class Referee<float>;
extern template class Referee<double>;

}  // namespace crosslane::workloads::linear_systems
