#pragma once

// The stop test, which decides on a device whether an iteration goes on.
//
// A pass over iterate k finds the residual of that iterate and makes iterate k + 1. So the decision
// on step k falls one pass late, while iterate k is still there, and takes no product of its own.

#include <crosslane/algorithms/reduce.hpp>
#include <crosslane/crosslane.hpp>

#include <cmath>

namespace crosslane::workloads::linear_systems {

/// `running` is not zero, so that a device that only generates source, and reads zeros, stops.
namespace status {
inline constexpr int out_of_steps = 0;
inline constexpr int running = 1;
inline constexpr int converged = 2;
inline constexpr int diverged = 3;
}  // namespace status

/// A run that ends with a scaled residual above this has diverged.
inline constexpr int hopeless_residual = 1000;

/// What residuals are measured against: b, in a unit near its largest component. In what is
/// *scaled*, each equation is divided by its diagonal entry, so that its own scale does not count.
template <class T>
struct Yardstick {
  T inverse_unit = 1, length = 1;
  T scaled_inverse_unit = 1, scaled_length = 1;
};

/// What a pass finds, over some or all components.
template <class T>
struct Findings {
  /// Of the old iterate's residual, in a unit that keeps them from overflowing.
  T squares, scaled_squares;
  /// The largest change from the old iterate to the new, and the largest component of the new.
  T change, largest;
};

template <class T>
struct State {
  /// The last step that was judged, with its change and its residuals.
  std::int64_t steps = -1;
  T change = 0, residual = 0, scaled_residual = 0;
  /// What is known so far of the step after it.
  T next_change = std::numeric_limits<T>::infinity(), next_largest = 0;
  int status = status::running;
  /// 1 once a step has been within the tolerance.
  int arrived = 0;
};

}  // namespace crosslane::workloads::linear_systems

CROSSLANE_STRUCT(crosslane::workloads::linear_systems::Yardstick<float>, inverse_unit, length,
                 scaled_inverse_unit, scaled_length);
CROSSLANE_STRUCT(crosslane::workloads::linear_systems::Yardstick<double>, inverse_unit, length,
                 scaled_inverse_unit, scaled_length);
CROSSLANE_STRUCT(crosslane::workloads::linear_systems::Findings<float>, squares, scaled_squares,
                 change, largest);
CROSSLANE_STRUCT(crosslane::workloads::linear_systems::Findings<double>, squares, scaled_squares,
                 change, largest);
CROSSLANE_STRUCT(crosslane::workloads::linear_systems::State<float>, steps, change, residual,
                 scaled_residual, next_change, next_largest, status, arrived);
CROSSLANE_STRUCT(crosslane::workloads::linear_systems::State<double>, steps, change, residual,
                 scaled_residual, next_change, next_largest, status, arrived);

namespace crosslane::workloads::linear_systems {

template <class T>
Value<Findings<T>> findings_at(const Index& i, const In<T>& next, const In<T>& residuals,
                               const In<T>& x, const In<T>& weight_roots,
                               const Value<Yardstick<T>>& b) {
  const Value<T> found = residuals[i];
  const Value<T> residual = found * b.inverse_unit;
  const Value<T> root = weight_roots[i];
  const Value<T> scaled = found * root * root;
  const Value<T> component = next[i];
  const Value<T> change = abs(component - x[i]);
  return {residual * residual, scaled * scaled, change, abs(component)};
}

template <class T>
Value<Findings<T>> merge_findings(const Value<Findings<T>>& a, const Value<Findings<T>>& b) {
  return {a.squares + b.squares, a.scaled_squares + b.scaled_squares, max(a.change, b.change),
          max(a.largest, b.largest)};
}

/// Judges one more step. Each comparison is one that a NaN fails.
///
/// The scaled residual gives the verdict. The plain one, to which the scales of the unknowns do not
/// matter, may ask for further steps as long as they gain something.
template <class T>
void decide(const InOut<State<T>>& state, const Out<int>& has_stopped,
            const Value<Findings<T>>& found, const Value<Yardstick<T>>& b,
            const Value<T>& tolerance, const Index& most_steps) {
  const Value<State<T>> old = state[0];
  if_(old.status == status::running, [&] {
    const Index steps = old.steps + 1;
    const Value<T> residual = sqrt(found.squares) / b.length;
    const Value<T> scaled_length = sqrt(found.scaled_squares);
    const Value<T> scaled = scaled_length / b.scaled_length;
    const Value<bool> settled = old.next_change < tolerance * max(old.next_largest, 1);
    const Value<bool> plain_is_within = residual < tolerance;
    // An unknown that dwarfs the scaled b leaves a rounding error that does so too.
    const Value<T> rounding = old.next_largest * (4 * std::numeric_limits<T>::epsilon());
    const Value<bool> is_rounding = scaled_length < rounding * b.scaled_inverse_unit;
    const Value<bool> excused = plain_is_within & is_rounding;
    const Value<bool> within = settled & (excused | (scaled < tolerance));
    const Value<bool> arrived = within | (old.arrived != 0);
    const Value<bool> plain_falls = residual < old.residual;
    const Value<bool> falls = plain_falls | (scaled < old.scaled_residual);
    const Value<bool> is_last = steps >= most_steps;

    Var<int> verdict = status::running;
    if_(is_last, [&] {
      verdict = select(scaled <= hopeless_residual, Value(status::out_of_steps), status::diverged);
    });
    if_(within & plain_is_within, [&] { verdict = status::converged; });
    if_(arrived & (is_last | !falls), [&] { verdict = status::converged; });
    if_(!isfinite(old.next_largest), [&] { verdict = status::diverged; });
    state[0] = Value<State<T>>(steps, old.next_change, residual, scaled, found.change,
                               found.largest, verdict, cast<int>(arrived));
    has_stopped[0] = cast<int>(verdict != status::running);
  });
}

template <class T>
void decide_on_findings(InOut<State<T>> state, Out<int> has_stopped, In<Findings<T>> findings,
                        Value<Yardstick<T>> b, Value<T> tolerance, Index most_steps) {
  decide<T>(state, has_stopped, findings[0], b, tolerance, most_steps);
}

/// Up to this order, a second launch would take longer than one group does for all the findings.
inline constexpr std::int64_t largest_order_for_one_group = reduction_tile;

template <class T>
void survey_and_decide(InOut<State<T>> state, Out<int> has_stopped, In<T> next, In<T> residuals,
                       In<T> x, In<T> weight_roots, Value<Yardstick<T>> b, Value<T> tolerance,
                       Index most_steps) {
  const Group group(streaming_group_size<T>(1024));
  const int run = math_mode() == Math::exact ? 1 : elements_per_access<T>();
  const auto term = [&](const Index& i) {
    return findings_at<T>(i, next, residuals, x, weight_roots, b);
  };
  const auto found = reduce_tile(group, 0, x.size(), Findings<T>{}, term, merge_findings<T>, run);
  if_(group.item() == 0, [&] { decide<T>(state, has_stopped, found, b, tolerance, most_steps); });
}

/// The inverse of a unit near the largest component, and the vector's length in that unit.
template <class T, class Component>
std::pair<T, T> unit_and_length(std::size_t order, Component component) {
  T largest = 0;
  for (std::size_t i = 0; i < order; ++i) largest = std::max(largest, std::abs(component(i)));
  if (largest == 0) return {1, 1};
  const T inverse_unit = 1 / std::max(largest, std::numeric_limits<T>::min());
  double squares = 0;
  for (std::size_t i = 0; i < order; ++i) squares += std::pow(component(i) * inverse_unit, 2);
  return {inverse_unit, static_cast<T>(std::sqrt(squares))};
}

template <class T>
class Referee {
 public:
  static constexpr State<T> first_state{};

