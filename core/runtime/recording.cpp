#include "core/runtime/recording.hpp"

#include "core/runtime/state.hpp"

#include <crosslane/recording.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace crosslane {

struct detail::RecordingState {
  /// The steps, so many times over, and in a loop if it has an end. Null where there is none.
  [[nodiscard]] std::unique_ptr<backend::Graph> make_graph(
      std::int64_t times, const std::optional<backend::LoopEnd>& end = {}) const {
    const auto has_own_way = [](const runtime::Step& step) { return !step.give; };
    if (steps.empty() || given->queue->is_watched() || std::ranges::any_of(steps, has_own_way))
      return nullptr;
    const auto give = [&](backend::Queue& to) {
      for (std::int64_t turn = 0; turn < times; ++turn) {
        for (const runtime::Step& step : steps) step.give(to);
      }
    };
    return given->usable().use([&](backend::Queue& own) { return own.make_graph(give, end); });
  }

  void launch(backend::Graph& graph) const {
    given->usable().enqueue(
        {}, [] { return runtime::Activity{"kernel", "replay"}; },
        [&](backend::Queue&) { graph.launch(); });
  }

  void count(std::int64_t times) const {
    for (const runtime::Step& step : steps) *step.count += times;
  }

  /// In as many whole batches as there are in `times`. Returns the number that are left.
  std::int64_t replay_in_graphs(std::int64_t batch, std::int64_t times) {
    if (times < batch) return times;
    if (!graphs.contains(batch)) graphs[batch] = make_graph(batch);
    backend::Graph* const graph = graphs[batch].get();
    if (graph == nullptr) return times;
    for (std::int64_t turn = 0; turn < times / batch; ++turn) launch(*graph);
    count(times / batch * batch);
    return times % batch;
  }

  void replay(std::int64_t times) {
    // Starting a graph takes as long as several small kernels within one do.
    constexpr std::int64_t steps_of_a_batch = 128;
    if (steps.empty()) return;
    const std::int64_t batch = steps_of_a_batch / std::ssize(steps);
    if (batch > 1) times = replay_in_graphs(batch, times);
    if (steps.size() > 1) times = replay_in_graphs(1, times);
    for (; times > 0; --times) {
      for (const runtime::Step& step : steps) step.submit();
    }
  }

  template <class T>
  [[nodiscard]] T read_after_work(const View<T>& one) const {
    T value{};
    const Queue queue(given);
    device->staging.read_through(std::as_writable_bytes(std::span(&value, 1)), [&](auto bytes) {
      queue.read({reinterpret_cast<T*>(bytes.data()), 1}, one);
      queue.finish();
    });
    return value;
  }

  /// Null unless the device can test the flag itself.
  backend::Graph* loop_for(const View<int>& flag) {
    const auto address_of = [](const RawView& view) -> backend::Address {
      return {view.storage->memory.get(), view.offset * static_cast<int>(view.element_bytes)};
    };
    if (flag.raw().storage != loop_flag.raw().storage ||
        flag.raw().offset != loop_flag.raw().offset) {
      if (turns_left.empty())
        turns_left = View<std::int64_t>(allocate_view(device, 1, sizeof(std::int64_t)));
      loop = make_graph(1, {{address_of(flag.raw()), address_of(turns_left.raw())}});
      loop_flag = flag;
    }
    return loop.get();
  }

  std::shared_ptr<DeviceState> device;
  std::shared_ptr<QueueState> given;
  /// One replay at a time.
  std::unique_ptr<std::mutex> mutex = std::make_unique<std::mutex>();
  std::vector<runtime::Step> steps;
  View<int> loop_flag;
  View<std::int64_t> turns_left;
  /// By the times that they hold the steps. They go before what they use.
  std::map<std::int64_t, std::unique_ptr<backend::Graph>> graphs;
  std::unique_ptr<backend::Graph> loop;
};

namespace {

thread_local detail::RecordingState* open_recording = nullptr;

void require_replay(const detail::RecordingState& recording, std::int64_t times) {
  runtime::refuse_in_recording("replay another");
  recording.device->require_own();
  if (times < 0) throw UsageError(fmt::format("a recording cannot be replayed {} times", times));
}

}  // namespace

runtime::RecordingScope::RecordingScope(detail::RecordingState* recording)
    : outer_(std::exchange(open_recording, recording)) {}

runtime::RecordingScope::~RecordingScope() { open_recording = outer_; }

bool runtime::is_recording() { return open_recording != nullptr; }

void runtime::record_step(const detail::QueueState& queue, Step step) {
  if (queue.queue != open_recording->given->queue)
    refuse_in_recording("hold the work of a second queue");
  open_recording->steps.push_back(std::move(step));
}

void runtime::refuse_in_recording(std::string_view deed) {
  if (!is_recording()) return;
  throw UsageError(fmt::format(
      "a recording cannot {}; it holds only the launches, copies and fills of one queue", deed));
}

Recording::Recording(const Queue& queue, const std::function<void()>& work)
    : state_(detail::share_state(detail::RecordingState{queue.state_->device, queue.state_})) {
  runtime::refuse_in_recording("make another");
  const runtime::RecordingScope scope(state_.get());
  work();
}

void Recording::replay(std::int64_t times) const {
  require_replay(*state_, times);
  const std::scoped_lock lock(*state_->mutex);
  state_->replay(times);
}

std::int64_t Recording::replay_until(const View<int>& flag, std::int64_t most_times) const {
  detail::RecordingState& recording = *state_;
  require_replay(recording, most_times);
  require_usable(flag.raw(), *recording.device, false, "the flag");
  if (flag.size() != 1)
    throw UsageError(fmt::format("the flag has {} elements, and must have one", flag.size()));
  const std::scoped_lock lock(*recording.mutex);
  std::int64_t done = 0;
  for (; recording.read_after_work(flag) == 0 && done < most_times; ++done) {
    if (backend::Graph* const loop = recording.loop_for(flag)) {
      Queue(recording.given).write(recording.turns_left, {&most_times, 1});
      recording.launch(*loop);
      done = most_times - recording.read_after_work(recording.turns_left);
      recording.count(done);
      break;
    }
    recording.replay(1);
  }
  return done;
}

}  // namespace crosslane
