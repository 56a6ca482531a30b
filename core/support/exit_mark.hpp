#pragma once

#include <crosslane/error.hpp>

#include <atomic>
#include <cstdlib>
#include <string>

namespace crosslane::support {

/// Static objects are destroyed newest first. So those of a library that was opened at run time go
/// before a global of the program, whose destructor may still use a device. A mark tells when that
/// begins. It must itself last to the end.
class ExitMark {
 public:
  /// To be called after the library may have made static objects.
  void place() {
    on_exit([](int /*status*/, void* self) { static_cast<ExitMark*>(self)->is_passed_ = true; },
            this);
  }

  [[nodiscard]] bool is_passed() const { return is_passed_; }

  /// Throws `UnavailableError` if `library` may be gone.
  void require_ahead(std::string_view library) const {
    if (!is_passed()) return;
    throw UnavailableError("the program is ending, and " + std::string(library) +
                           " has shut down; do this before main returns");
  }

 private:
  std::atomic<bool> is_passed_ = false;
};

}  // namespace crosslane::support
