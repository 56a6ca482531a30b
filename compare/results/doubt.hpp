#pragma once

#include "compare/results/row.hpp"

namespace crosslane::tool {

/// Why the time of a right row cannot carry a verdict. Such a row has no rank and is in no ratio.
enum class Doubt : std::uint8_t {
  /// Host code that the compiler has not optimised.
  unoptimised,
  /// Its threads had to queue for the CPU.
  disturbed,
  /// Its only sample was its first step, which may hold a driver's compiling.
  cold,
  /// Its times spread by more than their median.
  noisy,
};

constexpr const char* name_of(Doubt doubt) {
  constexpr std::array names{"unoptimised", "disturbed", "cold", "noisy"};
  return names[static_cast<std::size_t>(doubt)];
}

/// A doubt is kept as a note of the row, as in the saved comparisons of every release.
void add_doubt(Row& row, Doubt doubt);

[[nodiscard]] std::optional<Doubt> doubt_about(const Row& row);

/// Whether there is a doubt that another measurement might not have.
[[nodiscard]] bool is_unsteady(const Row& row);

/// The row's reason, its notes, and all else that a table's footnotes must say of it.
[[nodiscard]] std::vector<std::string> remarks_on(const Row& row);

}  // namespace crosslane::tool
