#pragma once

// The whole contract between the library and a backend. A backend is a module in the folder
// crosslane/backends, named after the backend, that ends with CROSSLANE_BACKEND(its class).

#include "core/compiler/ir/function.hpp"
#include "core/compiler/passes/pipeline.hpp"

#include <crosslane/device.hpp>
#include <crosslane/error.hpp>

#include <functional>
#include <memory>

namespace crosslane::trace {
struct TracedKernel;
}

namespace crosslane::backend {

/// A base for objects that are only ever held by pointer.
class Interface {
 public:
  Interface() = default;
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  virtual ~Interface() = default;
};

/// Where memory starts. Two places within the same `object` are `address`es apart, in bytes.
struct Place {
  /// Null for the address space of the process; else an allocation, which is aligned.
  const void* object = nullptr;
  std::uintptr_t address = 0;
};

/// Memory as the backend's own API knows it.
struct NativeMemory {
  /// Null if there is none to give to a program.
  void* handle = nullptr;
  bool is_address = false;
  Place place;
  /// Of adopted memory: the bytes from its start to the end of the allocation, and its access.
  std::int64_t bytes = 0;
  bool read_only = false;

  static NativeMemory at(void* address, std::int64_t bytes = 0) {
    return {address, true, {nullptr, reinterpret_cast<std::uintptr_t>(address)}, bytes};
  }
};

/// Device memory. Its destructor must let the work that uses it finish.
class Memory : public Interface {
 public:
  [[nodiscard]] virtual NativeMemory native() const { return {.place = {this}}; }
};

/// A kernel that is ready to run. Its destructor must let its launches finish.
class Program : public Interface {};

/// Makes a program of one variant of a kernel.
using Loader =
    std::function<std::unique_ptr<Program>(const ir::Function& lowered, const std::string& binary)>;

/// Runs a kernel's function once more, as for a device with those traits.
using Tracer = std::function<trace::TracedKernel(const Traits&)>;

class Event : public Interface {
 public:
  virtual void wait() = 0;
  /// Both have happened, on this device.
  virtual double seconds_since(const Event& earlier) = 0;
};

/// Bytes of device memory from `offset` on or, without `memory`, host memory.
struct Address {
  Memory* memory = nullptr;
  std::int64_t offset = 0;
  std::byte* host = nullptr;
  /// From one row of a transfer to the next.
  std::int64_t pitch = 0;
};

/// Never empty, and never from the host to the host.
struct Transfer {
  Address to;
  Address from;
  std::int64_t row_bytes = 0;
  std::int64_t rows = 1;
};

struct BufferArgument {
  /// Null for an empty view.
  Memory* memory = nullptr;
  std::int64_t offset = 0;
  std::int64_t bytes = 0;
  /// In bytes, for a view of several rows; else 0.
  std::int64_t row_bytes = 0, row_pitch = 0, plane_bytes = 0, plane_pitch = 0;

  [[nodiscard]] bool has_gaps() const {
    return row_bytes != row_pitch || plane_bytes != plane_pitch;
  }

  /// Whether this byte, counted from `offset`, lies between the view's rows or planes.
  [[nodiscard]] bool is_gap(std::int64_t byte) const {
    if (!has_gaps()) return false;
    const std::int64_t in_plane = byte % plane_pitch;
    return in_plane >= plane_bytes || in_plane % row_pitch >= row_bytes;
  }
};

/// Never empty, and within the device's `max_groups`.
struct Dispatch {
  /// Groups or, if the lowered function is still an item kernel, items.
  std::array<std::int64_t, 3> count{};
  std::span<const BufferArgument> buffers;
  /// By slot; each value lies in the first bytes of its word.
  std::span<const std::uint64_t> scalars;
};

/// Work that a driver has prepared as a whole, for the queue that made it.
class Graph : public Interface {
 public:
  /// Counts as a call to that queue.
  virtual void launch() = 0;
};

/// After each turn a loop lowers the i64 at `turns_left`. It ends once that is 0, or the i32 at
/// `flag` is not.
struct LoopEnd {
  Address flag, turns_left;
};

/// In order. The library makes one call at a time to each queue.
class Queue : public Interface {
 public:
  virtual void launch(Program& program, const Dispatch& dispatch) = 0;
  virtual void copy(const Transfer& transfer) = 0;
  virtual std::unique_ptr<Event> record() = 0;
  virtual void wait(Event& event) = 0;
  virtual void finish() = 0;
  virtual void* native() { throw UsageError("the device has no queues to share"); }
  /// Of the launches and copies that `give` gives to a queue, in a loop if that has an `end`. Null
  /// if the driver cannot make it.
  virtual std::unique_ptr<Graph> make_graph(const std::function<void(Queue&)>& /*give*/,
                                            const std::optional<LoopEnd>& /*end*/) {
    return nullptr;
  }
};

struct InspectedBinary {
  std::string binary;
  std::optional<KernelResources> resources;
};

/// Turns traced kernels into binaries for one kind of device, which need not be present.
class Compiler : public Interface {
 public:
  [[nodiscard]] virtual ir::Function lower(const ir::Function& traced,
                                           const passes::Request& request) const = 0;
  /// Empty if the device needs no source.
  [[nodiscard]] virtual std::string print(const ir::Function& lowered,
                                          const passes::Request& request) const = 0;
  [[nodiscard]] virtual std::string compile(const std::string& source) const = 0;
  /// As `compile`, for a kernel with groups of `group_size`, and with what the compiler reports.
  [[nodiscard]] virtual InspectedBinary inspect(const std::string& source,
                                                int /*group_size*/) const {
    return {compile(source)};
  }
};

/// All that the library knows about a device, or about a target without one.
struct Description {
  DeviceInfo info;
  std::string source_extension;
  std::string binary_extension;
  /// With `loader` and `info`'s name and compiler, all that a binary depends on besides its source.
  std::string architecture;
  std::array<std::int64_t, 3> max_groups{INT64_MAX, INT64_MAX, INT64_MAX};
  /// A dispatch's groups along x, times the threads of a group, are at most this.
  std::int64_t max_threads_along_x = INT64_MAX;
  /// Such a device names an access out of bounds itself, and better than the launch could.
  bool checks_accesses = false;
  /// Set by devices that load the same binaries as another backend's, to share them in the cache.
  std::string shared_loader;
  /// False where the memory of a dropped buffer must go back to its owner at once.
  bool pools_memory = true;

