#include <crosslane/crosslane.hpp>

#include "workloads/images/reference.hpp"

namespace crosslane::workloads {
namespace gray {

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
void gray_row(Layout layout, const Sample* pixel, Sample* row) {
  for (std::int64_t x = 0; x < layout.width; ++x, pixel += layout.channels) {
    *row++ = layout.channels < 3
                 ? pixel[0]
                 : (2 * (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2]) + 1000) / 2000;
    if (layout.has_alpha()) *row++ = pixel[layout.channels - 1];
  }
}

template <class Sample>
void set_up(Setup& setup, const images::Source& source) {
  const auto [image, gray] =
      images::pictures<Sample>(setup, source, gray_layout(source), source.channels >= 3 ? 6 : 0);
  const Data<Sample> data{image, image.samples, gray.samples};
  setup.plain_data(data);
  const Kernel kernel{"gray", weigh_colours<Sample>};
  setup.step([=](const Buffers& on) {
    on.device().launch(kernel, data.pixels(), on[data.gray], on[data.image], data.channels);
  });
  const auto right_row = [data](std::int64_t y, Sample* row) {
    gray_row(data, &data.image[y * data.row_samples()], row);
  };
  // A library may keep the weights to 14 bits, whose errors of one sign add up to 2^-15 at most.
  images::reference_by_rows(setup, gray, right_row, {}, {.levels = 1 + (source.max_value >> 15)});
}

}  // namespace gray

Workload gray_workload() {
  return images::image_workload(
      {.name = "gray", .summary = "Turns a colour image into a gray one", .by_default = false},
      gray::set_up<std::uint8_t>, gray::set_up<std::uint16_t>);
}

}  // namespace crosslane::workloads
