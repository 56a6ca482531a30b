#include "core/runtime/modules.hpp"

#include "core/support/shared_library.hpp"

#include <crosslane/library.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <filesystem>

namespace crosslane::runtime {
namespace {

Module load_module(const std::filesystem::path& file) {
  Module module{.name = file.stem().string()};
  try {
    const support::SharedLibrary library({file.string()}, "install the library that it needs");
    const char* (*module_version)() = nullptr;
    library.bind(module_version, "crosslane_module_version");
    if (module_version() != version()) {
      throw UnavailableError(fmt::format("{} belongs to Crosslane {}, not {}; install again",
                                         file.string(), module_version(), version()));
    }
    backend::Backend* (*new_backend)() = nullptr;
    library.bind(new_backend, "crosslane_new_backend");
    module.backend = new_backend();
  } catch (const UnavailableError& error) {
    module.failure = error.what();
  }
  return module;
}

std::vector<Module> load_modules() {
  const std::string folder = module_folder() + "/backends";
  std::vector<Module> modules;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == ".so") modules.push_back(load_module(entry.path()));
  }
  if (modules.empty()) {
    throw UnavailableError(fmt::format(
        "there are no backends in {}; that folder must travel with the library", folder));
  }
  std::ranges::sort(modules, {}, [](const Module& module) {
    return std::pair(module.backend != nullptr ? module.backend->rank() : INT_MAX, module.name);
  });
  return modules;
}

}  // namespace

backend::Backend& Module::present() const {
  if (backend == nullptr) throw UnavailableError(failure);
  return *backend;
}

backend::Backend& Module::loaded() const {
  if (!present().has_driver()) return *backend;
  // Drivers of one vendor share their state, so one that has started counts for all.
  static const support::ForkMark first_driver;
  if (first_driver.is_inherited()) support::refuse_after_fork(name);
  return *backend;
}

const std::vector<Module>& backend_modules() {
  static const auto& modules = detail::lasting(load_modules());
  return modules;
}

const Module& find_module(std::string_view name) {
  std::string known;
  for (const Module& module : backend_modules()) {
    const bool is_alias =
        module.backend != nullptr && !name.empty() && module.backend->alias() == name;
    if (module.name == name || is_alias) return module;
    known += (known.empty() ? "" : ", ") + module.name;
  }
  throw UsageError(fmt::format("there is no backend \"{}\"; the backends are {}", name, known));
}

}  // namespace crosslane::runtime
