#include "workloads/io/text/exact_number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "workloads/io/text/number.hpp"

namespace crosslane::io {

std::optional<ExactNumber> parse_exactly(std::string_view text, char decimal_mark) {
  const bool is_negative = text.starts_with('-');
  std::string_view digits = text.substr(is_negative || text.starts_with('+') ? 1 : 0);
  std::uint64_t magnitude = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, magnitude);
  // No integer holds the sign of -0.
  if (stop == end && error == std::errc{} && (magnitude > 0 || !is_negative)) {
    return ExactNumber{is_negative ? -static_cast<Exact>(magnitude) : magnitude, true};
  }
  const auto value = parse_number(text, decimal_mark);
  if (!value) return std::nullopt;
  if (stop != end || error == std::errc{}) return ExactNumber{*value};
  digits.remove_prefix(digits.find_first_not_of('0'));
  return ExactNumber{*value, false, digits != fmt::format("{:.0f}", std::abs(*value))};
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

}  // namespace crosslane::io
