// Kernels in a Kokkos execution space. This module holds no Kokkos: a program lends its own through
// <crosslane/kokkos.hpp>, and for one that has none the starter is loaded when it is needed.

#include "backends/common/simd/target.hpp"
#include "backends/kokkos/devices.hpp"
#include "backends/kokkos/find_kokkos.hpp"
#include "core/runtime/services.hpp"
#include "core/support/shared_library.hpp"

#include <crosslane/library.hpp>

#include <fmt/core.h>

#include <mutex>
#include <thread>
#include <utility>

namespace crosslane::kokkos {
namespace {

// Of the starter's Kokkos: its default space, and its library unless that is static.
constexpr std::string_view default_space = CROSSLANE_KOKKOS_SPACE;
constexpr std::string_view shared_library = CROSSLANE_KOKKOS_LIBRARY;
constexpr int default_version = CROSSLANE_KOKKOS_VERSION;

std::string starter_file() { return module_folder() + "/kokkos/starter.so"; }

/// Kokkos aborts where it finds no GPU, so this must not ask it.
DeviceInfo default_hardware() {
  if (default_space == "Cuda" || default_space == "HIP") {
    return runtime::devices_of(default_space == "Cuda" ? "cuda" : "hip").front();
  }
  DeviceInfo info = simd::host_target().description.info;
  info.traits.compute_units =
      default_space == "Serial" ? 1 : static_cast<int>(std::thread::hardware_concurrency());
  return info;
}

std::unique_ptr<backend::Device> open_space(const Space& space, const DeviceOptions& options) {
  return space->gpu_backend.empty() ? open_host_device(space, options)
                                    : open_gpu_device(space, options);
}

class KokkosBackend final : public backend::Backend {
 public:
  /// After the backends whose devices it shares.
  [[nodiscard]] int rank() const override { return 90; }

  std::vector<DeviceInfo> devices() override {
    if (default_space.empty()) {
      throw UnavailableError(
          "Crosslane was built without a Kokkos that it can use; install one "
          "(libtrilinos-kokkos-dev) or set Kokkos_ROOT, and build again");
    }
    std::error_code ignored;
    // Only loading tells whether a library that is not where the build saw it is elsewhere.
    if (!shared_library.empty() && !std::filesystem::exists(shared_library, ignored)) {
      const std::scoped_lock lock(mutex_);
      load_starter();
    }
    DeviceInfo info = default_hardware();
    describe_as_kokkos(info, default_version, default_space);
    return {info};
  }

  std::unique_ptr<backend::Device> open(const DeviceInfo& /*info*/,
                                        const DeviceOptions& options) override {
    return open_space(start(), options);
  }

  std::unique_ptr<backend::Device> open_on(void* space, const DeviceOptions& options) override {
    if (space == nullptr) throw UsageError("it is null; call crosslane::kokkos::open");
    return open_space(static_cast<detail::KokkosSpace*>(space)->shared_from_this(), options);
  }

  backend::Target target(std::string_view /*architecture*/) override {
    throw UsageError(
        "the backend kokkos runs the source of openmp, cuda or hip; name one of those");
  }

 private:
  void load_starter() {
    if (default_space_ != nullptr) return;
    const std::filesystem::path holder = find_loaded_kokkos();
    if (!holder.empty() && holder.filename() != std::filesystem::path(shared_library).filename()) {
      throw UnavailableError(
          fmt::format("{} holds a Kokkos of its own, and opening \"kokkos\" by name would start a "
                      "second; call crosslane::kokkos::open, from <crosslane/kokkos.hpp>",
                      holder.string()));
    }
    support::SharedLibrary({starter_file()}, "install the Kokkos that Crosslane was built with")
        .bind(default_space_, "crosslane_default_space");
    must_initialize_ = holder.empty();
  }

  Space start() {
    const std::scoped_lock lock(mutex_);
    // Kokkos starts once in a process, so a failure is final.
    if (!failure_.empty()) throw UnavailableError(failure_);
    load_starter();
    Space space;
    try {
      default_space_(std::exchange(must_initialize_, false), space);
    } catch (const Error&) {
      throw;
    } catch (const std::exception& error) {
      failure_ = fmt::format("Kokkos did not start: {}", error.what());
      throw UnavailableError(failure_);
    }
    return space;
  }

  std::mutex mutex_;
  void (*default_space_)(bool starts_kokkos, Space& space) = nullptr;
  bool must_initialize_ = false;
  std::string failure_;
};

}  // namespace
}  // namespace crosslane::kokkos

CROSSLANE_BACKEND(crosslane::kokkos::KokkosBackend)
