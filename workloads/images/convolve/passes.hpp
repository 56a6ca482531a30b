#pragma once

#include "workloads/images/convolve/kernels.hpp"
#include "workloads/images/convolve/mask.hpp"

namespace crosslane::workloads::convolve {

inline bool is_power_of_two(double whole) {
  return std::has_single_bit(static_cast<std::uint64_t>(whole));
}

/// Whether a mask of whole weights gives exact results in the floating type Sum. Its sums must be
/// exact; and unless the divisor is a power of two, the four roundings of the quotient must stay
/// within the margin of 1 / (4 divisor) that the offset leaves around each whole number.
template <class Sum>
bool is_exact_in(const Mask& mask, int max_value) {
  const double limit = std::ldexp(1.0, std::numeric_limits<Sum>::digits);
  return mask.magnitude() * max_value + mask.divisor / 2 < limit &&
         (is_power_of_two(mask.divisor) || 16 * mask.divisor * (max_value + 1) < limit);
}

template <class Sample, class Sum>
class Passes final : public images::FramedWork<Sample> {
 public:
  Passes(const Buffers& on, const images::Picture<Sample>& given, const Filter<Sample>& filter,
         const Shape& shape)
      : images::FramedWork<Sample>(
            on, given, shape.window(), filter.border,
            {(shape.padded_width() - shape.mask_width) * shape.channels + Shape::spare_samples,
             Shape::spare_rows}),
        filter_(filter),
        shape_(shape) {
    prepare_weights();
    prepare_rounding();
    for (int k = 0; k < std::min(filter.passes, 2); ++k) results_[k] = this->framed_image();
  }

  void poison() override { device.queue().write(result(), filter_.filtered); }
  void download() override { device.queue().read(filter_.filtered, result()); }

  void step() override {
    for (int pass = 0; pass < filter_.passes; ++pass) run_pass(pass);
  }

  void solve(Progress& progress) override {
    for (int pass = 0; pass < filter_.passes; ++pass) {
      run_pass(pass);
      device.queue().finish();
      progress.report(pass + 1, filter_.passes);
    }
  }

 private:
  using images::FramedWork<Sample>::device;

  void run_pass(int pass) {
    this->fill(source_of(pass));
    device.launch(mask_, {filter_.row_samples(), filter_.height}, source_of(pass + 1),
                  source_of(pass), weights_, scale_, offset_, largest_, filter_.max_value, shape_);
  }

  /// The input stays as it is, and the passes alternate between two more images.
  [[nodiscard]] const View<Sample, 2>& source_of(int pass) const {
    return pass == 0 ? this->input : results_[1 - pass % 2];
  }

  [[nodiscard]] View<Sample, 2> result() const { return this->inside(source_of(filter_.passes)); }

  void prepare_weights() {
    const Mask& mask = filter_.mask;
    const std::vector<double>& given = shape_.separable != 0 ? mask.factors : mask.weights;
    const std::int64_t rows = std::ssize(given) / mask.width;
    const std::int64_t pitch = images::round_up(shape_.padded_width(), 16 / sizeof(Sum));
    std::vector<Sum> weights(rows * pitch);
    // Negative weights wrap around in an unsigned Sum.
    using Signed = std::conditional_t<Real<Sum>, Sum, std::int64_t>;
    for (std::int64_t k = 0; k < std::ssize(given); ++k) {
      weights[k / mask.width * pitch + k % mask.width] = static_cast<Signed>(given[k]);
    }
    weights_ = device.buffer(weights).as_2d(shape_.padded_width(), rows, pitch);
  }

  void prepare_rounding() {
    const Mask& mask = filter_.mask;
    if constexpr (Real<Sum>) {
      scale_ = static_cast<Sum>(1 / mask.divisor);
      offset_ = static_cast<Sum>(0.5 + (is_power_of_two(mask.divisor) ? 0 : 0.25 / mask.divisor));
    } else {
      scale_ = static_cast<Sum>(mask.divisor);
      offset_ = scale_ / 2;
      largest_ = offset_;
      for (const double weight : mask.weights) {
        largest_ += static_cast<Sum>(std::max(weight, 0.0)) * filter_.max_value;
      }
    }
  }

  Kernel<decltype(apply_mask<Sample, Sum>)> mask_{"convolve", apply_mask<Sample, Sum>};
  const Filter<Sample>& filter_;
  Shape shape_;
  View<Sum, 2> weights_;
  Sum scale_ = 0, offset_ = 0, largest_ = 0;
  std::array<View<Sample, 2>, 2> results_;
};

/// With the cheapest sums that will do. `filter` must outlive the work.
template <class Sample>
std::shared_ptr<Work> start_passes(const Buffers& on, const images::Picture<Sample>& image,
                                   const Filter<Sample>& filter) {
  const Mask& mask = filter.mask;
  const int max_value = filter.max_value;
  const Shape shape{filter.channels, mask.width, mask.height, !mask.factors.empty(),
                    max_value < std::numeric_limits<Sample>::max()};
  const bool has_double = on.device().traits().has_double;
  const bool exact = mask.is_exact_for(max_value);
  const bool needs_more = filter.wants_double || mask.float_error(max_value) >= 0.5;
  if (exact ? is_exact_in<float>(mask, max_value) : !(needs_more && has_double)) {
    return std::make_shared<Passes<Sample, float>>(on, image, filter, shape);
  }
  if (!exact || (has_double && is_exact_in<double>(mask, max_value))) {
    return std::make_shared<Passes<Sample, double>>(on, image, filter, shape);
  }
  return std::make_shared<Passes<Sample, std::uint64_t>>(on, image, filter, shape);
}

}  // namespace crosslane::workloads::convolve
