#include "compare/report/html/scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace crosslane::tool {
namespace {

/// The first of 1, 2 and 5 times a power of ten that is at least `least`.
long double round_step(long double least) {
  const long double power = std::pow(10.0L, std::floor(std::log10(least)));
  for (const int factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

}  // namespace

bool Scale::can_show(double value) const {
  return std::isfinite(value) && (!logarithmic_ || value > 0);
}

long double Scale::stretched(double value) const {
  return logarithmic_ ? std::log10(value) : value;
}

void Scale::include(double value) {
  if (!can_show(value)) return;
  const long double at = stretched(value);
  const bool first = low_ > high_;
  low_ = first ? at : std::min(low_, at);
  high_ = first ? at : std::max(high_, at);
}

void Scale::finish() {
  if (low_ > high_) std::swap(low_, high_);
  const long double size = std::max(std::abs(low_), std::abs(high_));
  if (logarithmic_) {
    // Two powers of ten then fall on the axis.
    widen_to(2);
  } else if (span() <= 1e-12L * size) {
    widen_to(size > 0 ? size : 1);
  }
  widen_to(1.06L * span());
}

void Scale::widen_to(long double span) {
  const long double added = std::max(0.0L, span - this->span()) / 2;
  low_ -= added;
  high_ += added;
}

double Scale::place_of(double value) const {
  return can_show(value) ? static_cast<double>((stretched(value) - low_) / span()) : 0;
}

std::vector<Scale::Tick> Scale::ticks(int most) const {
  const long double step = round_step(std::max(span() / (most - 1), logarithmic_ ? 1.0L : 0.0L));
  const long double size = std::max(std::abs(low_), std::abs(high_));
  const int digits = std::max(5, static_cast<int>(std::log10(size / step)) + 2);
  std::vector<Tick> result;
  for (auto k = std::llround(std::ceil(low_ / step)); k * step <= high_; ++k) {
    const long double at = k * step;
    const long double value = logarithmic_ ? std::pow(10.0L, at) : at;
    result.push_back({static_cast<double>((at - low_) / span()),
                      fmt::format("{:.{}g}", value, digits), static_cast<double>(value)});
  }
  return result;
}

}  // namespace crosslane::tool
