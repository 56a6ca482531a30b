#include <crosslane/native.hpp>

#include "core/runtime/modules.hpp"
#include "core/runtime/state.hpp"

#include <fmt/core.h>

namespace crosslane {
namespace {

/// Backends say what is wrong with a handle, and this says where.
template <class Action>
auto with_handle(std::string_view who, std::string_view doing, Action action) {
  try {
    return action();
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{} cannot {}: {}", who, doing, error.what()));
  }
}

void take_memory(detail::Storage& storage, void* handle, ir::Int128 bytes, std::size_t alignment) {
  if (handle == nullptr) throw UsageError("it is null");
  storage.memory = storage.device->device->adopt_memory(handle);
  const backend::NativeMemory native = storage.memory->native();
  if (bytes > native.bytes) {
    throw UsageError(fmt::format("{} bytes were asked for, and it has {}", bytes, native.bytes));
  }
  if (native.place.address % alignment != 0) {
    throw UsageError(fmt::format("its elements must start at a multiple of {} bytes", alignment));
  }
  storage.place = native.place;
  storage.read_only = storage.read_only || native.read_only;
  storage.whole_block_bytes =
      native.bytes -
      static_cast<std::int64_t>((native.place.address + native.bytes) % ir::widest_access);
}

}  // namespace

Native::Native(std::string_view backend, Device device) : device_(std::move(device)) {
  if (runtime::find_module(backend).name == device_.info().backend) return;
  throw UsageError(fmt::format("{} takes no handles of {}; open a device of that backend",
                               device_.info().id, backend));
}

Native Native::open(std::string_view backend, void* queue, const DeviceOptions& options) {
  backend::Backend& loaded = runtime::find_module(backend).loaded();
  return with_handle(backend, "open a device on this queue", [&] {
    std::unique_ptr<backend::Device> opened = loaded.open_on(queue, options);
    const DeviceInfo& info = opened->description().info;
    if (options.needs_double && !info.traits.has_double) {
      throw UnavailableError(fmt::format("{} has no double precision", info.id));
    }
    std::unique_ptr<backend::Queue> main = opened->adopt_queue(queue);
    return Native(
        backend,
        Device(runtime::observed(detail::DeviceState::open(
            std::move(opened), options, runtime::KernelStore::Goal::run, std::move(main)))));
  });
}

Queue Native::wrap_queue(void* queue) const {
  const std::shared_ptr<detail::DeviceState>& state = device_.state_;
  device_.state_->require_own();
  auto guarded = state->add_queue(with_handle(state->info().id, "wrap this queue",
                                              [&] { return state->device->adopt_queue(queue); }));
  // The device must not touch it later, when the program may have destroyed it.
  return Queue({new detail::QueueState{state, std::move(guarded)}, [](detail::QueueState* dropped) {
                  if (dropped->device->is_parents()) return;
                  dropped->queue->close();
                  delete dropped;
                }});
}

void* Native::queue(const Queue& ours) const {
  return with_handle(device_.info().id, "give out this queue", [&] {
    if (ours.state_->device != device_.state_) throw UsageError("it belongs to another device");
    return ours.state_->usable().use([](backend::Queue& queue) { return queue.native(); });
  });
}

detail::RawView Native::adopt(void* memory, std::int64_t count, std::size_t element_bytes,
                              std::size_t alignment, bool read_only) const {
  device_.state_->require_own();
  auto storage =
      detail::share_state(detail::Storage{.device = device_.state_, .read_only = read_only});
  with_handle(device_.info().id, "wrap this memory", [&] {
    if (count < 0) throw UsageError(fmt::format("a buffer cannot have {} elements", count));
    if (count > 0) take_memory(*storage, memory, ir::Int128{count} * element_bytes, alignment);
  });
  return {.storage = std::move(storage), .element_bytes = element_bytes, .extents = {count, 1, 1}};
}

NativeView Native::describe(const detail::RawView& elements, bool as_address) const {
  return with_handle(device_.info().id, "give out this view", [&]() -> NativeView {
    require_usable(elements, *device_.state_, false, "it");
    if (elements.size() == 0) return {};
    const backend::NativeMemory native = elements.storage->memory->native();
    if (native.handle == nullptr) throw UsageError("the device has no memory to share");
    if (as_address && !native.is_address) {
      throw UsageError("its memory is objects without addresses; call Native::view");
    }
    std::atomic_ref(elements.storage->was_lent) = true;
    device_.state_->finish_with_reused_memory();
    return {native.handle, elements.offset, elements.pitches[0], elements.pitches[1]};
  });
}

}  // namespace crosslane
