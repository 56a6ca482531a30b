#pragma once

#include <charconv>
#include <limits>
#include <optional>
#include <string>

namespace crosslane::io {

/// The number that all of `text` spells, in any locale: `-1.5`, `+2e3`, `1.5D+01`, `nan`, `inf`.
[[nodiscard]] std::optional<double> parse_number(std::string_view text, char decimal_mark = '.');

/// The integer that all of `text` spells in plain digits, if T holds it.
template <class T>
[[nodiscard]] std::optional<T> parse_integer(std::string_view text) {
  T value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  return stop == text.end() && error == std::errc{} ? std::optional(value) : std::nullopt;
}

/// Holds any `double` and any integer of 64 bits.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

/// The whole number that all of `text` spells, such as "-3" or "1e18", if `Exact` holds it.
[[nodiscard]] std::optional<Exact> parse_whole(std::string_view text);

/// The same, or one with a suffix for a power of 1024, such as "16M" or "1.5k".
[[nodiscard]] std::optional<Exact> parse_scaled(std::string_view text);

struct ExactNumber {
  Exact value = 0;
  /// Written as an integer of up to 64 bits.
  bool is_integer = false;
  /// Written as a longer integer, which `value` is not.
  bool is_rounded = false;
};

/// Takes what `parse_number` takes.
[[nodiscard]] std::optional<ExactNumber> parse_exactly(std::string_view text, char decimal_mark);

/// The shortest text that reads back to the same bits.
[[nodiscard]] std::string spell(double value);
[[nodiscard]] std::string spell(float value);

/// An integer of up to 64 bits with all its digits; else the shortest text for the `double`.
[[nodiscard]] std::string spell_exactly(Exact number);

/// The warning for an integer that the floating-point type `type` cannot hold.
[[nodiscard]] std::string changed_integer_warning(std::string_view place, std::string_view integer,
                                                  double rounded, std::string_view type);

}  // namespace crosslane::io
