#include "workloads/io/text/number.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <iterator>

namespace crosslane::io {
namespace {

std::optional<double> parse_c_number(std::string_view text) {
  const char* const end = text.data() + text.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (stop != end || error == std::errc::invalid_argument) return std::nullopt;
  if (error == std::errc{}) return value;
  // Out of range: rounding from the wider type gives zero or infinity, as other programs do.
  long double wide = 0;
  if (std::from_chars(text.data(), end, wide).ec != std::errc{}) return std::nullopt;
  return static_cast<double>(wide);
}

}  // namespace

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (decimal_mark == '.') {
    if (const auto value = parse_c_number(text)) return value;
  }
  std::string respelled(text);
  for (char& c : respelled) {
    if (c == decimal_mark) {
      c = '.';
    } else if (c == 'D' || c == 'd') {
      c = 'e';
    } else if (c == '.') {
      return std::nullopt;
    }
  }
  return parse_c_number(respelled);
}

void append_number(std::string& text, double value) {
  fmt::format_to(std::back_inserter(text), "{}", std::isnan(value) ? std::fabs(value) : value);
}

void append_number(std::string& text, float value) {
  const std::string shortest = fmt::format("{}", value);
  // Readers round to double first, which for a rare float lands on its neighbour.
  if (static_cast<float>(parse_c_number(shortest).value_or(0)) == value) {
    text += shortest;
  } else {
    append_number(text, static_cast<double>(value));
  }
}

}  // namespace crosslane::io