  /// What loads the binaries.
  [[nodiscard]] std::string loader() const {
    return shared_loader.empty() ? info.backend + '\n' + info.driver : shared_loader;
  }
};

struct Target {
  Description description;
  std::unique_ptr<Compiler> compiler;
};

/// Any thread may call a device.
class Device : public Interface {
 public:
  explicit Device(Target target) : target_(std::move(target)) {}

  [[nodiscard]] const Description& description() const { return target_.description; }
  [[nodiscard]] const Compiler& compiler() const { return *target_.compiler; }

  /// `bytes` is a positive multiple of `ir::widest_access`, and so is the address.
  virtual std::unique_ptr<Memory> allocate(std::int64_t bytes) = 0;
  /// Called only if the device `shares_host_memory`.
  virtual std::unique_ptr<Memory> wrap(void* /*host*/, std::int64_t /*bytes*/) {
    throw InternalError("the device cannot wrap host memory");
  }
  virtual std::shared_ptr<void> allocate_pinned(std::int64_t bytes) = 0;
  /// Whether a copy would gain from going through pinned memory, unless `host` is some of that.
  [[nodiscard]] virtual bool copies_slowly(const void* /*host*/) const { return false; }
  virtual std::unique_ptr<Queue> new_queue() = 0;
  /// Starts what this thread's first launch would have to, so that no kernel is charged for it.
  virtual void warm_up() {}
  virtual std::unique_ptr<Program> load(const ir::Function& lowered, const std::string& binary) = 0;
  /// Called once for each trace, whose variants the result loads. `tracer` lasts only for the call.
  virtual Loader loader_for(const trace::TracedKernel& /*kernel*/, const Tracer& /*tracer*/) {
    return [this](const auto& lowered, const auto& binary) { return load(lowered, binary); };
  }

  /// These two borrow a program's handle, or throw `UsageError` with what is wrong with "it".
  virtual std::unique_ptr<Memory> adopt_memory(void* /*handle*/) {
    throw UsageError("the device has no memory of its own; Device::wrap takes the host's");
  }
  virtual std::unique_ptr<Queue> adopt_queue(void* /*handle*/) {
    throw UsageError("the device has no queues to share");
  }

 private:
  Target target_;
};

class Backend : public Interface {
 public:
  /// Among devices of one kind, "auto" takes the backend with the lowest rank.
  [[nodiscard]] virtual int rank() const = 0;
  /// False if its devices still work in the child of a `fork`.
  [[nodiscard]] virtual bool has_driver() const { return true; }
  /// Another name for the backend, if any.
  [[nodiscard]] virtual std::string_view alias() const { return {}; }
  /// At least one, or `UnavailableError` with the reason and the cure.
  virtual std::vector<DeviceInfo> devices() = 0;
  /// A device that "backend:name" opens although `devices` does not list it.
  virtual std::optional<DeviceInfo> unlisted_device(std::string_view /*name*/) { return {}; }
  virtual std::unique_ptr<Device> open(const DeviceInfo& info, const DeviceOptions& options) = 0;
  /// The device of a program's queue, in that queue's context.
  virtual std::unique_ptr<Device> open_on(void* /*queue*/, const DeviceOptions& /*options*/) {
    throw UsageError("it needs no context from the program; call Device::open");
  }
  /// With an empty architecture the compiler is never asked to compile.
  virtual Target target(std::string_view architecture) = 0;
};

}  // namespace crosslane::backend

// The contract is internal and may change with any version, so a module must match exactly.
#define CROSSLANE_BACKEND(Class)                                                                   \
  extern "C" [[gnu::visibility("default")]] const char* crosslane_module_version() {               \
    return CROSSLANE_VERSION;                                                                      \
  }                                                                                                \
  extern "C" [[gnu::visibility("default")]] crosslane::backend::Backend* crosslane_new_backend() { \
    return new Class; /* NOLINT(bugprone-macro-parentheses): a type */                             \
  }
