#pragma once

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>
#include <crosslane/error.hpp>
#include <crosslane/library.hpp>

namespace crosslane::peers {

/// The `Entry` that a module defines as `symbol`. `file` lies in the modules' folder, and has no
/// ending. Throws `UnavailableError` if the module is of another version, or if it or a library of
/// its is absent. `needs` is what the build must have to make it.
template <class Entry>
const Entry& load_module(std::string_view file, const char* symbol, std::string_view version,
                         std::string_view needs) {
  const std::string path = fmt::format("{}/{}.so", module_folder(), file);
  if (access(path.c_str(), F_OK) != 0) {
    throw UnavailableError(
        fmt::format("not built: it needs {}, and a build with the peers", needs));
  }
  // Never closed: unloading a library that has started threads crashes.
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) throw UnavailableError(fmt::format("cannot be loaded: {}", dlerror()));
  const auto* entry = static_cast<const Entry*>(dlsym(library, symbol));
  if (!entry || entry->version != version) {
    throw UnavailableError(fmt::format("{} is from another build of Crosslane; rebuild it", path));
  }
  return *entry;
}

}  // namespace crosslane::peers