  /// The kernels' names begin with `name`.
  Referee(const Device& device, const std::string& name, std::span<const T> b,
          std::span<const T> diagonal)
      : queue_(device.queue()),
        state_(device.buffer<State<T>>(1)),
        has_stopped_(device.buffer<int>(1)),
        findings_(device.buffer<Findings<T>>(1)),
        survey_(device, name + "_norms", Findings<T>{}, findings_at<T>, merge_findings<T>),
        decide_(name + "_decide", decide_on_findings<T>),
        survey_and_decide_(name + "_stop", survey_and_decide<T>) {
    std::tie(b_.inverse_unit, b_.length) =
        unit_and_length<T>(b.size(), [&](std::size_t i) { return b[i]; });
    std::tie(b_.scaled_inverse_unit, b_.scaled_length) =
        unit_and_length<T>(b.size(), [&](std::size_t i) { return b[i] / diagonal[i]; });
    // A residual is scaled by two products with such a root. A division would be slower, and the
    // weight itself may be beyond the range of T.
    std::vector<T> roots(diagonal.begin(), diagonal.end());
    for (T& root : roots) root = std::sqrt(b_.scaled_inverse_unit) / std::sqrt(std::abs(root));
    weight_roots_ = device.buffer(roots);
  }

  /// Goes back to before the first step.
  void restore() const {
    static constexpr int no = 0;
    queue_.write(state_, std::span(&first_state, 1));
    queue_.write(has_stopped_, std::span(&no, 1));
  }

  /// Judges the pass that found the `residuals` of `x` and made `next`.
  void judge(const View<T>& x, const View<T>& next, const View<T>& residuals, T tolerance,
             std::int64_t most_steps) {
    if (x.size() <= largest_order_for_one_group) {
      return queue_.launch(survey_and_decide_, Groups{1}, state_, has_stopped_, next, residuals, x,
                           weight_roots_, b_, tolerance, most_steps);
    }
    survey_.enqueue(queue_, x.size(), findings_, next, residuals, x, weight_roots_, b_);
    queue_.launch(decide_, 1, state_, has_stopped_, findings_, b_, tolerance, most_steps);
  }

  [[nodiscard]] const Buffer<State<T>>& state() const { return state_; }
  [[nodiscard]] const Buffer<int>& has_stopped() const { return has_stopped_; }

 private:
  Queue queue_;
  Yardstick<T> b_;
  Buffer<T> weight_roots_;
  Buffer<State<T>> state_;
  Buffer<int> has_stopped_;
  Buffer<Findings<T>> findings_;
  Reduction<Findings<T>(In<T>, In<T>, In<T>, In<T>, Value<Yardstick<T>>)> survey_;
  Kernel<decltype(decide_on_findings<T>)> decide_;
  Kernel<decltype(survey_and_decide<T>)> survey_and_decide_;
};

}  // namespace crosslane::workloads::linear_systems
