#pragma once

// All that the backend kokkos needs of Kokkos. It is implemented in <crosslane/kokkos.hpp> and so
// compiled with the program, against the program's own Kokkos. Not for use by programs.

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace crosslane::detail {

/// An instance of an execution space, and its memory space.
class KokkosSpace : public std::enable_shared_from_this<KokkosSpace> {
 public:
  KokkosSpace() = default;
  KokkosSpace(const KokkosSpace&) = delete;
  KokkosSpace& operator=(const KokkosSpace&) = delete;
  virtual ~KokkosSpace() = default;

  /// False once Kokkos is finalized. Nothing else may then be called.
  [[nodiscard]] virtual bool is_alive() const = 0;
  /// Has `hook` called when Kokkos is finalized, while the space is still alive.
  virtual void at_finalize(std::function<void()> hook) = 0;
  /// Throws what Kokkos throws.
  virtual void* allocate(std::size_t bytes) = 0;
  /// Waits for all of Kokkos's work first.
  virtual void deallocate(void* memory, std::size_t bytes) = 0;
  /// Of a host space: calls `work` so many times in a `parallel_for`, and waits for that.
  virtual void run(const std::string& label, int times, const std::function<void()>& work) = 0;

  /// As KOKKOS_VERSION gives it.
  int version = 0;
  std::string name;
  /// Of a host space.
  int threads = 0;
  /// Of a GPU's space: the backend that drives that GPU, its number there, and the space's stream.
  std::string gpu_backend;
  int gpu_index = 0;
  void* stream = nullptr;
};

}  // namespace crosslane::detail
