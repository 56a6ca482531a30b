#include "core/runtime/host_device.hpp"
#include "core/runtime/ir_target.hpp"
#include "core/runtime/line_profile.hpp"
#include "core/runtime/modules.hpp"
#include "core/runtime/recording.hpp"
#include "core/runtime/selection.hpp"
#include "core/runtime/state.hpp"

#include <crosslane/work_counts.hpp>

#include <fmt/core.h>

namespace crosslane {
namespace {

Queue make_queue(const std::shared_ptr<detail::DeviceState>& device,
                 std::shared_ptr<detail::GuardedQueue> queue) {
  return Queue(std::make_shared<detail::QueueState>(detail::QueueState{device, std::move(queue)}));
}

}  // namespace

std::shared_ptr<detail::DeviceState> detail::DeviceState::open(
    std::unique_ptr<backend::Device> opened, const DeviceOptions& given,
    runtime::KernelStore::Goal goal, std::unique_ptr<backend::Queue> main) {
  return {new DeviceState(std::move(opened), given, goal, std::move(main)),
          [](DeviceState* dropped) {
            if (!dropped->is_parents()) delete dropped;
          }};
}

const detail::Held<detail::DeviceState>& detail::state_of(const Device& device) {
  if (!device.state_) refuse_moved_from();
  return device.state_;
}

WorkCounts work_counts(const Device& device) {
  const auto& state = detail::state_of(device);
  return {state->launches, state->uploads, state->downloads, state->copies};
}

std::vector<std::shared_ptr<detail::GuardedQueue>> detail::DeviceState::all_queues() {
  const std::scoped_lock lock(queues_mutex);
  return queues;
}

void detail::DeviceState::finish_all(const GuardedQueue* spared) {
  require_own();
  const std::int64_t reuses = early_reuses;
  for (const auto& queue : all_queues()) {
    if (queue.get() != spared) queue->finish();
  }
  if (spared == nullptr) finished_reuses = reuses;
  give_back_excess();
}

std::shared_ptr<detail::GuardedQueue> detail::DeviceState::add_queue(
    std::unique_ptr<backend::Queue> queue) {
  std::unique_lock lock(queues_mutex);
  std::erase_if(queues, [](const auto& older) {
    const bool dropped = older.use_count() == 1;
    if (dropped) older->finish();
    return dropped;
  });
  const auto added =
      queues.emplace_back(std::make_shared<GuardedQueue>(std::move(queue), timeline.get()));
  added->observe(observer.get());
  lock.unlock();
  if (finished_reuses == early_reuses) return added;
  for (const auto& older : all_queues()) older->precede({&added, 1});
  return added;
}

Device::Device(std::shared_ptr<detail::DeviceState> state)
    : state_(std::move(state)), queue_(make_queue(state_, state_->main_queue)) {}

Device Device::open(std::string_view name, const DeviceOptions& options) {
  if (runtime::is_observed()) return Device(runtime::open_observed(name, options));
  return Device(detail::DeviceState::open(runtime::open_named(name, options), options,
                                          runtime::KernelStore::Goal::run));
}

Device Device::for_target(std::string_view backend, std::string_view architecture,
                          const DeviceOptions& options) {
  using Goal = runtime::KernelStore::Goal;
  auto idle =
      runtime::make_idle_device(backend == runtime::ir_target_name
                                    ? runtime::ir_target(architecture)
                                    : runtime::find_module(backend).present().target(architecture));
  return Device(detail::DeviceState::open(
      std::move(idle), options, architecture.empty() ? Goal::keep_source : Goal::keep_binary));
}

const DeviceInfo& Device::info() const { return state_->info(); }

const DeviceOptions& Device::options() const { return state_->options; }

Queue Device::new_queue() const {
  state_->require_own();
  return make_queue(state_, state_->add_queue(state_->device->new_queue()));
}

void Device::finish() const {
  runtime::refuse_in_recording("wait for the device");
  state_->finish_all();
}

void Device::release_memory() const {
  state_->require_own();
  state_->pool.release();
}

void Device::initialize(const detail::RawView& fresh, std::span<const std::byte> host) const {
  const runtime::RecordingScope at_once(nullptr);
  queue_.write_raw(fresh, host);
  queue_.finish();
}

std::vector<CompiledKernel> Device::compiled_kernels() const { return state_->kernels.reports(); }

double Device::compile_seconds() const { return state_->kernels.seconds(); }

std::vector<LineCounts> Device::line_counts() const {
  const auto* const profile = dynamic_cast<const runtime::LineProfile*>(state_->device.get());
  return profile != nullptr ? profile->line_counts() : std::vector<LineCounts>();
}

detail::RawView Device::allocate(std::int64_t count, std::size_t element_bytes) const {
  return detail::allocate_view(detail::state_of(*this), count, element_bytes);
}

detail::RawView Device::borrow(const void* host, std::int64_t count, std::size_t element_bytes,
                               bool read_only) const {
  if (!info().shares_host_memory) {
    throw UsageError(
        fmt::format("{} cannot wrap host memory; copy it with Device::buffer", info().id));
  }
  const std::int64_t bytes =
      detail::checked_bytes(count, element_bytes, info().max_buffer_bytes, info());
  state_->require_own();
  auto storage = detail::share_state(detail::Storage{
      state_, nullptr, {nullptr, reinterpret_cast<std::uintptr_t>(host)}, read_only});
  if (bytes > 0) storage->memory = state_->device->wrap(const_cast<void*>(host), bytes);
  return {.storage = std::move(storage), .element_bytes = element_bytes, .extents = {count, 1, 1}};
}

std::shared_ptr<void> Device::allocate_pinned(std::int64_t count, std::size_t element_bytes) const {
  static const DeviceInfo& host = detail::lasting([] {
    DeviceInfo described{.id = "the host"};
    runtime::describe_host_memory(described);
    return described;
  }());
  state_->require_own();
  const std::int64_t bytes = detail::checked_bytes(count, element_bytes, host.memory_bytes, host);
  if (bytes == 0) return nullptr;
  std::shared_ptr<void> memory = runtime::allocate_known_pinned(*state_->device, bytes);
  // Copies may still be under way when the program drops it.
  return {memory.get(), [memory, device = state_](void*) mutable {
            if (device->is_parents()) return void(detail::lasting(memory));
            try {
              device->finish_all();
            } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch)
              // A failed device copies no more.
            }
            memory.reset();
          }};
}

}  // namespace crosslane
