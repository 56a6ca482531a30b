#include "backends/cuda/nvrtc.hpp"

#include "core/support/environment.hpp"
#include "core/support/shared_library.hpp"

#include <crosslane/error.hpp>

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <set>

namespace crosslane::cuda {
namespace {

/// Each ends with a slash, or is empty for the loader's path.
std::vector<std::string> nvrtc_folders() {
  std::vector<std::string> folders;
  for (const char* name : {"CUDA_HOME", "CUDA_PATH"}) {
    const std::string toolkit(support::environment_value(name));
    if (!toolkit.empty()) folders.insert(folders.end(), {toolkit + "/lib64/", toolkit + "/lib/"});
  }
  folders.insert(folders.end(), {"", CROSSLANE_CUDA_LIBRARY_DIR "/", "/usr/local/cuda/lib64/",
                                 "/opt/cuda/lib64/"});
  std::set<std::string, std::greater<>> side_by_side;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/usr/local", ignored)) {
    if (entry.path().filename().string().starts_with("cuda-"))
      side_by_side.insert(entry.path().string() + "/lib64/");
  }
  folders.insert(folders.end(), side_by_side.begin(), side_by_side.end());
  return folders;
}

Nvrtc open_nvrtc(const std::string& file) {
  const support::SharedLibrary library(
      {file}, "install NVRTC 11.2 or later, which comes with the CUDA Toolkit, or set CUDA_HOME");
  NvrtcFunctions own;
  CROSSLANE_NVRTC_FUNCTIONS(CROSSLANE_BIND_FUNCTION)
  Nvrtc nvrtc{own};
  auto& [major, minor] = nvrtc.version;
  own.version(&major, &minor);
  // NVRTC opens its builtins by bare name, which finds them only if they are loaded already.
  dlopen(fmt::format("{}/libnvrtc-builtins.so.{}.{}", library.folder(), major, minor).c_str(),
         RTLD_LAZY);
  int count = 0;
  own.architecture_count(&count);
  nvrtc.capabilities.resize(static_cast<std::size_t>(count));
  own.architectures(nvrtc.capabilities.data());
  return nvrtc;
}

/// Opens one NVRTC after another, until `architecture_of` throws no `Refusal` for one.
template <class Refusal>
Toolchain first_toolchain(const std::function<std::string(const Nvrtc&)>& architecture_of) {
  std::string absence;
  std::set<std::string> refusals;
  for (const std::string& folder : nvrtc_folders()) {
    for (const char* version : {"", ".13", ".12", ".11.2"}) {
      Nvrtc nvrtc;
      try {
        nvrtc = open_nvrtc(fmt::format("{}libnvrtc.so{}", folder, version));
      } catch (const UnavailableError& error) {
        if (absence.empty()) absence = error.what();
        continue;
      }
      try {
        return {nvrtc, architecture_of(nvrtc)};
      } catch (const Refusal& error) {
        refusals.insert(error.what());
      }
    }
  }
  if (refusals.empty()) throw UnavailableError(absence);
  throw Refusal(fmt::format("{}", fmt::join(refusals, ". ")));
}

std::string architecture_for(const Nvrtc& nvrtc, int capability, Version driver) {
  const std::vector<int>& known = nvrtc.capabilities;
  const auto newer = std::ranges::upper_bound(known, capability);
  if (newer == known.begin()) {
    throw UnavailableError(fmt::format(
        "{} does not compile for compute capability {}.{}; name an older CUDA Toolkit in CUDA_HOME",
        nvrtc.name(), capability / 10, capability % 10));
  }
  // A driver loads the machine code of its whole major version, but no PTX newer than itself.
  const int nearest = *std::prev(newer);
  const bool is_known = nearest == capability;
  if (is_known ? nvrtc.version.first <= driver.first : nvrtc.version <= driver)
    return fmt::format("{}_{}", is_known ? "sm" : "compute", nearest);
  throw UnavailableError(fmt::format(
      "{} is too new for the driver, which is that of CUDA {}.{}; update the driver, or name a "
      "CUDA Toolkit of that version in CUDA_HOME",
      nvrtc.name(), driver.first, driver.second));
}

}  // namespace

std::string Nvrtc::name() const {
  return fmt::format("NVRTC {}.{}", version.first, version.second);
}

Toolchain toolchain_for(int capability, Version driver) {
  return first_toolchain<UnavailableError>(
      [&](const Nvrtc& nvrtc) { return architecture_for(nvrtc, capability, driver); });
}

Toolchain toolchain_for(std::string_view architecture) {
  return first_toolchain<UsageError>([&](const Nvrtc& nvrtc) {
    for (const int capability : nvrtc.capabilities) {
      for (const char* kind : {"sm", "compute"}) {
        if (architecture == fmt::format("{}_{}", kind, capability))
          return std::string(architecture);
      }
    }
    throw UsageError(fmt::format("{} does not know the architecture \"{}\"; it knows sm_{}",
                                 nvrtc.name(), architecture,
                                 fmt::join(nvrtc.capabilities, ", sm_")));
  });
}

}  // namespace crosslane::cuda
