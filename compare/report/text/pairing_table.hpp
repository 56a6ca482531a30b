#pragma once

#include "compare/report/text/text.hpp"
#include "compare/results/pairings.hpp"

namespace crosslane::tool {

/// A column for each pairing: its heading, a line for each workload, and the summary.
[[nodiscard]] std::vector<Cells> pairing_cells(const std::vector<Pairing>& pairings);

/// What the cells mean.
[[nodiscard]] std::string pairing_caption();

/// Both as text, after a blank line; nothing without a pairing.
[[nodiscard]] std::string pairing_table(const std::vector<Pairing>& pairings);

}  // namespace crosslane::tool
