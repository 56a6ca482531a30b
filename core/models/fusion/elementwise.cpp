#include "core/models/fusion/kernels.hpp"

#include <crosslane/math.hpp>

#include <algorithm>

namespace crosslane::models {
namespace {

/// The kernel of a plan. One that reads along rows has a branch for the interior, where no index
/// needs its border and so all are consecutive.
class ElementwiseTracer {
 public:
  ElementwiseTracer(const Plan& plan, int run, StepId width)
      : plan_(plan), traced_(plan), run_(run), width_(width) {}

  void trace() const {
    if (plan_.interior[0] == no_step) return store(item(), values_at(item(), false));
    run_ == 1 ? trace_one() : trace_run();
  }

 private:
  static TracedPlan::Position position_at(const Index& x) {
    return {x.handle(), item(1).handle(), item(2).handle()};
  }

  [[nodiscard]] Record values_at(const Index& x, bool in_interior) const {
    return traced_.outcomes_at(position_at(x), in_interior);
  }

  void store(const Index& x, const Record& values) const {
    traced_.store_outcomes(position_at(x), values);
  }

  [[nodiscard]] Value<bool> is_interior(const Index& first, int count) const {
    const Value<bool> after_start = first >= Index(traced_.index_step(plan_.interior[0]));
    return after_start & (first + count <= Index(traced_.index_step(plan_.interior[1])));
  }

  /// The lanes of a vector all take one branch, and the store after it can bypass the cache.
  void trace_one() const {
    constexpr int most_lanes = 16;
    Record zeros;
    for (const Outcome& outcome : plan_.outcomes)
      zeros.push_back(traced_bits(outcome.place.type, 0));
    const RecordVariable values(zeros);
    if_(is_interior(item() & -most_lanes, most_lanes), [&] {
      values.write(values_at(item(), true));
    }).else_([&] { values.write(values_at(item(), false)); });
    store(item(), values.read());
  }

  /// An item takes a run of positions, whose accesses merge into wide ones in the interior.
  void trace_run() const {
    const Index width(traced_.index_step(width_));
    const Index first = item() * run_;
    std::vector<Record> all(run_);
    if_(is_interior(first, run_), [&] {
      for (int k = 0; k < run_; ++k) all[k] = values_at(first + k, true);
      for (int k = 0; k < run_; ++k) store(first + k, all[k]);
    }).else_([&] {
      // Unrolled, this would take more registers than the interior does.
      for (const Index x : range(first, min(first + run_, width)).unroll(1)) {
        store(x, values_at(x, false));
      }
    });
  }

  const Plan& plan_;
  TracedPlan traced_;
  int run_;
  StepId width_;
};

/// Enough positions to fill a wide access to the largest elements, while the kernel stays short.
int run_of(const Plan& plan, const Traits& device) {
  constexpr int most_steps = 1024;
  if (plan.interior[0] == no_step) return 1;
  const int bytes =
      std::ranges::max(plan.buffers, {}, &detail::BufferForm::element_bytes).element_bytes;
  int run = std::max(device.access_bytes / bytes, 1);
  while (run > 1 && run * std::ssize(plan.steps) > most_steps) run /= 2;
  return run;
}

}  // namespace

void run_elementwise(const Device& device, Job job, const Shape& positions, KernelShelf& shelf,
                     Location where) {
  const int run = run_of(job.plan, device.traits());
  const StepId width = run > 1 ? job.add_length(positions[0]) : no_step;
  const builder::Kernel kernel = shelf.find(job.plan.key() + static_cast<char>(run), [&] {
    const auto body = [plan = job.plan, run, width](std::string_view /*fixed*/) {
      ElementwiseTracer(plan, run, width).trace();
    };
    return builder::Kernel("expression", body);
  });
  const Extent items{(positions[0] + run - 1) / run, positions[1], positions[2]};
  builder::launch(device.queue(), kernel, {items, where}, job.arguments);
}

}  // namespace crosslane::models
