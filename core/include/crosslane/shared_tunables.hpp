#pragma once

#include <crosslane/device.hpp>

#include <functional>

namespace crosslane {

namespace detail {

/// `SharedTunables` without its type.
class SharedChoice {
 public:
  using Kernels = std::vector<Held<const KernelDefinition>>;

  /// `choose` gives the bytes of the first `Fixed` argument of each of the kernels.
  SharedChoice(std::string name, std::function<std::string()> choose, Kernels kernels,
               Location where);

  /// `fixed` holds the bytes of the kernels' further `Fixed` arguments.
  template <class T>
  [[nodiscard]] T get(const Device& device, std::int64_t size,
                      const std::string& fixed = {}) const {
    T value;
    std::memcpy(&value, bytes(device, size, fixed).data(), sizeof(T));
    return value;
  }

 private:
  [[nodiscard]] const std::string& bytes(const Device& device, std::int64_t size,
                                         const std::string& fixed) const;

  Held<const KernelDefinition> definition_;
};

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(T)};
}

template <class P>
inline constexpr bool is_fixed = false;
template <class T>
inline constexpr bool is_fixed<Fixed<T>> = true;

}  // namespace detail

/// Tunables on which several kernels, or a kernel and the host, must agree. The host asks for a T
/// once for each job, and hands it to the kernels as their `Fixed<T>`.
template <class T>
class SharedTunables {
 public:
  /// `choose` makes a T from `tunable`, `constraint`, `traits` and `math_mode`, as a kernel called
  /// `name` would. Tuned values are dropped when it or one of the `kernels` changes.
  template <class... Signature>
  SharedTunables(std::string name, std::function<T()> choose, const Kernel<Signature>&... kernels)
      : choice_(std::move(name),
                [function = std::move(choose)] { return detail::bytes_of(function()); },
                {definition_of(kernels)...}, {}) {}

  /// For a job of that size, which is counted in any unit that grows with the work.
  [[nodiscard]] T operator()(const Device& device, std::int64_t size) const {
    return choice_.get<T>(device, size);
  }

 private:
  template <class... P>
  static auto definition_of(const Kernel<void(P...)>& kernel) {
    static_assert((0 + ... + detail::is_fixed<P>) == 1 && (std::is_same_v<P, Fixed<T>> || ...),
                  "A kernel of SharedTunables<T> takes a Fixed<T>, and no other Fixed argument.");
    return kernel.raw();
  }

  detail::SharedChoice choice_;
};

}  // namespace crosslane
