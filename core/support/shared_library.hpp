#pragma once

#include <string>
#include <vector>

namespace crosslane::support {

/// A library opened at run time. It is never closed: drivers and OpenMP do not survive that.
class SharedLibrary {
 public:
  /// Opens the first of `candidates` that loads, or throws `UnavailableError` with the first
  /// failure and `cure`.
  SharedLibrary(const std::vector<std::string>& candidates, const std::string& cure);

  /// Throws `UnavailableError` if the library lacks the function.
  template <class Function>
  void bind(Function*& function, const char* name) const {
    function = reinterpret_cast<Function*>(address_of(name));
  }

  [[nodiscard]] bool has(const char* name) const;

  /// The folder from which it was loaded.
  [[nodiscard]] std::string folder() const;

 private:
  [[nodiscard]] void* address_of(const char* name) const;

  void* handle_ = nullptr;
  std::string name_;
};

}  // namespace crosslane::support
