#pragma once

#include <crosslane/device_info.hpp>
#include <crosslane/queue.hpp>

#include <iterator>
#include <optional>

namespace crosslane {

struct Tunable {
  std::string name;
  int value = 0;

  friend auto operator<=>(const Tunable&, const Tunable&) = default;
};

struct DeviceOptions {
  Math math = Math::standard;
  /// Threads of a CPU device; 0 leaves the number to the backend.
  int threads = 0;
  /// Passes over devices without `double`, and refuses one that was asked for by name.
  bool needs_double = false;
  /// Values for `tunable`, named "kernel.name" or, for all kernels, "name".
  std::vector<Tunable> tunables;
  /// Whether the values that a `Tuner` finds are read from the tuning file, and saved in it.
  bool use_tuning_file = true;
};

/// What a kernel takes of a GPU, as its compiler reports.
struct KernelResources {
  int group_size = 0;
  /// Registers of 32 bits: each item's, and those that a subgroup has in common, if the GPU has
  /// any.
  int registers = 0;
  int scalar_registers = 0;
  /// For each item: what found no room in registers, and all of its memory off the chip, which
  /// holds that and the private arrays that are indexed at run time.
  int spilled_bytes = 0;
  int private_bytes = 0;
  /// For each group.
  int shared_bytes = 0;
  /// The share of a compute unit's places for subgroups that the kernel can fill, from 0 to 1;
  /// absent if the architecture's limits are not known.
  std::optional<double> occupancy;
};

/// What became of one kernel on one device.
struct CompiledKernel {
  std::string name;
  std::string source;
  /// The usual endings of files with such source and such a binary, with their dots.
  std::string source_extension;
  std::string binary_extension;
  /// Kept only by a device from `Device::for_target`, when that was given an architecture.
  std::string binary;
  /// The tunables that the kernel read, with the values that it got.
  std::vector<Tunable> tunables;
  /// Tracing, compiling and loading.
  double seconds = 0;
  bool from_cache = false;
  /// Comes with `binary`, where that is a GPU's machine code.
  std::optional<KernelResources> resources;
  /// The program's and the library's files whose lines the kernel's statements came from.
  std::vector<std::string> files;
  /// How the compiler has rewritten an item kernel. Each starts with the tunable that decides it.
  std::vector<std::string> rewrites;
};

/// How often subgroups ran the accesses and branches of one line of a kernel, and how many of those
/// would be slow on a GPU.
struct LineCounts {
  std::string kernel;
  std::string file;
  int line = 0;
  std::int64_t global_accesses = 0;
  std::int64_t uncoalesced = 0;
  std::int64_t shared_accesses = 0;
  std::int64_t bank_conflicts = 0;
  std::int64_t branches = 0;
  std::int64_t divergent = 0;
};

namespace detail {

struct DeviceState;

const Held<DeviceState>& state_of(const Device& device);

template <class Host>
using ElementOf = std::remove_pointer_t<decltype(std::data(std::declval<Host&>()))>;

}  // namespace detail

/// A device of one backend. Copies refer to the same one, and any thread may use it.
class Device {
 public:
  /// Opens "auto", a backend's best device ("opencl"), one by number ("opencl:1") or the first of
  /// a kind ("opencl:gpu"); "cpu" is the native CPU backend. An empty name means the value of
  /// CROSSLANE_BACKEND, else "auto". Throws `UsageError` for a name that means nothing, and
  /// `UnavailableError` for a device that is absent.
  static Device open(std::string_view name = {}, const DeviceOptions& options = {});

  /// A device that needs no hardware and runs nothing: a launch only generates the kernel's source
  /// for `backend`, and compiles it if an `architecture` is given. Reads give zeros.
  static Device for_target(std::string_view backend, std::string_view architecture = {},
                           const DeviceOptions& options = {});

  [[nodiscard]] const DeviceInfo& info() const;
  [[nodiscard]] const Traits& traits() const { return info().traits; }
  [[nodiscard]] const DeviceOptions& options() const;

  /// `count` unwritten elements.
  template <Storable T>
  [[nodiscard]] Buffer<T> buffer(std::int64_t count) const {
    return Buffer<T>(allocate(count, sizeof(T)));
  }

  /// A copy of a vector, array or span.
  template <class Host, Storable T = std::remove_const_t<detail::ElementOf<const Host>>>
  [[nodiscard]] Buffer<T> buffer(const Host& host) const {
    Buffer<T> result = buffer<T>(std::ssize(host));
    initialize(result.raw(), std::as_bytes(std::span<const T>(std::data(host), std::size(host))));
    return result;
  }

  /// A buffer that is the host's memory itself, on a device that `shares_host_memory`. The memory
  /// must outlive the buffer's use, and the host must finish the queue before it looks. Kernels
  /// may not write a buffer of const elements.
  template <class Host, Storable T = std::remove_const_t<detail::ElementOf<Host>>>
  [[nodiscard]] Buffer<T> wrap(Host&& host) const {
    static_assert(std::is_lvalue_reference_v<Host> ||
                      std::ranges::enable_borrowed_range<std::remove_cv_t<Host>>,
                  "wrap borrows its argument, which a temporary container would not survive.");
    return Buffer<T>(borrow(std::data(host), std::ssize(host), sizeof(T),
                            std::is_const_v<detail::ElementOf<Host>>));
  }

  /// `count` unwritten elements of pinned host memory.
  template <Storable T>
  [[nodiscard]] Pinned<T> pinned(std::int64_t count) const {
    return {allocate_pinned(count, sizeof(T)), static_cast<std::size_t>(count)};
  }

  /// The queue that `launch` uses.
  [[nodiscard]] const Queue& queue() const { return queue_; }

  /// Another queue, whose work may overlap that of the rest.
  [[nodiscard]] Queue new_queue() const;

  /// `queue().launch(...)`.
  template <class... P>
  void launch(const Kernel<void(P...)>& kernel, const LaunchSize& size,
              const detail::HostType<P>&... arguments) const {
    queue_.launch(kernel, size, arguments...);
  }

  /// Blocks until every queue is done.
  void finish() const;

  /// Frees the memory of dropped buffers that the device has kept for new ones.
  void release_memory() const;

  /// Every variant of a living kernel that this device has prepared, oldest first.
  [[nodiscard]] std::vector<CompiledKernel> compiled_kernels() const;

  /// All the time that this device has spent on tracing, compiling and loading kernels.
  [[nodiscard]] double compile_seconds() const;

  /// What the backend check has counted in all launches so far; nothing on other devices.
  [[nodiscard]] std::vector<LineCounts> line_counts() const;

 private:
  friend class Native;
  friend const detail::Held<detail::DeviceState>& detail::state_of(const Device& device);

  explicit Device(std::shared_ptr<detail::DeviceState> state);

  [[nodiscard]] detail::RawView allocate(std::int64_t count, std::size_t element_bytes) const;
  void initialize(const detail::RawView& fresh, std::span<const std::byte> host) const;
  [[nodiscard]] detail::RawView borrow(const void* host, std::int64_t count,
                                       std::size_t element_bytes, bool read_only) const;
  [[nodiscard]] std::shared_ptr<void> allocate_pinned(std::int64_t count,
                                                      std::size_t element_bytes) const;

  detail::Held<detail::DeviceState> state_;
  Queue queue_;
};

}  // namespace crosslane
