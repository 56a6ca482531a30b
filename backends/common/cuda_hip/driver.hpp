#pragma once

// CUDA's driver or HIP's runtime, as the host code that they share sees it.

#include "core/support/exit_mark.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>

namespace crosslane::cuda_hip {

using Status = int;

struct Stream;
struct Event;
struct Module;
struct Function;
struct Graph;
struct ExecutableGraph;

// Both vendors give these the same values.
namespace status {
inline constexpr Status out_of_memory = 2;
inline constexpr Status deinitialized = 4;
inline constexpr Status no_device = 100;
inline constexpr Status illegal_address = 700;
inline constexpr Status not_supported = 801;
}  // namespace status

namespace pointer_attribute {
inline constexpr int memory_type = 2;
inline constexpr int device_pointer = 3;
inline constexpr int is_managed = 8;
inline constexpr int device_index = 9;
}  // namespace pointer_attribute

/// Another handle for the null stream.
inline constexpr std::size_t legacy_stream = 1;
/// The handle that stands for a different stream on each thread.
inline constexpr std::size_t per_thread_stream = 2;
inline constexpr unsigned non_blocking_stream = 1;
/// A capture that forbids other threads nothing.
inline constexpr int relaxed_capture = 2;

/// The calls in which the vendors differ only by name.
struct EntryPoints {
  Status (*device_count)(int*);
  Status (*synchronize)();
  Status (*allocate)(void**, std::size_t);
  Status (*free)(void*);
  Status (*free_host)(void*);
  Status (*pointer_attribute)(void*, int, void*);
  Status (*create_stream)(Stream**, unsigned);
  Status (*destroy_stream)(Stream*);
  Status (*synchronize_stream)(Stream*);
  Status (*wait_for_event)(Stream*, Event*, unsigned);
  Status (*create_event)(Event**, unsigned);
  Status (*destroy_event)(Event*);
  Status (*record_event)(Event*, Stream*);
  Status (*synchronize_event)(Event*);
  Status (*elapsed_time)(float*, Event*, Event*);
  Status (*load_module)(Module**, const void*);
  Status (*unload_module)(Module*);
  Status (*module_function)(Function**, Module*, const char*);
  Status (*launch)(Function*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                   Stream*, void**, void**);
  // All null in a driver without graphs.
  Status (*begin_capture)(Stream*, int);
  Status (*end_capture)(Stream*, Graph**);
  Status (*destroy_graph)(Graph*);
  Status (*instantiate)(ExecutableGraph**, Graph*, unsigned long long);
  Status (*launch_graph)(ExecutableGraph*, Stream*);
  Status (*destroy_executable)(ExecutableGraph*);
};

/// As `backend::LoopEnd`.
struct LoopAddresses {
  void* flag = nullptr;
  void* turns_left = nullptr;
};

/// The beginning of a capture into the body of a loop.
struct OpenLoop {
  /// These two are the caller's to destroy, whatever the status.
  Graph* graph = nullptr;
  Module* module = nullptr;
  /// Gives the stream what ends a turn.
  std::function<Status()> end_turn;
};

/// One end of a copy of several rows. Host and device share one address space.
struct Rows {
  void* first = nullptr;
  std::size_t pitch = 0;
  bool on_device = false;
};

/// A started driver. Its virtual functions are the calls in which the vendors differ by more.
class Driver {
 public:
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  virtual ~Driver() = default;

  /// Such as "CUDA".
  [[nodiscard]] virtual std::string_view name() const = 0;
  /// Null if the status is unknown.
  [[nodiscard]] virtual const char* text_of(Status result) const = 0;

  /// Starts a GPU for good, and returns what `make_current` takes.
  [[nodiscard]] virtual std::uintptr_t start(int index) const = 0;
  /// Directs this thread's calls to a GPU.
  virtual void make_current(std::uintptr_t context) const = 0;
  /// Nothing unless the stream can be used after `start` and `make_current` of that GPU.
  [[nodiscard]] virtual std::optional<int> index_of(Stream* stream) const = 0;

  virtual Status allocate_host(void** memory, std::size_t bytes) const = 0;
  virtual Status copy(void* to, void* from, std::size_t bytes, Stream* stream) const = 0;
  virtual Status copy_rows(const Rows& to, const Rows& from, std::size_t row_bytes,
                           std::size_t rows, Stream* stream) const = 0;

  /// Lets a kernel have its `bytes` of shared memory, and gives those that a launch must ask for.
  virtual Status allow_shared_memory(Function* /*function*/, int /*bytes*/,
                                     unsigned* at_launch) const {
    *at_launch = 0;
    return 0;
  }

  /// Makes a graph of one loop, and captures `stream` into its body.
  virtual Status begin_loop(Stream* /*stream*/, LoopAddresses /*end*/, OpenLoop* /*loop*/) const {
    return status::not_supported;
  }

  /// As `backend::Device::copies_slowly`.
  [[nodiscard]] virtual bool copies_slowly(void* /*host*/) const { return false; }

  /// The `memory_type` of a GPU's own memory.
  [[nodiscard]] virtual int device_memory_type() const = 0;
  /// The end of the allocation that holds `pointer`; null if unknown.
  [[nodiscard]] virtual std::byte* allocation_end(void* pointer) const = 0;

  template <class T>
  [[nodiscard]] T attribute_of(void* pointer, int attribute, T fallback) const {
    T value{};
    return calls.pointer_attribute(static_cast<void*>(&value), attribute, pointer) == 0 ? value
                                                                                        : fallback;
  }

  /// The driver's text, and the number.
  [[nodiscard]] std::string describe(Status result) const;

  /// Throws `DeviceError` or `OutOfMemoryError` unless a call succeeded.
  void require(Status result, std::string_view doing) const;

  EntryPoints calls{};
  /// A wait for a whole GPU fails while a stream is being captured, and spoils the capture.
  mutable std::shared_mutex capturing;
  /// Placed by a driver that does not itself refuse calls once it has shut down.
  mutable support::ExitMark shutdown;

 protected:
  Driver() = default;
};

}  // namespace crosslane::cuda_hip
