#include "backends/cuda/device.hpp"

#include "backends/cuda/api.hpp"
#include "core/emit/parameters.hpp"

#include <fmt/core.h>

#include <bit>

namespace crosslane::cuda {
namespace {

/// The device's primary context, which other CUDA libraries in the process use too. It is never
/// released, so that opening a device again is cheap.
class Context {
 public:
  explicit Context(int device) : driver_(&driver()) {
    require(driver_->retain_context(&context_, device), "starting the GPU");
  }

  /// The driver, with this context current on the calling thread.
  const Driver* operator->() const {
    driver_->set_context(context_);
    return driver_;
  }

  [[nodiscard]] bool has(CUstream_st* stream) const {
    CUctx_st* owner = nullptr;
    return (*this)->stream_context(stream, &owner) == 0 && owner == context_;
  }

 private:
  const Driver* driver_;
  CUctx_st* context_ = nullptr;
};

class CudaMemory final : public backend::Memory {
 public:
  CudaMemory(Context context, std::int64_t bytes) : context_(context) {
    require(context_->allocate(&pointer_, static_cast<std::size_t>(bytes)),
            fmt::format("allocating {} bytes on the GPU", bytes));
  }

  /// Borrows a program's memory, of which there are `bytes` from `pointer` on.
  CudaMemory(Context context, Pointer pointer, std::int64_t bytes)
      : context_(context), pointer_(pointer), borrowed_bytes_(bytes) {}

  ~CudaMemory() override {
    if (borrowed_bytes_) return;
    context_->synchronize();
    context_->free(pointer_);
  }

  [[nodiscard]] backend::NativeMemory native() const override {
    return backend::NativeMemory::at(std::bit_cast<void*>(pointer_), borrowed_bytes_.value_or(0));
  }

  static Pointer address(const backend::Memory* memory, std::int64_t offset) {
    return memory == nullptr
               ? 0
               : static_cast<const CudaMemory*>(memory)->pointer_ + static_cast<Pointer>(offset);
  }

 private:
  Context context_;
  Pointer pointer_ = 0;
  std::optional<std::int64_t> borrowed_bytes_;
};

class CudaEvent final : public backend::Event {
 public:
  explicit CudaEvent(Context context) : context_(context) {
    require(context_->create_event(&event_, 0), "making an event");
  }
  ~CudaEvent() override { context_->destroy_event(event_); }

  void wait() override { require(context_->synchronize_event(event_), "the GPU's work"); }

  double seconds_since(const Event& earlier) override {
    float milliseconds = 0;
    require(context_->elapsed_time(&milliseconds, static_cast<const CudaEvent&>(earlier).event_,
                                   event_),
            "reading the GPU's clock");
    return milliseconds * 1e-3;
  }

  [[nodiscard]] CUevent_st* handle() const { return event_; }

 private:
  Context context_;
  CUevent_st* event_ = nullptr;
};

class CudaProgram final : public backend::Program {
 public:
  CudaProgram(Context context, const ir::Function& lowered, const std::string& binary)
      : context_(context),
        parameters_(emit::parameters_of(lowered)),
        group_size_(static_cast<unsigned>(lowered.group.value_or(ir::GroupShape{}).items())) {
    require(context_->load_module(&module_, binary.data()), "loading the kernel");
    const Status found =
        context_->module_function(&function_, module_, emit::entry_name(lowered).c_str());
    if (found != 0) context_->unload_module(module_);
    require(found, "finding the kernel in its module");
  }

  ~CudaProgram() override {
    context_->synchronize();
    context_->unload_module(module_);
  }

  void launch(const backend::Dispatch& dispatch, CUstream_st* stream) const {
    thread_local std::vector<std::uint64_t> values;
    thread_local std::vector<void*> addresses;
    values.clear();
    addresses.clear();
    for (const auto [memory, argument] : parameters_.buffers) {
      values.push_back(CudaMemory::address(dispatch.buffers[argument].memory,
                                           dispatch.buffers[argument].offset));
    }
    for (const auto [slot, type] : parameters_.scalars) values.push_back(dispatch.scalars[slot]);
    for (std::uint64_t& value : values) addresses.push_back(&value);
    const auto groups = [&](std::size_t dimension) {
      return static_cast<unsigned>(dispatch.count[dimension]);
    };
    require(context_->launch(function_, groups(0), groups(1), groups(2), group_size_, 1, 1, 0,
                             stream, addresses.data(), nullptr),
            "the launch");
  }

 private:
  Context context_;
  emit::Parameters parameters_;
  unsigned group_size_;
  CUmod_st* module_ = nullptr;
  CUfunc_st* function_ = nullptr;
};

class CudaQueue final : public backend::Queue {
 public:
  explicit CudaQueue(Context context) : context_(context) {
    require(context_->create_stream(&stream_, non_blocking_stream), "making a stream");
  }

  CudaQueue(Context context, CUstream_st* borrowed)
      : context_(context), stream_(borrowed), owned_(false) {}

  ~CudaQueue() override {
    context_->synchronize_stream(stream_);
    if (owned_) context_->destroy_stream(stream_);
  }

  void* native() override { return stream_; }

