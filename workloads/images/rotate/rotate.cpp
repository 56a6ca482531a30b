#include <numbers>

#include "workloads/images/rotate/kernels.hpp"
#include "workloads/images/rotate/reference.hpp"

namespace crosslane::workloads {
namespace rotate {

/// Up to here the kernel's positions are within `position_error` pixels along each axis.
constexpr std::int64_t longest_side = 1 << 20;
constexpr double position_error = 0x1p-17;

/// Libraries round positions to 1/32 of a pixel, or keep them in `float`.
constexpr double library_position_error = 1.0 / 32;

Turn turn_of(const Setup& setup, const images::Layout& given) {
  if (std::max(given.width, given.height) > longest_side) {
    setup.refuse_sizes(fmt::format("rotate takes up to {} pixels a side, not {}x{}", longest_side,
                                   given.width, given.height));
  }
  Turn turn{.given = given,
            .canvas = given,
            .degrees = std::remainder(setup.number("angle"), 360),
            .linear = setup.text("interpolation") == "linear",
            .border = images::border_of(setup)};
  // Whole quarters are turned apart, and so exactly.
  const auto quarters = static_cast<int>(std::lround(turn.degrees / 90));
  const double radians = (turn.degrees - 90 * quarters) * std::numbers::pi / 180;
  turn.cosine = std::cos(radians);
  turn.sine = std::sin(radians);
  for (int k = 0; k < quarters + 4; ++k) turn.cosine = -std::exchange(turn.sine, turn.cosine);

  if (setup.has("expand")) {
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
class Turning final : public Work {
 public:
  Turning(const Buffers& on, const Data<Sample>& data)
      : device_(on.device()),
        data_(data),
        canvas_(on.in_rows(data.rotated, data.canvas.row_samples())) {
    const std::int64_t columns = data.given.row_samples();
    // A steep turn reads down the columns. Rows that lie an odd multiple of 32 bytes apart spread
    // those reads over the banks of a GPU's cache.
    constexpr std::int64_t unit = 32 / sizeof(Sample);
    const std::int64_t pitch = ((columns + unit - 1) / unit | 1) * unit;
    const std::int64_t rows = data.given.height;
    image_ = device_.info().shares_host_memory
                 ? on.in_rows(data.image, columns)
                 : device_.buffer<Sample>(pitch * rows).as_2d(columns, rows, pitch);
  }

  void upload() override {
    if (!device_.info().shares_host_memory) device_.queue().write(image_, data_.image);
  }

  void step() override {
    const Point origin = data_.source_of(0, 0);
    const Sampler sampler{data_.linear ? Interpolation::linear : Interpolation::nearest,
                          data_.border};
    device_.launch(kernel_, {data_.canvas.width, data_.canvas.height}, canvas_, image_,
                   fixed_point(origin.x, origin.y), fixed_point(data_.cosine, data_.sine),
                   data_.given.channels, sampler);
  }

 private:
  Kernel<decltype(rotate_tiles<Sample>)> kernel_{"rotate", rotate_tiles<Sample>};
  Device device_;
  Data<Sample> data_;
  View<Sample, 2> canvas_, image_;
};

bool is_exact(const Turn& turn) {
  const Point origin = turn.source_of(0, 0);
  const bool only_moves = origin.x == std::floor(origin.x) && origin.y == std::floor(origin.y);
  return turn.cosine * turn.sine == 0 && (only_moves || !turn.weighs_by_alpha());
}

template <class Sample>
void set_up(Setup& setup, const images::Source& source) {
  const Turn turn = turn_of(setup, source);
  const auto [image, canvas] =
      images::pictures<Sample>(setup, source, turn.canvas, turn.linear ? 9 * source.channels : 0);
  const Data<Sample> data{turn, image.samples, canvas.samples};
  setup.plain_data(data);
  setup.step<Turning<Sample>>(data);

  const int levels = turn.linear ? 1 : 0;
  images::Leniency own{is_exact(turn) ? 0 : levels};
  // Between two pixels that are all but equally near, either will do. Beside a transparent pixel,
  // too, a colour may jump within the error of a position.
  if (!is_exact(turn) && (!turn.linear || turn.weighs_by_alpha())) {
    own.error_of = std::bind_front(error_within<Sample>, data, position_error);
  }
  images::reference_by_rows(
      setup, canvas, std::bind_front(rotate_row<Sample>, data), own,
      {levels, std::bind_front(error_within<Sample>, data, library_position_error)});
}

}  // namespace rotate

Workload rotate_workload() {
  return images::image_workload(
      {.name = "rotate",
       .summary = "Turns an image about its centre",
       .options =
           {{"angle", "DEG", "30", "Degrees, counter-clockwise"},
            {"interpolation", "KIND", "linear", "What lies between pixels", {"linear", "nearest"}},
            {"expand", "", "", "Make the canvas as large as the turned image"},
            images::border_option(Border::zero)},
       .by_default = false},
      rotate::set_up<std::uint8_t>, rotate::set_up<std::uint16_t>);
}

}  // namespace crosslane::workloads
