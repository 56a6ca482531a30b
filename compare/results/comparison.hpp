#pragma once

#include <string>
#include <vector>

#include "compare/results/machine.hpp"
#include "compare/results/row.hpp"

namespace crosslane::tool {

/// A verdict, in one sentence.
struct Conclusion {
  std::string workload;
  std::string text;
};

/// Pennycook's score: the harmonic mean, over `devices`, of the best time over our kernels' time.
struct Portability {
  std::string workload;
  double score = 0;
  std::vector<std::string> devices;
  Point varied;
};

/// All that `compare` found.
struct Comparison {
  Machine machine;
  /// When it began, in UTC: "2031-04-09T13:05:00Z".
  std::string date;
  /// Rows of one workload with the same varied options are adjacent.
  std::vector<Row> rows;
  std::vector<Conclusion> verdicts;
  std::vector<Portability> portability;
  /// Whether Ctrl-C, or an input that was refused, cut it short.
  bool interrupted = false;
};

}  // namespace crosslane::tool
