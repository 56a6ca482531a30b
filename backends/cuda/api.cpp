#include "backends/cuda/api.hpp"

#include "core/runtime/environment.hpp"
#include "core/runtime/shared_library.hpp"

#include <crosslane/error.hpp>

#include <dlfcn.h>
#include <fmt/core.h>

namespace crosslane::cuda {
namespace {

// NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name.
#define CROSSLANE_CUDA_BIND(member, symbol, ...) library.bind(api.member, #symbol);

std::string text_of(const Driver& api, Status result) {
  const char* text = nullptr;
  api.error_text(result, &text);
  return fmt::format("{} (CUDA error {})", text != nullptr ? text : "an unknown failure", result);
}

Driver open_driver() {
  const runtime::SharedLibrary library({"libcuda.so.1"},
                                       "it needs an NVIDIA GPU and NVIDIA's driver");
  Driver api;
  CROSSLANE_CUDA_DRIVER_FUNCTIONS(CROSSLANE_CUDA_BIND)
  const Status result = api.init(0);
  if (result == status::stub_library) {
    throw UnavailableError(
        "libcuda.so.1 is the CUDA Toolkit's stub; install NVIDIA's driver, and keep the stubs out "
        "of LD_LIBRARY_PATH");
  }
  if (result == status::no_device) {
    throw UnavailableError(
        "NVIDIA's driver sees no GPU; look at nvidia-smi and CUDA_VISIBLE_DEVICES");
  }
  if (result != 0)
    throw UnavailableError(
        fmt::format("NVIDIA's driver did not start: {}; look at nvidia-smi", text_of(api, result)));
  return api;
}

std::vector<std::string> nvrtc_candidates() {
  std::vector<std::string> folders{""};
  for (const char* name : {"CUDA_HOME", "CUDA_PATH"}) {
    const std::string_view toolkit = runtime::environment_value(name);
    if (!toolkit.empty()) folders.push_back(fmt::format("{}/lib64/", toolkit));
  }
  folders.insert(folders.end(),
                 {CROSSLANE_CUDA_LIBRARY_DIR "/", "/usr/local/cuda/lib64/", "/opt/cuda/lib64/"});
  std::vector<std::string> candidates;
  for (const std::string& folder : folders) {
    for (const char* version : {"", ".13", ".12", ".11.2"})
      candidates.push_back(fmt::format("{}libnvrtc.so{}", folder, version));
  }
  return candidates;
}

Nvrtc open_nvrtc() {
  const runtime::SharedLibrary library(
      nvrtc_candidates(),
      "install NVRTC 11.2 or later, which comes with the CUDA Toolkit, or set CUDA_HOME");
  Nvrtc api;
  CROSSLANE_NVRTC_FUNCTIONS(CROSSLANE_CUDA_BIND)
  // NVRTC opens its builtins by bare name, which finds them only if they are loaded already.
  int major = 0;
  int minor = 0;
  api.version(&major, &minor);
  dlopen(fmt::format("{}/libnvrtc-builtins.so.{}.{}", library.folder(), major, minor).c_str(),
         RTLD_LAZY);
  return api;
}

#undef CROSSLANE_CUDA_BIND

}  // namespace

const Driver& driver() {
  static const Driver api = open_driver();
  return api;
}

const Nvrtc& nvrtc() {
  static const Nvrtc api = open_nvrtc();
  return api;
}

void require(Status result, std::string_view doing) {
  if (result == 0) return;
  const std::string message = fmt::format("{} failed: {}", doing, text_of(driver(), result));
  if (result == status::out_of_memory) throw OutOfMemoryError(message);
  if (result != status::illegal_address) throw DeviceError(message);
  throw DeviceError(message +
                    "; a kernel went out of bounds, and the backend check finds the line");
}

}  // namespace crosslane::cuda
