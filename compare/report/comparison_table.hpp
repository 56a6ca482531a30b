#pragma once

#include "compare/report/machine.hpp"
#include "compare/row.hpp"

namespace crosslane::tool {

/// The devices, one table of all rows, and its footnotes. Rows of one workload are adjacent.
[[nodiscard]] std::string comparison_table(const Machine& machine, const std::vector<Row>& rows,
                                           Math math);

}  // namespace crosslane::tool
