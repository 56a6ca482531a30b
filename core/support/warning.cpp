#include "core/support/warning.hpp"

#include <crosslane/detail/lifetime.hpp>
#include <crosslane/library.hpp>
#include <crosslane/printable.hpp>

#include <fmt/core.h>

#include <mutex>

namespace crosslane {
namespace {

std::mutex warning_mutex;

std::function<void(std::string_view)>& warning_handler() {
  static auto& handler = detail::lasting(std::function<void(std::string_view)>{});
  return handler;
}

}  // namespace

void set_warning_handler(std::function<void(std::string_view)> handler) {
  const std::scoped_lock lock(warning_mutex);
  warning_handler() = std::move(handler);
}

void support::warn(std::string_view message) {
  const std::scoped_lock lock(warning_mutex);
  if (warning_handler()) return warning_handler()(message);
  std::fputs(fmt::format("crosslane: warning: {}\n", printable(message)).c_str(), stderr);
}

}  // namespace crosslane
