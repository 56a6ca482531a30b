#include "workloads/io/exact_number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "workloads/io/input.hpp"
#include "workloads/io/number.hpp"
#include "workloads/io/text.hpp"

namespace crosslane::io {

std::optional<ExactNumber> parse_exactly(std::string_view text, char decimal_mark) {
  const auto value = parse_number(text, decimal_mark);
  if (!value) return std::nullopt;
  text.remove_prefix(std::min(text.find_first_not_of("+-0"), text.size()));
  // No integer holds the sign of -0.
  if (!std::ranges::all_of(text, is_digit) || (*value == 0 && std::signbit(*value)))
    return ExactNumber{*value};
  std::uint64_t magnitude = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), magnitude).ec ==
      std::errc::result_out_of_range) {
    return ExactNumber{*value, false, text != fmt::format("{:.0f}", std::abs(*value))};
  }
  return ExactNumber{std::copysign(static_cast<Exact>(magnitude), *value), true};
}

Numbers to_numbers(std::size_t count, const std::function<Exact(std::size_t)>& at,
                   bool are_integers, const std::string& source, Warnings& warnings) {
  const auto as = [&]<class T>(T) {
    std::vector<T> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<T>(at(i));
    return values;
  };
  Exact least = 0;
  Exact most = 0;
  std::optional<Exact> rounded;
  for (std::size_t i = 0; i < count; ++i) {
    const Exact value = at(i);
    least = std::min(least, value);
    most = std::max(most, value);
    if (!rounded && !std::isnan(value) && static_cast<double>(value) != value) rounded = value;
  }
  if (are_integers && count > 0) {
    if (least >= -0x1p63 && most < 0x1p63) return as(std::int64_t{});
    if (least == 0) return as(std::uint64_t{});
  }
  if (rounded) {
    warnings.push_back(changed_integer_warning(source, fmt::format("{:.0f}", *rounded),
                                               static_cast<double>(*rounded), "f64"));
  }
  return as(double{});
}

}  // namespace crosslane::io
