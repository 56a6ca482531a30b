#include "backends/common/cuda_hip/device.hpp"

#include "backends/common/cuda_hip/graph.hpp"
#include "core/compiler/emit/parameters.hpp"

#include <fmt/core.h>

#include <memory_resource>

namespace crosslane::cuda_hip {
namespace {

/// Several of HIP's calls take the legacy stream's handle for an address.
Stream* usable_stream(void* handle) {
  return reinterpret_cast<std::size_t>(handle) == legacy_stream ? nullptr
                                                                : static_cast<Stream*>(handle);
}

class GpuMemory final : public backend::Memory {
 public:
  GpuMemory(Context context, std::int64_t bytes) : context_(context) {
    context_.require(context_->allocate(&pointer_, static_cast<std::size_t>(bytes)),
                     fmt::format("allocating {} bytes on the GPU", bytes));
  }

  /// Borrows a program's memory, of which there are `bytes` from `pointer` on.
  GpuMemory(Context context, void* pointer, std::int64_t bytes)
      : context_(context), pointer_(pointer), borrowed_bytes_(bytes) {}

  ~GpuMemory() override {
    if (borrowed_bytes_ || context_.has_ended()) return;
    context_.after_all_work([&] { context_->free(pointer_); });
  }

  [[nodiscard]] backend::NativeMemory native() const override {
    return backend::NativeMemory::at(pointer_, borrowed_bytes_.value_or(0));
  }

  static std::byte* address(const backend::Memory* memory, std::int64_t offset) {
    if (memory == nullptr) return nullptr;
    return static_cast<std::byte*>(static_cast<const GpuMemory*>(memory)->pointer_) + offset;
  }

 private:
  Context context_;
  void* pointer_ = nullptr;
  std::optional<std::int64_t> borrowed_bytes_;
};

class GpuEvent final : public backend::Event {
 public:
  explicit GpuEvent(Context context) : context_(context) {
    context_.require(context_->create_event(&event_, 0), "making an event");
  }
  ~GpuEvent() override {
    if (!context_.has_ended()) context_->destroy_event(event_);
  }

  void wait() override { context_.require(context_->synchronize_event(event_), "the GPU's work"); }

  double seconds_since(const backend::Event& earlier) override {
    float milliseconds = 0;
    context_.require(
        context_->elapsed_time(&milliseconds, static_cast<const GpuEvent&>(earlier).event_, event_),
        "reading the GPU's clock");
    return milliseconds * 1e-3;
  }

  [[nodiscard]] cuda_hip::Event* handle() const { return event_; }

 private:
  Context context_;
  cuda_hip::Event* event_ = nullptr;
};

class GpuProgram final : public backend::Program {
 public:
  GpuProgram(Context context, const ir::Function& lowered, std::string binary)
      : context_(context),
        binary_(std::move(binary)),
        parameters_(emit::parameters_of(lowered)),
        group_size_(static_cast<unsigned>(lowered.group.value_or(ir::GroupShape{}).items())) {
    context_.require(context_->load_module(&module_, binary_.data()), "loading the kernel");
    const auto require = [&](Status result, std::string_view doing) {
      if (result != 0) context_->unload_module(module_);
      context_.require(result, doing);
    };
    require(context_->module_function(&function_, module_, emit::entry_name(lowered).c_str()),
            "finding the kernel in its module");
    const auto shared_bytes = static_cast<int>(ir::bytes_in(lowered, ir::Space::shared));
    require(context_.current().allow_shared_memory(function_, shared_bytes, &launch_shared_bytes_),
            "giving the kernel its shared memory");
  }

  ~GpuProgram() override {
    if (context_.has_ended()) return;
    context_.after_all_work([&] { context_->unload_module(module_); });
  }

