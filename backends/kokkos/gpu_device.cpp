#include "backends/kokkos/devices.hpp"
#include "backends/kokkos/loans.hpp"
#include "core/runtime/services.hpp"

#include <fmt/core.h>

#include <atomic>

namespace crosslane::kokkos {
namespace {

using Gpu = std::shared_ptr<backend::Device>;

class GpuCompiler final : public backend::Compiler {
 public:
  explicit GpuCompiler(Gpu gpu) : gpu_(std::move(gpu)) {}

  [[nodiscard]] ir::Function lower(const ir::Function& traced,
                                   const passes::Request& request) const override {
    return gpu_->compiler().lower(traced, request);
  }
  [[nodiscard]] std::string print(const ir::Function& lowered,
                                  const passes::Request& request) const override {
    return gpu_->compiler().print(lowered, request);
  }
  [[nodiscard]] std::string compile(const std::string& source) const override {
    return gpu_->compiler().compile(source);
  }

 private:
  Gpu gpu_;
};

/// Memory that the GPU's backend has adopted from Kokkos or, without an `allocation`, the program.
class SpaceMemory final : public backend::Memory {
 public:
  SpaceMemory(std::shared_ptr<void> allocation, std::unique_ptr<backend::Memory> adopted)
      : allocation_(std::move(allocation)), adopted_(std::move(adopted)) {}

  [[nodiscard]] backend::NativeMemory native() const override { return adopted_->native(); }

  static backend::Memory* adopted(backend::Memory* memory) {
    return memory == nullptr ? nullptr : static_cast<SpaceMemory*>(memory)->adopted_.get();
  }

 private:
  std::shared_ptr<void> allocation_;
  std::unique_ptr<backend::Memory> adopted_;
};

/// Hands a queue of the GPU's backend the memory that it knows.
class SpaceQueue final : public backend::Queue {
 public:
  explicit SpaceQueue(std::unique_ptr<backend::Queue> queue) : queue_(std::move(queue)) {}

  void launch(backend::Program& program, const backend::Dispatch& dispatch) override {
    buffers_.assign(dispatch.buffers.begin(), dispatch.buffers.end());
    for (backend::BufferArgument& buffer : buffers_)
      buffer.memory = SpaceMemory::adopted(buffer.memory);
    queue_->launch(program, {dispatch.count, buffers_, dispatch.scalars});
  }

  void copy(const backend::Transfer& transfer) override {
    backend::Transfer adopted = transfer;
    adopted.to.memory = SpaceMemory::adopted(transfer.to.memory);
    adopted.from.memory = SpaceMemory::adopted(transfer.from.memory);
    queue_->copy(adopted);
  }

  std::unique_ptr<backend::Event> record() override { return queue_->record(); }
  void wait(backend::Event& event) override { queue_->wait(event); }
  void* native() override { return queue_->native(); }
  void finish() override { queue_->finish(); }

 private:
  std::unique_ptr<backend::Queue> queue_;
  std::vector<backend::BufferArgument> buffers_;
};

class GpuSpaceDevice final : public backend::Device {
 public:
  GpuSpaceDevice(backend::Target target, Space space, Gpu gpu)
      : Device(std::move(target)),
        space_(std::move(space)),
        gpu_(std::move(gpu)),
        loans_(Loans::from(space_)) {}

  std::unique_ptr<backend::Memory> allocate(std::int64_t bytes) override {
    const std::shared_ptr<void> allocation = loans_->allocate(bytes);
    return std::make_unique<SpaceMemory>(allocation, gpu_->adopt_memory(allocation.get()));
  }

  std::unique_ptr<backend::Memory> adopt_memory(void* handle) override {
    return std::make_unique<SpaceMemory>(nullptr, gpu_->adopt_memory(handle));
  }

  std::shared_ptr<void> allocate_pinned(std::int64_t bytes) override {
    return gpu_->allocate_pinned(bytes);
  }

  [[nodiscard]] bool copies_slowly(const void* host) const override {
    return gpu_->copies_slowly(host);
  }

  /// The first queue, which is the device's own, is the space's stream.
  std::unique_ptr<backend::Queue> new_queue() override {
    return std::make_unique<SpaceQueue>(loans_->hold(
        has_queue_.exchange(true) ? gpu_->new_queue() : gpu_->adopt_queue(space_->stream)));
  }

  std::unique_ptr<backend::Queue> adopt_queue(void* handle) override {
    if (handle == space_.get()) return new_queue();
    return std::make_unique<SpaceQueue>(loans_->hold(gpu_->adopt_queue(handle)));
  }

  std::unique_ptr<backend::Program> load(const ir::Function& lowered,
                                         const std::string& binary) override {
    return gpu_->load(lowered, binary);
  }

 private:
  Space space_;
  Gpu gpu_;
  std::shared_ptr<Loans> loans_;
  std::atomic<bool> has_queue_ = false;
};

}  // namespace

std::unique_ptr<backend::Device> open_gpu_device(const Space& space, const DeviceOptions& options) {
  const Gpu gpu =
      runtime::open_named(fmt::format("{}:{}", space->gpu_backend, space->gpu_index), options);
  backend::Target target{gpu->description(), std::make_unique<GpuCompiler>(gpu)};
  target.description.shared_loader = gpu->description().loader();
  target.description.pools_memory = false;
  describe_as_kokkos(target.description.info, space->version, space->name);
  return std::make_unique<GpuSpaceDevice>(std::move(target), space, gpu);
}

}  // namespace crosslane::kokkos
