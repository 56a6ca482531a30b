#include "workloads/images/denoise/denoise.hpp"

#include <crosslane/error.hpp>

#include "workloads/images/convolve/convolve.hpp"

namespace crosslane::workloads::denoise {
namespace {

/// Beyond this, the sums over 16-bit samples outgrow 64 bits.
constexpr int largest_binomial_side = 25;

convolve::Mask mean_mask(const Request& request, io::Warnings& /*warnings*/) {
  const auto side = static_cast<int>(request.options.integer("mask-size", 3, 31));
  if (side % 2 == 0) throw UsageError("--mask-size must be odd, not " + std::to_string(side));
  std::vector<double> factors(side, 1);
  if (request.options.text("weights") == "binomial") {
    if (side > largest_binomial_side) {
      throw UsageError("--mask-size goes up to " + std::to_string(largest_binomial_side) +
                       " with --weights binomial");
    }
    for (int k = 1; k < side; ++k) factors[k] = factors[k - 1] * (side - k) / k;
  }
  return convolve::separable_mask(factors);
}

}  // namespace

Workload denoise_workload() {
  return convolve::filter_workload(
      "denoise", "Smooths an image with a weighted mean",
      {{"mask-size", "K", "3", "The side of the mask: odd, from 3 to 31 (binomial: to 25)"},
       {"weights", "KIND", "box", "Equal weights, or a bell", {"box", "binomial"}}},
      mean_mask);
}

}  // namespace crosslane::workloads::denoise
