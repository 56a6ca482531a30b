#include "workloads/io/arrays/array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "workloads/io/arrays/sparse.hpp"
#include "workloads/io/input.hpp"
#include "workloads/io/text/number.hpp"

namespace crosslane::io {
namespace {

std::vector<float> narrow_to_f32(const std::vector<double>& values, const std::string& source,
                                 Warnings& warnings) {
  std::vector<float> narrowed(values.size());
  bool integer_changed = false;
  bool out_of_range = false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = values[i];
    const float rounded = narrowed[i] = static_cast<float>(value);
    if (static_cast<double>(rounded) == value) continue;
    if (!out_of_range && (std::isinf(rounded) || rounded == 0)) {
      out_of_range = true;
      warnings.push_back(
          fmt::format("{}: {} is beyond the range of f32 and becomes {}", source, value, rounded));
    }
    // Every large double is whole, but one beyond 64 bits is no count or identifier.
    if (!integer_changed && std::fabs(value) <= 0x1p64 && value == std::floor(value)) {
      integer_changed = true;
      warnings.push_back(
          changed_integer_warning(source, fmt::format("{:.0f}", value), rounded, "f32"));
    }
  }
  return narrowed;
}

static_assert(std::numeric_limits<long double>::digits >= 64);

/// Of the numbers that `double` cannot hold, `Held` has only integers.
template <class T, class Held>
std::vector<T> rounded_integers(const std::vector<Held>& numbers, const std::string& source,
                                Warnings& warnings) {
  if constexpr (std::numeric_limits<Held>::digits > std::numeric_limits<T>::digits) {
    const auto changed = std::ranges::find_if(numbers, [](Held number) {
      return std::islessgreater(static_cast<long double>(number), static_cast<T>(number));
    });
    if (changed != numbers.end()) {
      warnings.push_back(changed_integer_warning(source, spell_exactly(*changed),
                                                 static_cast<T>(*changed),
                                                 std::is_same_v<T, float> ? "f32" : "f64"));
    }
  }
  return std::vector<T>(numbers.begin(), numbers.end());
}

}  // namespace

template <class T>
std::vector<T> convert(std::vector<double> values, const std::string& source, Warnings& warnings) {
  if constexpr (std::is_same_v<T, float>) {
    return narrow_to_f32(std::exchange(values, {}), source, warnings);
  } else {
    return values;
  }
}
template std::vector<float> convert(std::vector<double>, const std::string&, Warnings&);
template std::vector<double> convert(std::vector<double>, const std::string&, Warnings&);

long double number_at(const Numbers& numbers, std::size_t index) {
  return std::visit([=](const auto& held) { return static_cast<long double>(held[index]); },
                    numbers);
}

std::string spell_exactly(long double number) {
  if (std::fabs(number) < 0x1p64L && number == std::floor(number))
    return fmt::format("{:.0f}", number);
  std::string text;
  append_number(text, static_cast<double>(number));
  return text;
}

std::size_t Array::size() const { return rows() * columns(); }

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
  return std::visit(
      [&]<class Held>(std::vector<Held>& held) -> std::vector<T> {
        std::vector<Held> taken = std::move(held);
        if constexpr (std::is_same_v<Held, T>) {
          return taken;
        } else if constexpr (std::is_integral_v<Held>) {
          return rounded_integers<T>(taken, source, warnings);
        } else if constexpr (std::is_same_v<Held, long double>) {
          return convert<T>(rounded_integers<double>(taken, source, warnings), source, warnings);
        } else if constexpr (std::is_same_v<Held, double>) {
          return narrow_to_f32(taken, source, warnings);
        } else {
          return {taken.begin(), taken.end()};
        }
      },
      values);
}
template std::vector<float> Array::take(Warnings&);
template std::vector<double> Array::take(Warnings&);

std::string describe_shape(const std::vector<std::size_t>& shape) {
  std::string text;
  for (const std::size_t extent : shape)
    text += fmt::format("{}{}", text.empty() ? "" : "x", extent);
  return text;
}

}  // namespace crosslane::io
