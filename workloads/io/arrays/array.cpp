#include "workloads/io/arrays/array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace crosslane::io {
namespace {

template <class T, class Held>
std::vector<T> rounded_to(const std::vector<Held>& held, const std::string& source,
                          Warnings& warnings) {
  using Wide = std::conditional_t<std::is_same_v<Held, double>, double, Exact>;
  std::vector<T> values(held.begin(), held.end());
  if constexpr (std::numeric_limits<Held>::digits <= std::numeric_limits<T>::digits) return values;
  bool integer_changed = false;
  bool out_of_range = false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Wide value = held[i];
    const T rounded = values[i];
    if (rounded == value) continue;
    if ((std::isinf(rounded) || rounded == 0) && !std::exchange(out_of_range, true)) {
      warnings.push_back(fmt::format("{}: {} is beyond the range of f32 and becomes {}", source,
                                     static_cast<double>(value), rounded));
    }
    // Every large double is whole, but one beyond 64 bits is no count or identifier.
    if (!integer_changed && std::fabs(value) <= 0x1p64 && value == std::floor(value)) {
      integer_changed = true;
      warnings.push_back(changed_integer_warning(source, spell_exactly(value), rounded,
                                                 sizeof(T) == 4 ? "f32" : "f64"));
    }
  }
  return values;
}

}  // namespace

long double number_at(const Numbers& numbers, std::size_t index) {
  return std::visit([=](const auto& held) { return static_cast<long double>(held[index]); },
                    numbers);
}

Numbers to_numbers(std::size_t count, const std::function<Exact(std::size_t)>& at,
                   bool are_integers) {
  const auto as = [&]<class T>(T) {
    std::vector<T> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<T>(at(i));
    return values;
  };
  Exact least = 0;
  Exact most = 0;
  bool fit_double = true;
  for (std::size_t i = 0; i < count; ++i) {
    const Exact value = at(i);
    least = std::min(least, value);
    most = std::max(most, value);
    fit_double = fit_double && (std::isnan(value) || static_cast<double>(value) == value);
  }
  if (are_integers && count > 0) {
    if (least >= -0x1p63 && most < 0x1p63) return as(std::int64_t{});
    if (least == 0) return as(std::uint64_t{});
  }
  return fit_double ? Numbers(as(double{})) : Numbers(as(Exact{}));
}

std::size_t Array::columns() const {
  std::size_t count = 1;
  for (std::size_t axis = 1; axis < shape.size(); ++axis) count *= shape[axis];
  return count;
}

bool Array::is_vector() const {
  return std::count_if(shape.begin(), shape.end(), [](std::size_t n) { return n != 1; }) <= 1;
}

template <class T>
std::vector<T> Array::take(Warnings& warnings) {
  if (auto* const same = std::get_if<std::vector<T>>(&values)) return std::move(*same);
  return std::visit(
      [&](auto& held) { return rounded_to<T>(std::exchange(held, {}), source, warnings); }, values);
}
template std::vector<float> Array::take(Warnings&);
template std::vector<double> Array::take(Warnings&);

std::string describe_shape(const std::vector<std::size_t>& shape) {
  return fmt::format("{}", fmt::join(shape, "x"));
}

}  // namespace crosslane::io
