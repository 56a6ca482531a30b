#pragma once

// Objects that have been moved from, and objects that must outlive `main`. Not for use by programs.

#include <concepts>
#include <memory>
#include <utility>

namespace crosslane::detail {

[[noreturn]] void refuse_moved_from();

/// What a public object points to. Using one that has been moved from throws `UsageError`.
template <class Pointer>
class Checked : public Pointer {
 public:
  Checked() = default;
  template <std::convertible_to<Pointer> Source>
  Checked(Source source) : Pointer(std::move(source)) {}

  auto* operator->() const {
    if (!*this) refuse_moved_from();
    return this->get();
  }
  auto& operator*() const { return *operator->(); }
};

template <class T>
using Held = Checked<std::shared_ptr<T>>;
template <class T>
using Owned = Checked<std::unique_ptr<T>>;

/// For a static variable. It is never destroyed, since a global's destructor may still need it.
template <class T>
T& lasting(T value) {
  return *new T(std::move(value));
}

/// The same for a T that cannot be moved, which is made of the `arguments`.
template <class T, class... Arguments>
T& lasting_new(Arguments&&... arguments) {
  return *new T(std::forward<Arguments>(arguments)...);
}

}  // namespace crosslane::detail
