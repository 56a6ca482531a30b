#include "workloads/images/rotate/rotate.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "workloads/images/problem.hpp"
#include "workloads/images/rotate/kernels.hpp"
#include "workloads/images/rotate/reference.hpp"

namespace crosslane::workloads::rotate {
namespace {

using images::Layout;

/// Up to here the kernel's positions are within `position_error` pixels along each axis.
constexpr std::int64_t longest_side = 1 << 20;
constexpr double position_error = 0x1p-17;

/// Libraries round positions to 1/32 of a pixel, or keep them in `float`.
constexpr double library_position_error = 1.0 / 32;

Turn turn_of(const Request& request, const Layout& given) {
  if (std::max(given.width, given.height) > longest_side) {
    throw UsageError(fmt::format("{}: rotate takes up to {} pixels a side, not {}x{}",
                                 request.files.empty() ? "--size" : request.files[0], longest_side,
                                 given.width, given.height));
  }
  const Options& options = request.options;
  Turn turn{.given = given,
            .canvas = given,
            .degrees = std::remainder(options.number("angle"), 360),
            .linear = options.text("interpolation") == "linear",
            .border = images::border_of(options)};
  // Whole quarters are turned apart, and so exactly.
  const auto quarters = static_cast<int>(std::lround(turn.degrees / 90));
  const double radians = (turn.degrees - 90 * quarters) * std::numbers::pi / 180;
  turn.cosine = std::cos(radians);
  turn.sine = std::sin(radians);
  for (int k = 0; k < quarters + 4; ++k) turn.cosine = -std::exchange(turn.sine, turn.cosine);

  if (options.has("expand")) {
    const auto side = [&](std::int64_t along, std::int64_t other) {
      const double length = along * std::abs(turn.cosine) + other * std::abs(turn.sine);
      return static_cast<std::int64_t>(std::ceil(length - position_error));
    };
    turn.canvas.width = side(given.width, given.height);
    turn.canvas.height = side(given.height, given.width);
  }
  return turn;
}

Far fixed_point(double x, double y) {
  return {std::llround(std::ldexp(x, far_bits)), std::llround(std::ldexp(y, far_bits))};
}

template <class Sample>
class RotateRun final : public Run {
 public:
  RotateRun(const Device& target, const Data<Sample>& data)
      : Run(target),
        turn_(data),
        host_image_(data.image),
        image_(image_on_device()),
        canvas_(output(data.rotated, data.canvas.row_samples(), data.canvas.height)) {}

  void upload() override {
    if (!device().info().shares_host_memory) device().queue().write(image_, host_image_);
  }

  void step() override {
    const Point origin = turn_.source_of(0, 0);
    const Sampler sampler{turn_.linear ? Interpolation::linear : Interpolation::nearest,
                          turn_.border};
    device().launch(kernel_, {turn_.canvas.width, turn_.canvas.height}, canvas_, image_,
                    fixed_point(origin.x, origin.y), fixed_point(turn_.cosine, turn_.sine),
                    turn_.given.channels, sampler);
  }

  Result result(io::Warnings& /*warnings*/) override { return images::result_of(turn_.canvas); }

 private:
  /// A steep turn reads down the columns. Rows that lie an odd multiple of 32 bytes apart spread
  /// those reads over the banks of a GPU's cache.
  View<Sample, 2> image_on_device() {
    const std::int64_t columns = turn_.given.row_samples();
    const std::int64_t rows = turn_.given.height;
    if (device().info().shares_host_memory) return input(host_image_, columns, rows);
    constexpr std::int64_t unit = 32 / sizeof(Sample);
    const std::int64_t pitch = ((columns + unit - 1) / unit | 1) * unit;
    return device().template buffer<Sample>(pitch * rows).as_2d(columns, rows, pitch);
  }

  Kernel<decltype(rotate_tiles<Sample>)> kernel_{"rotate", rotate_tiles<Sample>};
  Turn turn_;
  std::span<const Sample> host_image_;
  View<Sample, 2> image_, canvas_;
};

template <class Sample>
class RotateProblem final : public images::RowProblem<Sample> {
 public:
  RotateProblem(const Request& request, images::Picture<Sample> picture)
      : images::RowProblem<Sample>(
            request, std::move(picture),
            [&](const Layout& given) { return turn_of(request, given).canvas; }),
        data_{turn_of(request, this->given_), this->given_.samples, this->made_.samples} {}

  [[nodiscard]] Facts facts() const override {
    return this->facts_for(data_.linear ? 9 * data_.given.channels : 0);
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    Hasher hasher = this->hash_of_given();
    return hasher.add(data_.degrees).add(data_.canvas).add(data_.linear).add(data_.border).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return std::make_unique<RotateRun<Sample>>(device, data_);
  }
  std::any plain_data() override { return data_; }

 private:
  [[nodiscard]] bool is_exact(Rounding rounding) const {
    const Point origin = data_.source_of(0, 0);
    const bool only_moves = origin.x == std::floor(origin.x) && origin.y == std::floor(origin.y);
    return rounding == Rounding::defined && data_.cosine * data_.sine == 0 &&
           (only_moves || !data_.weighs_by_alpha());
  }

  void reference_row(std::int64_t y, Sample* row) const override { rotate_row(data_, y, row); }

  [[nodiscard]] int levels_allowed(Rounding rounding) const override {
    return data_.linear && !is_exact(rounding) ? 1 : 0;
  }

  /// Between two pixels that are all but equally near, either will do. Beside a transparent pixel,
  /// too, a colour may jump within the error of a position.
  [[nodiscard]] int error_of(std::int64_t sample, std::int64_t y, int difference,
                             Rounding rounding) const override {
    if (rounding != Rounding::defined)
      return error_within(data_, sample, y, library_position_error);
    if ((data_.linear && !data_.weighs_by_alpha()) || is_exact(rounding)) return difference;
    return error_within(data_, sample, y, position_error);
  }

  Data<Sample> data_;
};

}  // namespace

Workload rotate_workload() {
  return images::image_workload(
      "rotate", "Turns an image about its centre",
      {{"angle", "DEG", "30", "Degrees, counter-clockwise"},
       {"interpolation", "KIND", "linear", "What lies between pixels", {"linear", "nearest"}},
       {"expand", "", "", "Make the canvas as large as the turned image"},
       images::border_option(Border::zero)},
      images::load_problem<RotateProblem>);
}

}  // namespace crosslane::workloads::rotate
