#pragma once

#include "compare/results/machine.hpp"
#include "compare/results/row.hpp"

namespace crosslane::tool {

/// Gives a ranked row its share of its device's ceiling and its bound. A share above 1 gets a note.
void hold_against_ceilings(Row& row, const Machine& machine);

/// False for the serial row, and for a peer that runs on the host beside a GPU.
[[nodiscard]] bool ran_on_its_device(const Row& row, const Machine& machine);

}  // namespace crosslane::tool
