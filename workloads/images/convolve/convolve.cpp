// convolve and denoise, which differ only in their masks.

#include "workloads/framework/files.hpp"
#include "workloads/images/convolve/passes.hpp"
#include "workloads/images/convolve/reference.hpp"

namespace crosslane::workloads {
namespace convolve {

/// A weighted mean with small whole weights, which is not separable if `side` is above 1.
Mask seeded_mask(int side, std::uint64_t seed) {
  Mask mask{side, side, std::vector<double>(static_cast<std::size_t>(side) * side)};
  std::vector<double>& w = mask.weights;
  const Random random(seed, 1);
  for (std::size_t k = 0; k < w.size(); ++k) w[k] = 1.0 + random.bits(k) % 7;
  // In a separable mask, every square of four weights has a determinant of zero.
  if (side > 1 && w[0] * w[side + 1] == w[1] * w[side]) ++w[0];
  return normalized(mask);
}

Mask chosen_mask(const Setup& setup) {
  if (!setup.has("mask")) {
    return seeded_mask(static_cast<int>(setup.integer("mask-size", 1, largest_mask_side)),
                       setup.seed());
  }
  if (setup.has("mask-size")) throw UsageError("give --mask or --mask-size, not both");
  const Mask mask = read_mask(setup.source("mask"), reading_of(setup), setup.warnings());
  return setup.has("normalize") ? normalized(mask) : mask;
}

Mask mean_mask(const Setup& setup) {
  const auto side = static_cast<int>(setup.integer("mask-size", 3, 31));
  if (side % 2 == 0) throw UsageError(fmt::format("--mask-size must be odd, not {}", side));
  Mask mask{.width = side, .height = side, .factors = std::vector<double>(side, 1)};
  if (setup.text("weights") == "binomial") {
    // Beyond this, the sums over 16-bit samples outgrow 64 bits.
    if (side > 25) throw UsageError("--mask-size goes up to 25 with --weights binomial");
    for (int k = 1; k < side; ++k) mask.factors[k] = mask.factors[k - 1] * (side - k) / k;
  }
  for (const double down : mask.factors) {
    for (const double across : mask.factors) mask.weights.push_back(down * across);
  }
  return normalized(mask);
}

using MaskOf = Mask (*)(const Setup&);

template <class Sample>
void set_up(MaskOf mask_of, Setup& setup, const images::Source& source) {
  const Mask mask = mask_of(setup);
  const auto passes = static_cast<int>(setup.integer("passes", 1, 1'000'000));
  const double taps = mask.factors.empty() ? mask.weights.size() : 2 * mask.factors.size();
  const auto [image, filtered] =
      images::pictures<Sample>(setup, source, source, 2 * taps * source.channels, passes);
  setup.depends_on(mask.weights);
  setup.depends_on(std::array<double, 2>{1.0 * mask.width, mask.divisor});

  const Array weights = setup.scratch<float>(std::ssize(mask.weights));
  std::ranges::transform(mask.weights, weights.begin(), [&](double w) { return w / mask.divisor; });
  const Data<Sample> data{source,      image.samples,   mask.width,
                          mask.height, weights,         images::border_of(setup),
                          passes,      filtered.samples};
  setup.plain_data(data);

  const auto filter = std::make_shared<const Filter<Sample>>(
      Filter<Sample>{data, mask, setup.has_precision() && setup.wants_double()});
  setup.step(
      [filter, given = image](const Buffers& on) { return start_passes(on, given, *filter); });
  setup.reference([=](Progress& progress) { filter_serially(*filter, progress); });
  setup.check([=, seed = setup.seed()](Rounding rounding) {
    return check_filtered(*filter, rounding, seed);
  });
}

Workload filter_workload(Workload workload, MaskOf mask_of) {
  workload.options.push_back(
      {"passes", "N", "1", "How often the mask is applied; each pass rounds"});
  workload.options.push_back(images::border_option(Border::clamp));
  return images::image_workload(std::move(workload), std::bind_front(set_up<std::uint8_t>, mask_of),
                                std::bind_front(set_up<std::uint16_t>, mask_of));
}

}  // namespace convolve

Workload convolve_workload() {
  return convolve::filter_workload(
      {.name = "convolve",
       .summary = "Lays a mask of weights on an image",
       .options = {{"mask", "M", "", "A file of weights, or rows such as \"3,3,3;3,0,3;-5,-5,-5\""},
                   {"normalize", "", "", "Divide by the sum of the weights"},
                   {"mask-size", "K", "5",
                    "Without --mask, the side of a seeded mask that is not separable"}}},
      convolve::chosen_mask);
}

Workload denoise_workload() {
  return convolve::filter_workload(
      {.name = "denoise",
       .summary = "Smooths an image with a weighted mean",
       .options = {{"mask-size", "K", "3",
                    "The side of the mask: odd, from 3 to 31 (binomial: to 25)"},
                   {"weights", "KIND", "box", "Equal weights, or a bell", {"box", "binomial"}}}},
      convolve::mean_mask);
}

}  // namespace crosslane::workloads
