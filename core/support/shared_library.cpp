#include "core/support/shared_library.hpp"

#include <crosslane/error.hpp>

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>
#include <climits>

namespace crosslane::support {

SharedLibrary::SharedLibrary(const std::vector<std::string>& candidates, const std::string& cure) {
  std::string failure;
  for (const std::string& candidate : candidates) {
    handle_ = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL);
    name_ = candidate;
    if (handle_ != nullptr) return;
    const char* reason = dlerror();  // NOLINT(concurrency-mt-unsafe): its state is per thread.
    if (failure.empty() && reason != nullptr) failure = reason;
  }
  throw UnavailableError(fmt::format("{}; {}", failure, cure));
}

bool SharedLibrary::has(const char* name) const { return dlsym(handle_, name) != nullptr; }

std::string SharedLibrary::folder() const {
  std::array<char, PATH_MAX> origin{};
  return dlinfo(handle_, RTLD_DI_ORIGIN, origin.data()) == 0 ? origin.data() : "";
}

void* SharedLibrary::address_of(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr)
    throw UnavailableError(fmt::format("{} is too old: it lacks {}", name_, name));
  return address;
}

}  // namespace crosslane::support