  void launch(backend::Program& program, const backend::Dispatch& dispatch) override {
    static_cast<const CudaProgram&>(program).launch(dispatch, stream_);
  }

  void copy(const backend::Transfer& transfer) override {
    const auto row_bytes = static_cast<std::size_t>(transfer.row_bytes);
    // The driver's rectangles have pitches of 31 bits.
    if (transfer.rows > 1 && std::max(transfer.to.pitch, transfer.from.pitch) <= INT32_MAX) {
      const Copy2D rectangle{end_of(transfer.from), end_of(transfer.to), row_bytes,
                             static_cast<std::size_t>(transfer.rows)};
      return require(context_->copy_2d(&rectangle, stream_), "a copy");
    }
    for (std::int64_t row = 0; row < transfer.rows; ++row) {
      require(
          context_->copy(row_of(transfer.to, row), row_of(transfer.from, row), row_bytes, stream_),
          "a copy");
    }
  }

  std::unique_ptr<backend::Event> record() override {
    auto event = std::make_unique<CudaEvent>(context_);
    require(context_->record_event(event->handle(), stream_), "recording an event");
    return event;
  }

  void wait(backend::Event& event) override {
    require(context_->wait_for_event(stream_, static_cast<CudaEvent&>(event).handle(), 0),
            "waiting for an event");
  }

  void finish() override { require(context_->synchronize_stream(stream_), "the GPU's work"); }

 private:
  /// Host and device share one address space.
  static Pointer row_of(const backend::Address& address, std::int64_t row) {
    const Pointer first = address.memory != nullptr
                              ? CudaMemory::address(address.memory, address.offset)
                              : reinterpret_cast<Pointer>(address.host);
    return first + static_cast<Pointer>(row * address.pitch);
  }

  static CopyEnd2D end_of(const backend::Address& address) {
    return {.memory_type = address.memory != nullptr ? device_memory : host_memory,
            .host = address.host,
            .device = CudaMemory::address(address.memory, address.offset),
            .pitch = static_cast<std::size_t>(address.pitch)};
  }

  Context context_;
  CUstream_st* stream_ = nullptr;
  bool owned_ = true;
};

class CudaDevice final : public backend::Device {
 public:
  CudaDevice(int handle, backend::Target target) : Device(std::move(target)), context_(handle) {}

  std::unique_ptr<backend::Memory> allocate(std::int64_t bytes) override {
    return std::make_unique<CudaMemory>(context_, bytes);
  }

  std::shared_ptr<void> allocate_pinned(std::int64_t bytes) override {
    void* memory = nullptr;
    require(context_->allocate_host(&memory, static_cast<std::size_t>(bytes)),
            fmt::format("pinning {} bytes", bytes));
    return {memory, [context = context_](void* pinned) { context->free_host(pinned); }};
  }

  std::unique_ptr<backend::Queue> new_queue() override {
    return std::make_unique<CudaQueue>(context_);
  }

  std::unique_ptr<backend::Program> load(const ir::Function& lowered,
                                         const std::string& binary) override {
    return std::make_unique<CudaProgram>(context_, lowered, binary);
  }

  std::unique_ptr<backend::Memory> adopt_memory(void* handle) override {
    const auto pointer = reinterpret_cast<Pointer>(handle);
    const int index = description().info.index;
    const int owner = ask(pointer, pointer_attribute::device_index, index);
    if (owner != index && ask(pointer, pointer_attribute::memory_type, 0) == device_memory &&
        ask(pointer, pointer_attribute::is_managed, 0) == 0) {
      throw UsageError(fmt::format("it lies on GPU {}", owner));
    }
    if (ask(pointer, pointer_attribute::device_pointer, Pointer{0}) != pointer) {
      throw UsageError(
          "CUDA does not know it as an address on this GPU; Device::buffer copies host memory");
    }
    // Where the driver knows no range, the program's count is trusted.
    const Pointer start = ask(pointer, pointer_attribute::range_start, pointer);
    const Pointer bytes = ask(pointer, pointer_attribute::range_bytes, Pointer{INT64_MAX});
    return std::make_unique<CudaMemory>(context_, pointer,
                                        static_cast<std::int64_t>(start + bytes - pointer));
  }

  std::unique_ptr<backend::Queue> adopt_queue(void* handle) override {
    if (reinterpret_cast<std::size_t>(handle) == per_thread_stream) {
      throw UsageError("it means another stream on each thread, and a queue is one for all");
    }
    auto* const stream = static_cast<CUstream_st*>(handle);
    if (!context_.has(stream)) throw UsageError("it is no stream of this GPU's primary context");
    return std::make_unique<CudaQueue>(context_, stream);
  }

 private:
  template <class T>
  [[nodiscard]] T ask(Pointer pointer, int attribute, T fallback) const {
    T value{};
    return context_->pointer_attribute(&value, attribute, pointer) == 0 ? value : fallback;
  }

  Context context_;
};

}  // namespace

std::unique_ptr<backend::Device> open_device(int handle, backend::Target target) {
  return std::make_unique<CudaDevice>(handle, std::move(target));
}

}  // namespace crosslane::cuda
