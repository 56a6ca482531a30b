#include "workloads/images/convolve/passes.hpp"

#include <cmath>

#include "workloads/images/convolve/kernels.hpp"
#include "workloads/images/picture.hpp"

namespace crosslane::workloads::convolve {
namespace {

bool is_power_of_two(double whole) {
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

/// Negative weights wrap around in an unsigned Sum.
template <class Sum>
Sum weight_as(double weight) {
  if constexpr (Real<Sum>) {
    return static_cast<Sum>(weight);
  } else {
    return static_cast<Sum>(static_cast<std::int64_t>(weight));
  }
}

template <class Sample, class Sum>
class Passes final : public Run {
 public:
  Passes(const Device& target, const Filter<Sample>& filter)
      : Run(target),
        filter_(filter),
        shape_{filter.channels, filter.mask_width, filter.mask_height, !filter.mask.factors.empty(),
               filter.max_value < std::numeric_limits<Sample>::max()},
        framer_(target, filter, shape_.window(), filter.border) {
    prepare_weights();
    prepare_rounding();
    const int padding = (shape_.padded_width() - shape_.mask_width) * shape_.channels;
    for (int k = 0; k <= std::min(filter.passes, 2); ++k) {
      images_.push_back(framer_.framed_image({padding + Shape::spare_samples, Shape::spare_rows}));
    }
  }

  void upload() override {
    Run::upload();
    device().queue().write(framer_.inside(source_of(0)), filter_.image);
  }

  void poison() override {
    device().queue().write(framer_.inside(source_of(filter_.passes)), filter_.filtered);
  }

  void download() override {
    device().queue().read(filter_.filtered, framer_.inside(source_of(filter_.passes)));
  }

  void step() override {
    for (int pass = 0; pass < filter_.passes; ++pass) run_pass(pass);
  }

  void solve(Progress& progress) override {
    for (int pass = 0; pass < filter_.passes; ++pass) {
      run_pass(pass);
      device().queue().finish();
      progress.report(pass + 1, filter_.passes);
    }
  }

  Result result(io::Warnings& /*warnings*/) override { return images::result_of(filter_); }

 private:
  // lines: convolve denoise
  void run_pass(int pass) {
    framer_.fill(source_of(pass));
    device().launch(mask_, {filter_.row_samples(), filter_.height}, source_of(pass + 1),
                    source_of(pass), weights_, scale_, offset_, largest_, filter_.max_value,
                    shape_);
  }
  // lines: end

  /// The input stays as it is, and the passes alternate between two more images.
  [[nodiscard]] const View<Sample, 2>& source_of(int pass) const {
    return images_[pass == 0 ? 0 : 2 - pass % 2];
  }

  void prepare_weights() {
    const Mask& mask = filter_.mask;
    const std::vector<double>& given = shape_.separable != 0 ? mask.factors : mask.weights;
    const std::int64_t rows = std::ssize(given) / mask.width;
    host_weights_.resize(rows * shape_.padded_width());
    for (std::int64_t k = 0; k < std::ssize(given); ++k) {
      host_weights_[k / mask.width * shape_.padded_width() + k % mask.width] =
          weight_as<Sum>(given[k]);
    }
    weights_ = input(host_weights_, shape_.padded_width(), rows);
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

  // lines: convolve denoise
  Kernel<decltype(apply_mask<Sample, Sum>)> mask_{"convolve", apply_mask<Sample, Sum>};
  // lines: end

  const Filter<Sample>& filter_;
  Shape shape_;
  images::Framer<Sample> framer_;
  std::vector<Sum> host_weights_;
  View<Sum, 2> weights_;
  Sum scale_ = 0, offset_ = 0, largest_ = 0;
  std::vector<View<Sample, 2>> images_;
};

}  // namespace

template <class Sample>
std::unique_ptr<Run> start_passes(const Device& device, const Filter<Sample>& filter) {
  const Mask& mask = filter.mask;
  const int max_value = filter.max_value;
  const bool has_double = device.traits().has_double;
  const bool exact = mask.is_exact_for(max_value);
  const bool needs_more = filter.wants_double || mask.float_error(max_value) >= 0.5;
  if (exact ? is_exact_in<float>(mask, max_value) : !(needs_more && has_double)) {
    return std::make_unique<Passes<Sample, float>>(device, filter);
  }
  if (!exact || (has_double && is_exact_in<double>(mask, max_value))) {
    return std::make_unique<Passes<Sample, double>>(device, filter);
  }
  return std::make_unique<Passes<Sample, std::uint64_t>>(device, filter);
}

template std::unique_ptr<Run> start_passes(const Device&, const Filter<std::uint8_t>&);
template std::unique_ptr<Run> start_passes(const Device&, const Filter<std::uint16_t>&);

}  // namespace crosslane::workloads::convolve
