#pragma once

#include "core/runtime/backend.hpp"
#include "core/support/fork_mark.hpp"

namespace crosslane::runtime {

struct Module {
  std::string name;
  /// Null if the module did not load.
  backend::Backend* backend = nullptr;
  std::string failure;

  /// For work without the driver. Throws `UnavailableError` if the module did not load.
  [[nodiscard]] backend::Backend& present() const;
  /// For work with the driver. Throws also if this process can no longer use that.
  [[nodiscard]] backend::Backend& loaded() const;
};

/// Every backend module beside the library, by rank. Loading one starts no driver.
const std::vector<Module>& backend_modules();

/// The module with this name or alias; throws `UsageError` if there is none.
const Module& find_module(std::string_view name);

}  // namespace crosslane::runtime
