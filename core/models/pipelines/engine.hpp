#pragma once

#include "core/models/pipelines/kernels.hpp"
#include "core/models/pipelines/tape.hpp"

#include <map>

namespace crosslane::detail::flow {

/// Runs a plan on a device, a chunk at a time. The host counts items and firings, so it never waits
/// for a kernel.
class Engine {
 public:
  Engine(const Device& device, PartPointer part);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  RawView enqueue(const Queue& queue, const RawView& output, const RawView& input, bool last);
  [[nodiscard]] std::int64_t room(std::int64_t input_size) const;
  void reset();

  [[nodiscard]] bool under_way() const { return under_way_; }
  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const Graph& graph() const { return plan_.graph; }
  [[nodiscard]] std::int64_t memory_bytes() const;

 private:
  struct State {
    RawView initial, present;
  };

  void make_kernels(Math math);
  void start(const Queue& queue);
  /// Takes a chunk, and gives at most as many items as `output` has. Returns their number.
  std::int64_t advance(const Queue& queue, const RawView& output, const RawView& input, bool last);
  /// Input that completes the last firings of fused stages, for `output_size` items in all. It
  /// repeats the last item, since a filter need not be able to take a zero.
  RawView padding(const Queue& queue, std::int64_t output_size);
  void drop_what_was_read();

  /// These bring the stages up to `end` firings.
  void run_component(const Queue& queue, int component, const Counts& end);
  void run_stage(const Queue& queue, int stage, std::int64_t end);
  void run_chains(const Queue& queue, int stage, std::int64_t end);
  void run_rounds(const Queue& queue, const Component& loop, const Counts& end);
  void launch_loop(const Queue& queue, int component, const Counts& end);

  void launch(const Queue& queue, const builder::Kernel& kernel, const LaunchSize& size,
              const builder::Arguments& bindings);
  void launch_stage(const Queue& queue, int stage, std::int64_t items, std::int64_t each);
  void bind_states(int stage, builder::Arguments& bindings) const;
  void count_firings(int stage, std::int64_t firings);
  /// Leaves a few of many firings for later, so that the next launch is aligned too.
  [[nodiscard]] std::int64_t aligned_end(int stage, std::int64_t end) const;

  Device device_;
  PartPointer part_;
  Plan plan_;
  /// So many firings are worth a launch of their own.
  std::int64_t bulk_;
  Math math_ = Math::exact;
  /// By stage, and for narrow loops by component.
  std::map<int, builder::Kernel> stage_kernels_, loop_kernels_;
  /// By channel, and by node.
  std::map<int, Tape> tapes_;
  std::map<int, State> states_;
  bool output_is_read_ = false;
  RawView padding_;

  bool under_way_ = false;
  Counts items_, firings_;
  /// The items of the input before the present chunk, and those of the output handed out.
  std::int64_t chunk_first_ = 0, delivered_ = 0;
};

}  // namespace crosslane::detail::flow