  void launch(const backend::Dispatch& dispatch, Stream* stream) const {
    std::array<std::byte, 2048> stack;
    std::pmr::monotonic_buffer_resource room(stack.data(), stack.size());
    std::pmr::vector<std::uint64_t> values(&room);
    std::pmr::vector<void*> addresses(&room);
    values.reserve(parameters_.buffers.size() + parameters_.scalars.size());
    addresses.reserve(values.capacity());
    for (const auto [memory, argument] : parameters_.buffers) {
      const backend::BufferArgument& buffer = dispatch.buffers[argument];
      values.push_back(
          reinterpret_cast<std::uintptr_t>(GpuMemory::address(buffer.memory, buffer.offset)));
    }
    for (const auto [slot, type] : parameters_.scalars) values.push_back(dispatch.scalars[slot]);
    for (std::uint64_t& value : values) addresses.push_back(&value);
    const auto groups = [&](std::size_t dimension) {
      return static_cast<unsigned>(dispatch.count[dimension]);
    };
    context_.require(context_->launch(function_, groups(0), groups(1), groups(2), group_size_, 1, 1,
                                      launch_shared_bytes_, stream, addresses.data(), nullptr),
                     "the launch");
  }

 private:
  Context context_;
  /// HIP may read it for as long as the module is loaded.
  std::string binary_;
  emit::Parameters parameters_;
  unsigned group_size_;
  unsigned launch_shared_bytes_ = 0;
  Module* module_ = nullptr;
  Function* function_ = nullptr;
};

class GpuQueue final : public backend::Queue {
 public:
  explicit GpuQueue(Context context) : context_(context) {
    context_.require(context_->create_stream(&stream_, non_blocking_stream), "making a stream");
  }

  GpuQueue(Context context, void* borrowed)
      : context_(context), stream_(usable_stream(borrowed)), borrowed_(borrowed) {}

  ~GpuQueue() override {
    if (context_.has_ended()) return;
    context_->synchronize_stream(stream_);
    if (!borrowed_) context_->destroy_stream(stream_);
  }

  void* native() override { return borrowed_.value_or(stream_); }

  void launch(backend::Program& program, const backend::Dispatch& dispatch) override {
    static_cast<const GpuProgram&>(program).launch(dispatch, stream_);
  }

  void copy(const backend::Transfer& transfer) override {
    const auto row_bytes = static_cast<std::size_t>(transfer.row_bytes);
    const Driver& driver = context_.current();
    // The drivers' rectangles have pitches of 31 bits.
    if (transfer.rows > 1 && std::max(transfer.to.pitch, transfer.from.pitch) <= INT32_MAX) {
      return driver.require(
          driver.copy_rows(rows_of(transfer.to), rows_of(transfer.from), row_bytes,
                           static_cast<std::size_t>(transfer.rows), stream_),
          "a copy");
    }
    for (std::int64_t row = 0; row < transfer.rows; ++row) {
      driver.require(
          driver.copy(row_of(transfer.to, row), row_of(transfer.from, row), row_bytes, stream_),
          "a copy");
    }
  }

  std::unique_ptr<backend::Event> record() override {
    auto event = std::make_unique<GpuEvent>(context_);
    context_.require(context_->record_event(event->handle(), stream_), "recording an event");
    return event;
  }

  void wait(backend::Event& event) override {
    context_.require(context_->wait_for_event(stream_, static_cast<GpuEvent&>(event).handle(), 0),
                     "waiting for an event");
  }

  void finish() override {
    context_.require(context_->synchronize_stream(stream_), "the GPU's work");
  }

  std::unique_ptr<backend::Graph> make_graph(const std::function<void(Queue&)>& give,
                                             const std::optional<backend::LoopEnd>& end) override {
    // This queue's own stream may be one that cannot be captured, or that the program uses too.
    GpuQueue captured(context_);
    std::optional<LoopAddresses> loop;
    if (end) loop = {row_of(end->flag, 0), row_of(end->turns_left, 0)};
    return capture_graph(context_, {captured.stream_, [&] { give(captured); }, loop}, stream_);
  }

