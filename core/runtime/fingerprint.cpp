#include "core/runtime/fingerprint.hpp"

#include "core/compiler/ir/text/text.hpp"
#include "core/support/hash.hpp"

#include <crosslane/library.hpp>

#include <cmath>

namespace crosslane::runtime {
namespace {

class Digest {
 public:
  template <class... T>
  void operator()(const T&... parts) {
    (add(parts), ...);
  }

  [[nodiscard]] std::uint64_t value() const { return support::hash_of(bytes_); }

 private:
  template <class T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void add(T number) {
    const auto wide = static_cast<std::uint64_t>(number);
    bytes_.append(reinterpret_cast<const char*>(&wide), sizeof(wide));
  }

  template <std::ranges::sized_range List>
  void add(const List& list) {
    add(std::size(list));
    for (const auto& element : list) add(element);
  }

  void add(const std::string& text) {
    add(text.size());
    bytes_ += text;
  }

  void add(const Tunable& tunable) { (*this)(tunable.name, tunable.value); }
  void add(const trace::OpenTunable& open) { (*this)(open.name, open.usual, open.candidates); }

  std::string bytes_;
};

}  // namespace

// The first 16 bits of a device's fingerprint stand for the version, and the rest for the device.
bool is_of_this_version(std::uint64_t device) {
  return device >> 48U == support::hash_of(version()) >> 48U;
}

std::uint64_t fingerprint_of(const backend::Description& device) {
  const DeviceInfo& info = device.info;
  Digest digest;
  digest(info.backend, info.name, info.driver, info.compiler, info.compiler_options,
         device.architecture, info.traits.compute_units, info.traits.subgroup_width,
         info.traits.vector_bytes);
  return support::hash_of(version()) >> 48U << 48U | digest.value() >> 16U;
}

std::uint64_t fingerprint_of(const trace::TracedKernel& kernel, Math math,
                             std::span<const std::uint64_t> users) {
  Digest digest;
  digest(math, kernel.tunables, kernel.open, kernel.shared, users,
         ir::print(kernel.function, ir::Locations::hidden));
  return digest.value();
}

int size_class_of(double size) { return size < 1.4 ? 0 : std::ilogb(size / 1.4) / 2 + 1; }

}  // namespace crosslane::runtime
