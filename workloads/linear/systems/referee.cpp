#include "workloads/linear/systems/referee.hpp"

#include <cmath>
#include <utility>

#include "workloads/linear/systems/kernels.hpp"

namespace crosslane::workloads::linear_systems {
namespace {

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
Yardstick<T> yardstick_of(std::span<const T> b, std::span<const T> diagonal) {
  const auto plain = unit_and_length<T>(b.size(), [&](std::size_t i) { return b[i]; });
  const auto scaled =
      unit_and_length<T>(b.size(), [&](std::size_t i) { return b[i] / diagonal[i]; });
  return {plain.first, plain.second, scaled.first, scaled.second};
}

/// A residual is scaled by two products with such a root. A division would be slower, and the
/// weight itself may be beyond the range of T.
template <class T>
std::vector<T> weight_roots_of(std::span<const T> diagonal, T inverse_unit) {
  std::vector<T> roots(diagonal.size());
  for (std::size_t i = 0; i < roots.size(); ++i)
    roots[i] = std::sqrt(inverse_unit) / std::sqrt(std::abs(diagonal[i]));
  return roots;
}

}  // namespace

template <class T>
Referee<T>::Referee(const Device& device, const std::string& name, std::span<const T> b,
                    std::span<const T> diagonal)
    : queue_(device.queue()),
      b_(yardstick_of(b, diagonal)),
      weight_roots_(device.buffer(weight_roots_of(diagonal, b_.scaled_inverse_unit))),
      state_(device.buffer<State<T>>(1)),
      findings_(device.buffer<Findings<T>>(1)),
      survey_(device, name + "_norms", Findings<T>{}, findings_at<T>, merge_findings<T>),
      decide_(name + "_decide", decide_on_findings<T>),
      survey_and_decide_(name + "_stop", survey_and_decide<T>) {}

template <class T>
void Referee<T>::restore() const {
  queue_.write(state_, std::span(&first_state, 1));
}

template <class T>
void Referee<T>::judge(const View<T>& x, const View<T>& next, const View<T>& residuals, T tolerance,
                       std::int64_t most_steps) {
  if (x.size() <= largest_order_for_one_group) {
    return queue_.launch(survey_and_decide_, Groups{1}, state_, next, residuals, x, weight_roots_,
                         b_, tolerance, most_steps);
  }
  survey_.enqueue(queue_, x.size(), findings_, next, residuals, x, weight_roots_, b_);
  queue_.launch(decide_, 1, state_, findings_, b_, tolerance, most_steps);
}

template class Referee<float>;
template class Referee<double>;

}  // namespace crosslane::workloads::linear_systems