 private:
  static std::byte* row_of(const backend::Address& address, std::int64_t row) {
    std::byte* const first = address.memory != nullptr
                                 ? GpuMemory::address(address.memory, address.offset)
                                 : address.host;
    return first + row * address.pitch;
  }

  static Rows rows_of(const backend::Address& address) {
    return {row_of(address, 0), static_cast<std::size_t>(address.pitch), address.memory != nullptr};
  }

  Context context_;
  Stream* stream_ = nullptr;
  std::optional<void*> borrowed_;
};

class GpuDevice final : public backend::Device {
 public:
  GpuDevice(const Driver& driver, backend::Target target)
      : Device(std::move(target)), context_(driver, description().info.index) {}

  std::unique_ptr<backend::Memory> allocate(std::int64_t bytes) override {
    return std::make_unique<GpuMemory>(context_, bytes);
  }

  std::shared_ptr<void> allocate_pinned(std::int64_t bytes) override {
    void* memory = nullptr;
    context_.require(context_.current().allocate_host(&memory, static_cast<std::size_t>(bytes)),
                     fmt::format("pinning {} bytes", bytes));
    return {memory, [context = context_](void* pinned) {
              if (!context.has_ended()) context->free_host(pinned);
            }};
  }

  [[nodiscard]] bool copies_slowly(const void* host) const override {
    return context_.current().copies_slowly(const_cast<void*>(host));
  }

  std::unique_ptr<backend::Queue> new_queue() override {
    return std::make_unique<GpuQueue>(context_);
  }

  std::unique_ptr<backend::Program> load(const ir::Function& lowered,
                                         const std::string& binary) override {
    return std::make_unique<GpuProgram>(context_, lowered, binary);
  }

  std::unique_ptr<backend::Memory> adopt_memory(void* pointer) override {
    const Driver& driver = context_.current();
    const auto ask = [&](int attribute, auto fallback) {
      return driver.attribute_of(pointer, attribute, fallback);
    };
    const int index = description().info.index;
    const int owner = ask(pointer_attribute::device_index, index);
    if (owner != index && ask(pointer_attribute::memory_type, -1) == driver.device_memory_type() &&
        ask(pointer_attribute::is_managed, 0) == 0) {
      throw UsageError(fmt::format("it lies on GPU {}", owner));
    }
    if (ask(pointer_attribute::device_pointer, static_cast<void*>(nullptr)) != pointer) {
      throw UsageError(fmt::format(
          "{} does not know it as an address on this GPU; Device::buffer copies host memory",
          driver.name()));
    }
    // Where the driver knows no range, the program's count is trusted.
    const std::byte* const end = driver.allocation_end(pointer);
    return std::make_unique<GpuMemory>(
        context_, pointer, end != nullptr ? end - static_cast<std::byte*>(pointer) : INT64_MAX);
  }

  std::unique_ptr<backend::Queue> adopt_queue(void* stream) override {
    const int owner = gpu_of_stream(context_.current(), stream);
    if (owner != description().info.index)
      throw UsageError(fmt::format("it is a stream of GPU {}", owner));
    return std::make_unique<GpuQueue>(context_, stream);
  }

 private:
  Context context_;
};

}  // namespace

std::unique_ptr<backend::Device> open_device(const Driver& driver, backend::Target target) {
  return std::make_unique<GpuDevice>(driver, std::move(target));
}

int gpu_of_stream(const Driver& driver, void* stream) {
  driver.shutdown.require_ahead(driver.name());
  if (reinterpret_cast<std::size_t>(stream) == per_thread_stream)
    throw UsageError("it means another stream on each thread, and a queue is one for all");
  if (const auto index = driver.index_of(usable_stream(stream))) return *index;
  throw UsageError("it is no stream of a GPU's primary context");
}

}  // namespace crosslane::cuda_hip
