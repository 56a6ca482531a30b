#include "workloads/io/text/number.hpp"

#include <fmt/format.h>

#include <cmath>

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

std::optional<Exact> parse_long(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Exact value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && stop == text.end() ? std::optional(value) : std::nullopt;
}

std::string significant_digits(std::string_view number) {
  std::string digits(number.substr(0, number.find_first_of("eE")));
  std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits.erase(0, digits.find_first_not_of('0'));
}

}  // namespace

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (decimal_mark == '.') {
    if (const auto value = parse_c_number(text)) return value;
  }
  if (decimal_mark != '.' && text.find('.') != std::string_view::npos) return std::nullopt;
  std::string respelled(text);
  for (char& c : respelled) c = c == decimal_mark ? '.' : c == 'D' || c == 'd' ? 'e' : c;
  return parse_c_number(respelled);
}

std::optional<Exact> parse_whole(std::string_view text) {
  const std::optional<Exact> value = parse_long(text);
  if (!value || !std::isfinite(*value)) return std::nullopt;
  // Comparing digits also finds a fraction that was too small to keep.
  const bool is_whole =
      *value == std::floor(*value) &&
      significant_digits(text) == significant_digits(fmt::format("{:.0f}", *value));
  return is_whole ? value : std::nullopt;
}

std::optional<Exact> parse_scaled(std::string_view text) {
  const std::size_t suffix = std::string_view("KkMmGgTt").find(text.empty() ? ' ' : text.back());
  if (suffix == std::string_view::npos) return parse_whole(text);
  const Exact value = std::ldexp(parse_long(text.substr(0, text.size() - 1)).value_or(NAN),
                                 static_cast<int>(10 * (suffix / 2 + 1)));
  return std::isfinite(value) && value == std::floor(value) ? std::optional(value) : std::nullopt;
}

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

std::string spell(double value) {
  return fmt::to_string(std::isnan(value) ? std::fabs(value) : value);
}

std::string spell(float value) {
  std::string shortest = fmt::to_string(value);
  // Readers round to double first, which for a rare float lands on its neighbour.
  if (static_cast<float>(parse_c_number(shortest).value_or(0)) == value) return shortest;
  return spell(static_cast<double>(value));
}

std::string spell_exactly(Exact number) {
  const bool is_integer = std::fabs(number) < 0x1p64L && number == std::floor(number);
  return is_integer ? fmt::format("{:.0f}", number) : spell(static_cast<double>(number));
}

std::string changed_integer_warning(std::string_view place, std::string_view integer,
                                    double rounded, std::string_view type) {
  return fmt::format("{}: {} cannot hold the integer {}, which becomes {:.0f}", place, type,
                     integer, rounded);
}

}  // namespace crosslane::io
