#include "workloads/images/gray/gray.hpp"

#include <crosslane/crosslane.hpp>

#include "workloads/images/gray/data.hpp"
#include "workloads/images/problem.hpp"

namespace crosslane::workloads::gray {
namespace {

using images::Layout;

Layout gray_layout(Layout layout) {
  layout.channels = layout.has_alpha() ? 2 : 1;
  return layout;
}

/// An item for each pixel.
template <class Sample>
void weigh_colours(Out<Sample> gray, In<Sample> image, Fixed<int> channels) {
  const Layout layout{.channels = channels};
  const Index from = item() * layout.channels;
  const Index to = item() * gray_layout(layout).channels;
  if (layout.channels >= 3) {
    const Value<std::uint32_t> red = image[from];
    const Value<std::uint32_t> green = image[from + 1];
    const Value<std::uint32_t> blue = image[from + 2];
    Value<std::uint32_t> sum = 299 * red + 500;
    sum += 587 * green;
    sum += 114 * blue;
    gray[to] = cast<Sample>(sum / 1000);
  } else {
    gray[to] = image[from];
  }
  if (layout.has_alpha()) gray[to + 1] = image[from + (layout.channels - 1)];
}

template <class Sample>
class GrayRun final : public Run {
 public:
  GrayRun(const Device& target, const Data<Sample>& data)
      : Run(target), layout_(data), image_(input(data.image)), gray_(output(data.gray)) {}

  void step() override {
    device().launch(kernel_, layout_.pixels(), gray_, image_, layout_.channels);
  }

  Result result(io::Warnings& /*warnings*/) override {
    return images::result_of(gray_layout(layout_));
  }

 private:
  Kernel<decltype(weigh_colours<Sample>)> kernel_{"gray", weigh_colours<Sample>};
  Layout layout_;
  Buffer<Sample> image_, gray_;
};

template <class Sample>
class GrayProblem final : public images::RowProblem<Sample> {
 public:
  static constexpr bool makes_gray = true;

  GrayProblem(const Request& request, images::Picture<Sample> picture)
      : images::RowProblem<Sample>(request, std::move(picture), gray_layout),
        data_{this->given_, this->given_.samples, this->made_.samples} {}

  [[nodiscard]] Facts facts() const override {
    return this->facts_for(data_.channels >= 3 ? 6 : 0);
  }
  [[nodiscard]] std::uint64_t input_hash() const override { return this->hash_of_given().value(); }
  std::unique_ptr<Run> start(const Device& device) override {
    return std::make_unique<GrayRun<Sample>>(device, data_);
  }
  std::any plain_data() override { return data_; }

 private:
  void reference_row(std::int64_t y, Sample* row) const override {
    const Layout layout = data_;
    const Sample* pixel = this->given_.row(y);
    for (std::int64_t x = 0; x < layout.width; ++x, pixel += layout.channels) {
      *row++ = layout.channels < 3
                   ? pixel[0]
                   : (2 * (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2]) + 1000) / 2000;
      if (layout.has_alpha()) *row++ = pixel[layout.channels - 1];
    }
  }

  /// A library may keep the weights to 14 bits, whose errors of one sign add up to 2^-15 at most.
  [[nodiscard]] int levels_allowed(Rounding rounding) const override {
    return rounding == Rounding::defined ? 0 : 1 + (data_.max_value >> 15);
  }

  Data<Sample> data_;
};

}  // namespace

Workload gray_workload() {
  return images::image_workload("gray", "Turns a colour image into a gray one", {},
                                images::load_problem<GrayProblem>);
}

}  // namespace crosslane::workloads::gray
