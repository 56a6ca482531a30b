#include "workloads/linear/systems/history.hpp"

#include "workloads/io/arrays/array.hpp"

namespace crosslane::workloads::linear_systems {

void History::write(const std::string& path) const {
  std::vector<std::string> header{"step", "change", "residual"};
  for (std::size_t k = 1; k <= components; ++k) header.push_back("x" + std::to_string(k));
  io::write_array<double>(path, rows, {steps(), header.size()}, header);
}

Plot History::plot() const {
  const auto column = [&](std::size_t index) {
    std::vector<double> values;
    for (; index < rows.size(); index += 3 + components) values.push_back(rows[index]);
    return values;
  };
  const Series::Mark mark = steps() > 1 ? Series::Mark::line : Series::Mark::dots;
  return {{.title = "Convergence",
           .x = {"step"},
           .y = {"largest change; residual relative to b", true},
           .series = {{"change", mark, column(0), column(1)},
                      {"residual", mark, column(0), column(2)}}}};
}

}  // namespace crosslane::workloads::linear_systems
