#include "backends/opencl/device.hpp"

#include "backends/common/ptx/mending.hpp"
#include "backends/opencl/compiler.hpp"
#include "core/compiler/emit/parameters.hpp"
#include "core/compiler/passes/choices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

namespace crosslane::opencl {
namespace {

using Sizes = std::array<std::size_t, 3>;

std::size_t as_size(std::int64_t number) { return static_cast<std::size_t>(number); }

/// Whether a device's driver still takes calls, which it may not at the end of the program.
class Presence {
 public:
  explicit Presence(const Quirks& quirks) : lasts_(quirks.lasts_to_the_end) {}

  [[nodiscard]] bool has_ended() const { return !lasts_ && end_of_driver.is_passed(); }
  void require() const {
    if (!lasts_) end_of_driver.require_ahead("OpenCL");
  }

 private:
  bool lasts_;
};

template <class T>
T memory_property(cl_mem memory, cl_mem_info name) {
  return query_or_zero<T>(cl().clGetMemObjectInfo, memory, name);
}

template <class Handle>
Handle queue_handle(cl_command_queue queue, cl_command_queue_info name) {
  const auto handle = query_or_zero<Handle>(cl().clGetCommandQueueInfo, queue, name);
  if (handle == nullptr) throw UsageError("it is no OpenCL queue");
  return handle;
}

/// A sub-buffer lies within its parent, and a buffer that uses host memory lies there.
backend::Place place_of(cl_mem memory) {
  auto* const parent = memory_property<cl_mem>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  cl_mem whole = parent != nullptr ? parent : memory;
  const std::size_t offset =
      parent != nullptr ? memory_property<std::size_t>(memory, CL_MEM_OFFSET) : 0;
  if ((memory_property<cl_mem_flags>(whole, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) == 0) {
    return {whole, offset};
  }
  return {nullptr, memory_property<std::uintptr_t>(whole, CL_MEM_HOST_PTR) + offset};
}

/// The driver keeps a released buffer until its work is done.
class ClMemory final : public backend::Memory {
 public:
  explicit ClMemory(Owned<cl_mem> buffer) : buffer_(std::move(buffer)) {}

  [[nodiscard]] backend::NativeMemory native() const override {
    cl_mem memory = buffer_.get();
    return {
        .handle = memory,
        .place = place_of(memory),
        .bytes = static_cast<std::int64_t>(memory_property<std::size_t>(memory, CL_MEM_SIZE)),
        .read_only = (memory_property<cl_mem_flags>(memory, CL_MEM_FLAGS) & CL_MEM_READ_ONLY) != 0};
  }

  static cl_mem handle(const backend::Memory* memory) {
    return memory == nullptr ? nullptr : static_cast<const ClMemory*>(memory)->buffer_.get();
  }

 private:
  Owned<cl_mem> buffer_;
};

class ClEvent final : public backend::Event {
 public:
  ClEvent(cl_event event, Presence presence) : event_(event), presence_(presence) {}

  void wait() override {
    cl_event event = handle();
    require(cl().clWaitForEvents(1, &event), "the device's work");
  }

  double seconds_since(const Event& earlier) override {
    return 1e-9 *
           static_cast<double>(nanoseconds() - static_cast<const ClEvent&>(earlier).nanoseconds());
  }

  [[nodiscard]] cl_event handle() const {
    presence_.require();
    return event_.get();
  }

 private:
  [[nodiscard]] std::int64_t nanoseconds() const {
    std::int64_t time = 0;
    require(cl().clGetEventProfilingInfo(handle(), CL_PROFILING_COMMAND_END, sizeof(time), &time,
                                         nullptr),
            "reading the device's clock");
    return time;
  }

  Owned<cl_event> event_;
  Presence presence_;
};

class ClProgram final : public backend::Program {
 public:
  ClProgram(Owned<cl_program> program, const ir::Function& lowered)
      : program_(std::move(program)),
        kernel_(create("finding the kernel", cl().clCreateKernel, program_.get(),
                       emit::entry_name(lowered).c_str())),
        parameters_(emit::parameters_of(lowered)),
        group_size_(as_size(lowered.group.value_or(ir::GroupShape{}).items())) {}

  void launch(const backend::Dispatch& dispatch, cl_command_queue queue) {
    // A kernel object has one set of arguments, for all threads.
    const std::scoped_lock lock(mutex_);
    cl_uint next = 0;
    const auto pass = [&](std::size_t bytes, const void* value) {
      require(cl().clSetKernelArg(kernel_.get(), next++, bytes, value), "passing an argument");
    };
    for (const auto [memory, argument] : parameters_.buffers) {
      const backend::BufferArgument& buffer = dispatch.buffers[argument];
      cl_mem handle = ClMemory::handle(buffer.memory);
      pass(sizeof(cl_mem), static_cast<const void*>(&handle));
      pass(sizeof(buffer.offset), &buffer.offset);
    }
    for (const auto [slot, type] : parameters_.scalars)
      pass(as_size(ir::size_of(type)), &dispatch.scalars[slot]);
    const Sizes local{group_size_, 1, 1};
    const Sizes global{as_size(dispatch.count[0]) * group_size_, as_size(dispatch.count[1]),
                       as_size(dispatch.count[2])};
    // PoCL compiles at the first launch of a small grid, and at the first of a large one.
    bool& has_run = std::ranges::max(global) < UINT16_MAX ? has_run_small_ : has_run_large_;
    if (!has_run) require_compiler();
    require(cl().clEnqueueNDRangeKernel(queue, kernel_.get(), 3, nullptr, global.data(),
                                        local.data(), 0, nullptr, nullptr),
            "the launch");
    if (!std::exchange(has_run, true)) note_compiler_use();
  }

 private:
  Owned<cl_program> program_;
  Owned<cl_kernel> kernel_;
  emit::Parameters parameters_;
  std::size_t group_size_;
  bool has_run_small_ = false, has_run_large_ = false;
  std::mutex mutex_;
};

backend::Address row_of(backend::Address address, std::int64_t y) {
  if (address.memory == nullptr) {
    address.host += y * address.pitch;
  } else {
    address.offset += y * address.pitch;
  }
  return address;
}

cl_int enqueue_run(cl_command_queue queue, const backend::Transfer& transfer) {
  const auto& [to, from, row_bytes, rows] = transfer;
  cl_mem target = ClMemory::handle(to.memory);
  cl_mem source = ClMemory::handle(from.memory);
  const std::size_t bytes = as_size(row_bytes);
  if (source == nullptr)
    return cl().clEnqueueWriteBuffer(queue, target, CL_FALSE, as_size(to.offset), bytes, from.host,
                                     0, nullptr, nullptr);
  if (target == nullptr)
    return cl().clEnqueueReadBuffer(queue, source, CL_FALSE, as_size(from.offset), bytes, to.host,
                                    0, nullptr, nullptr);
  return cl().clEnqueueCopyBuffer(queue, source, target, as_size(from.offset), as_size(to.offset),
                                  bytes, 0, nullptr, nullptr);
}

cl_int enqueue_rectangle(cl_command_queue queue, const backend::Transfer& transfer) {
  const auto& [to, from, row_bytes, rows] = transfer;
  cl_mem target = ClMemory::handle(to.memory);
  cl_mem source = ClMemory::handle(from.memory);
  const auto origin = [](const backend::Address& address) {
    return Sizes{as_size(address.offset % address.pitch), as_size(address.offset / address.pitch),
                 0};
  };
  const Sizes region{as_size(row_bytes), as_size(rows), 1};
  const std::size_t to_pitch = as_size(to.pitch);
  const std::size_t from_pitch = as_size(from.pitch);
  if (source == nullptr) {
    return cl().clEnqueueWriteBufferRect(queue, target, CL_FALSE, origin(to).data(),
                                         origin(from).data(), region.data(), to_pitch, 0,
                                         from_pitch, 0, from.host, 0, nullptr, nullptr);
  }
  if (target == nullptr) {
    return cl().clEnqueueReadBufferRect(queue, source, CL_FALSE, origin(from).data(),
                                        origin(to).data(), region.data(), from_pitch, 0, to_pitch,
                                        0, to.host, 0, nullptr, nullptr);
  }
  return cl().clEnqueueCopyBufferRect(queue, source, target, origin(from).data(), origin(to).data(),
                                      region.data(), from_pitch, 0, to_pitch, 0, 0, nullptr,
                                      nullptr);
}

class ClQueue final : public backend::Queue {
 public:
  ClQueue(Owned<cl_command_queue> queue, Presence presence)
      : queue_(std::move(queue)), presence_(presence) {
    enlist(queue_.get());
    note_driver_start();
  }

  ~ClQueue() override {
    if (!presence_.has_ended()) cl().clFinish(queue_.get());
    delist(queue_.get());
  }

  void* native() override { return handle(); }

  void launch(backend::Program& program, const backend::Dispatch& dispatch) override {
    static_cast<ClProgram&>(program).launch(dispatch, handle());
    limit_backlog();
  }

  void copy(const backend::Transfer& transfer) override {
    // Within one buffer, a rectangle's two ends may not differ in pitch.
    const bool row_by_row =
        transfer.to.memory == transfer.from.memory && transfer.to.pitch != transfer.from.pitch;
    // NVIDIA's driver wants a whole pitch for each row of a rectangle, which the last may lack.
    backend::Transfer rectangle = transfer;
    rectangle.rows = row_by_row ? 0 : transfer.rows - 1;
    const cl_int status = rectangle.rows > 0 ? enqueue_rectangle(handle(), rectangle) : CL_SUCCESS;
    // The drivers' test takes some rectangles that only interleave for overlapping ones.
    if (status == CL_MEM_COPY_OVERLAP) {
      rectangle.rows = 0;
    } else {
      require(status, "a copy");
    }
    for (std::int64_t y = rectangle.rows; y < transfer.rows; ++y) {
      const backend::Transfer row{row_of(transfer.to, y), row_of(transfer.from, y),
                                  transfer.row_bytes, 1};
      require(enqueue_run(handle(), row), "a copy");
    }
  }

  std::unique_ptr<backend::Event> record() override {
    cl_event marker = nullptr;
    require(cl().clEnqueueMarkerWithWaitList(handle(), 0, nullptr, &marker), "recording an event");
    auto event = std::make_unique<ClEvent>(marker, presence_);
    // Another queue may come to wait for it, and would wait for ever on work that is held back.
    require(cl().clFlush(handle()), "starting the device's work");
    return event;
  }

  void wait(backend::Event& event) override {
    cl_event awaited = static_cast<ClEvent&>(event).handle();
    require(cl().clEnqueueBarrierWithWaitList(handle(), 1, &awaited, nullptr),
            "waiting for an event");
  }

  void finish() override {
    if (!presence_.has_ended()) require(cl().clFinish(handle()), "the device's work");
  }

  [[nodiscard]] cl_command_queue handle() const {
    presence_.require();
    return queue_.get();
  }

 private:
  /// Drivers keep a record of each launch that is still to run, however many there are. So the host
  /// waits for the stretch before the last, which leaves the device a whole stretch to work on.
  void limit_backlog() {
    constexpr int stretch = 4096;
    if (++launches_in_stretch_ < stretch) return;
    launches_in_stretch_ = 0;
    if (const auto older = std::exchange(end_of_stretch_, record())) older->wait();
  }

  Owned<cl_command_queue> queue_;
  Presence presence_;
  int launches_in_stretch_ = 0;
  std::unique_ptr<backend::Event> end_of_stretch_;
};

class ClDevice final : public backend::Device {
 public:
  ClDevice(Owned<cl_context> context, cl_device_id device, backend::Target target,
           Owned<cl_context> compiling)
      : Device(std::move(target)),
        context_(std::move(context)),
        compiling_(std::move(compiling)),
        device_(device),
        quirks_(quirks_of(device)),
        presence_(quirks_) {}

  std::unique_ptr<backend::Memory> allocate(std::int64_t bytes) override {
    return std::make_unique<ClMemory>(make_buffer(CL_MEM_READ_WRITE, bytes, nullptr));
  }

  std::unique_ptr<backend::Memory> wrap(void* host, std::int64_t bytes) override {
    return std::make_unique<ClMemory>(make_buffer(CL_MEM_USE_HOST_PTR, bytes, host));
  }

  /// OpenCL's pinned memory is a host-side buffer that stays mapped.
  std::shared_ptr<void> allocate_pinned(std::int64_t bytes) override {
    const auto queue = std::make_shared<ClQueue>(make_queue(), presence_);
    const std::shared_ptr buffer = make_buffer(CL_MEM_ALLOC_HOST_PTR, bytes, nullptr);
    cl_int result = CL_SUCCESS;
    void* mapped =
        cl().clEnqueueMapBuffer(queue->handle(), buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                0, as_size(bytes), 0, nullptr, nullptr, &result);
    require(result, fmt::format("pinning {} bytes", bytes));
    return {mapped, [queue, buffer](void* pinned) {
              if (end_of_driver.is_passed()) return;
              cl().clEnqueueUnmapMemObject(queue->handle(), buffer.get(), pinned, 0, nullptr,
                                           nullptr);
            }};
  }

  [[nodiscard]] bool copies_slowly(const void* /*host*/) const override {
    return !description().info.shares_host_memory && !description().info.integrated;
  }

  std::unique_ptr<backend::Queue> new_queue() override {
    return std::make_unique<ClQueue>(make_queue(), presence_);
  }

  std::unique_ptr<backend::Program> load(const ir::Function& lowered,
                                         const std::string& binary) override {
    require_compiler();
    std::string mended = binary;
    if (quirks_.takes_ptx) {
      if (ptx::may_lose_negation(mended)) mended = ptx::with_safe_negations(std::move(mended));
      if (passes::chosen(lowered, passes::Choice::many_registers) != 0)
        mended = ptx::with_all_registers(std::move(mended));
    }
    const std::size_t size = mended.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(mended.data());
    auto program = create("loading the kernel", cl().clCreateProgramWithBinary, context_.get(), 1U,
                          &device_, &size, &bytes, nullptr);
    build_program(program.get(), device_, quirks_.options());
    return std::make_unique<ClProgram>(std::move(program), lowered);
  }

  std::unique_ptr<backend::Memory> adopt_memory(void* handle) override {
    presence_.require();
    auto* const memory = static_cast<cl_mem>(handle);
    if (memory_property<cl_mem_object_type>(memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER) {
      throw UsageError("it is no OpenCL buffer");
    }
    require_own(memory_property<cl_context>(memory, CL_MEM_CONTEXT));
    if ((memory_property<cl_mem_flags>(memory, CL_MEM_FLAGS) & CL_MEM_WRITE_ONLY) != 0) {
      throw UsageError("it is write-only, and kernels may read a buffer");
    }
    require(cl().clRetainMemObject(memory), "sharing a buffer");
    return std::make_unique<ClMemory>(Owned<cl_mem>(memory));
  }

  std::unique_ptr<backend::Queue> adopt_queue(void* handle) override {
    presence_.require();
    auto* const queue = static_cast<cl_command_queue>(handle);
    require_own(context_of(queue));
    if (device_of(queue) != device_) throw UsageError("it belongs to another device");
    const auto properties = query_or_zero<cl_command_queue_properties>(cl().clGetCommandQueueInfo,
                                                                       queue, CL_QUEUE_PROPERTIES);
    if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
      throw UsageError("it runs its work out of order");
    }
    require(cl().clRetainCommandQueue(queue), "sharing a queue");
    return std::make_unique<ClQueue>(Owned<cl_command_queue>(queue), presence_);
  }

 private:
  void require_own(cl_context context) const {
    if (context == context_.get()) return;
    throw UsageError("it belongs to another context; Native::open opens a device in that one");
  }

  [[nodiscard]] Owned<cl_command_queue> make_queue() const {
    presence_.require();
    return create("making a queue", cl().clCreateCommandQueue, context_.get(), device_,
                  cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE});
  }

  Owned<cl_mem> make_buffer(cl_mem_flags flags, std::int64_t bytes, void* host) const {
    presence_.require();
    return create(fmt::format("allocating {} bytes", bytes), cl().clCreateBuffer, context_.get(),
                  flags, as_size(bytes), host);
  }

  Owned<cl_context> context_, compiling_;
  cl_device_id device_;
  Quirks quirks_;
  Presence presence_;
};

}  // namespace

std::unique_ptr<backend::Device> open_device(Owned<cl_context> context, cl_device_id device,
                                             backend::Target target, Owned<cl_context> compiling) {
  return std::make_unique<ClDevice>(std::move(context), device, std::move(target),
                                    std::move(compiling));
}

cl_context context_of(cl_command_queue queue) {
  return queue_handle<cl_context>(queue, CL_QUEUE_CONTEXT);
}

cl_device_id device_of(cl_command_queue queue) {
  return queue_handle<cl_device_id>(queue, CL_QUEUE_DEVICE);
}

}  // namespace crosslane::opencl
