#pragma once

#include <crosslane/device.hpp>

#include <string>
#include <utility>
#include <vector>

#include <crosslane/compare/plot.hpp>
#include "workloads/linear/systems/state.hpp"

namespace crosslane::workloads::linear_systems {

/// Each step's change and residual, and for a small system its iterate.
struct History {
  /// Systems up to this order have their iterates recorded.
  static constexpr std::size_t largest_recorded_order = 100;

  std::size_t components = 0;
  /// For each step its number, change, residual and components.
  std::vector<double> rows;

  [[nodiscard]] std::size_t steps() const { return rows.size() / (3 + components); }
  void write(const std::string& path) const;
  [[nodiscard]] Plot plot() const;
};

/// Fills a history. The numbers gather on the device, a batch of passes at a time.
template <class T>
class Recorder {
 public:
  Recorder(const Device& device, std::size_t order, std::int64_t batch, History& history)
      : queue_(device.queue()),
        components_(order <= History::largest_recorded_order ? order : 0),
        states_(device.buffer(std::vector<State<T>>(batch))),
        iterates_(device.buffer<T>(batch * components_)),
        history_(history) {
    history_ = {.components = static_cast<std::size_t>(components_)};
  }

  void note(std::int64_t slot, const View<State<T>>& state, const View<T>& iterate) {
    queue_.copy(states_.slice(slot, 1), state);
    queue_.copy(iterates_.slice(slot * components_, components_), iterate.slice(0, components_));
  }

  void collect_batch() {
    const std::vector<T> iterates = iterates_.read();
    std::vector<double>& rows = history_.rows;
    auto iterate = iterates.begin();
    for (const State<T>& state : states_.read()) {
      if (std::cmp_greater(state.steps, history_.steps())) {
        rows.insert(rows.end(), {static_cast<double>(state.steps), state.change, state.residual});
        rows.insert(rows.end(), iterate, iterate + components_);
      }
      iterate += components_;
    }
  }

 private:
  Queue queue_;
  std::int64_t components_;
  Buffer<State<T>> states_;
  Buffer<T> iterates_;
  History& history_;
};

}  // namespace crosslane::workloads::linear_systems
