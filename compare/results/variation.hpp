#pragma once

// What --sweep and --vary ask for.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace crosslane::tool {

inline constexpr const char* size_option = "size";
/// A tunable is varied under its name, after this.
inline constexpr std::string_view tunable_prefix = "tune.";

/// The value that `--sweep` or `--vary` gave to an option.
struct Varied {
  std::string option;
  std::string value;

  bool operator==(const Varied&) const = default;
};

/// A value for each option that is varied.
using Point = std::vector<Varied>;

/// An option and the values that it takes in turn.
struct Axis {
  std::string option;
  std::vector<std::string> values;
};

/// Reads "LO:HI". Every side of a size such as 80x60 doubles. Throws `UsageError`.
[[nodiscard]] Axis parse_sweep(const std::string& text);

/// Reads "OPTION=a,b,c" or "OPTION=LO:HI:STEP". Throws `UsageError`.
[[nodiscard]] Axis parse_vary(const std::string& text);

/// Every combination, with the last axis turning fastest; without axes, one empty point. Throws
/// `UsageError` if an option has two axes or there are too many combinations.
[[nodiscard]] std::vector<Point> points_of(const std::vector<Axis>& axes);

/// The number that a value stands for: 1024 for "1K", and the product for "80x60".
[[nodiscard]] std::optional<double> magnitude_of(std::string_view value);

/// Empty if `point` does not vary the option.
[[nodiscard]] std::string value_of(const Point& point, std::string_view option);

[[nodiscard]] Point without(Point point, std::string_view option);

/// Such as "mask-size 3, threads 2".
[[nodiscard]] std::string describe_point(const Point& point);

}  // namespace crosslane::tool
