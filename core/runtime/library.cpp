#include <crosslane/detail/lifetime.hpp>
#include <crosslane/error.hpp>
#include <crosslane/library.hpp>

#include "core/runtime/printable.hpp"
#include "core/runtime/warning.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>
#include <mutex>

namespace crosslane {
namespace {

std::mutex warning_mutex;

std::function<void(std::string_view)>& warning_handler() {
  static auto& handler = detail::lasting(std::function<void(std::string_view)>{});
  return handler;
}

std::string find_module_folder() noexcept {
  Dl_info library{};
  dladdr(&warning_mutex, &library);
  std::error_code ignored;
  const auto file = std::filesystem::weakly_canonical(
      library.dli_fname != nullptr ? library.dli_fname : "", ignored);
  return (file.parent_path() / "crosslane").string();
}

// Found while the library loads: its path may be relative, and the program may change directory.
const std::string modules_at_load = module_folder();

}  // namespace

std::string_view version() { return CROSSLANE_VERSION; }

std::string module_folder() {
  static const std::string folder = find_module_folder();
  return folder;
}

void set_warning_handler(std::function<void(std::string_view)> handler) {
  const std::scoped_lock lock(warning_mutex);
  warning_handler() = std::move(handler);
}

void detail::refuse_moved_from() { throw UsageError("an object is used after it was moved from"); }

void runtime::warn(std::string_view message) {
  const std::scoped_lock lock(warning_mutex);
  if (warning_handler()) return warning_handler()(message);
  std::fputs(fmt::format("crosslane: warning: {}\n", printable(message)).c_str(), stderr);
}

}  // namespace crosslane
