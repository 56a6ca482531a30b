#pragma once

#include <crosslane/compare/workload.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace crosslane::workloads {

/// The values of a workload's options. A bad value is a `UsageError` that names the option.
class Options {
 public:
  using Values = std::map<std::string, std::string, std::less<>>;

  Options() = default;
  /// Members of `given` that were not declared are ignored. A flag's value does not matter.
  Options(const std::vector<compare::Option>& declared, const Values& given);

  /// Whether the user gave the option or the flag.
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] const std::string& text(std::string_view name) const;
  /// A finite number.
  [[nodiscard]] double number(std::string_view name) const;
  /// A whole number from `least` to `most`, which may be written like a size.
  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t least,
                                     std::int64_t most) const;

 private:
  Values given_;
  Values values_;
};

/// A count such as "1000", "1e6" or "16M" (powers of 1024). `option` is for the error message.
[[nodiscard]] std::int64_t parse_count(std::string_view text, std::string_view option = "size");

/// The counts of a `--size` such as "800x600". Their product stays below 2^53.
[[nodiscard]] std::vector<std::int64_t> parse_sizes(std::string_view text);

}  // namespace crosslane::workloads
