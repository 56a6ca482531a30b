#include "compare/results/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace crosslane::tool {

void Samples::add(double seconds) {
  sorted_.insert(std::ranges::upper_bound(sorted_, seconds), seconds);
}

double Samples::quantile(double share) const {
  const double position = share * (count() - 1);
  const double below = std::floor(position);
  return std::lerp(sorted_[static_cast<std::size_t>(below)],
                   sorted_[static_cast<std::size_t>(std::ceil(position))], position - below);
}

double Samples::spread() const {
  return median() > 0 ? (quantile(0.75) - quantile(0.25)) / median() : 0;
}

bool Samples::steady() const {
  // For normal noise, the standard error of a median is close to the spread over this root.
  return count() >= 15 && spread() / std::sqrt(count()) <= 0.005;
}

}  // namespace crosslane::tool
