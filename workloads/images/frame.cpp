#include "workloads/images/frame.hpp"

#include <crosslane/sampled_image.hpp>

namespace crosslane::workloads::images {
namespace {

// lines: convolve denoise
/// A width and a height.
using Pixels = Vec<std::int64_t, 2>;

/// An item for each pixel of the frame: first its whole rows, then its sides. The image starts at
/// sample `left` of a row.
template <class Sample>
void fill_frame(InOut<Sample, 2> framed, Value<Pixels> image, Value<Pixels> mask, Index left,
                Index channels, Fixed<Border> border) {
  const Value<Pixels> before = mask / 2;
  const Index side_pixels = mask.x - 1;
  const Index row_pixels = image.x + side_pixels;
  const Index in_whole_rows = row_pixels * (mask.y - 1);
  // Counted from the frame's start, places from the image's first on lie behind the image.
  const auto outside = [](const Index& place, const Index& size) {
    return select(place < 0, place, size + place);
  };
  Var<std::int64_t> x;
  Var<std::int64_t> y;
  if_(item() < in_whole_rows, [&] {
    x = item() % row_pixels - before.x;
    y = outside(item() / row_pixels - before.y, image.y);
  }).else_([&] {
    const Index k = item() - in_whole_rows;
    x = outside(k % side_pixels - before.x, image.x);
    y = k / side_pixels;
  });

  const auto from = framed.row(apply_border<std::int64_t>(y, image.y, border) + before.y);
  const Index first = apply_border<std::int64_t>(x, image.x, border) * channels + left;
  for (const Index channel : range(channels)) {
    const Value<Sample> sample =
        *border == Border::zero ? Value<Sample>() : Value<Sample>(from[first + channel]);
    framed(x * channels + left + channel, y + before.y) = sample;
  }
}
// lines: end

template <class Sample>
void clear_samples(Out<Sample> samples) {
  samples[item()] = 0;
}

}  // namespace

template <class Sample>
Framer<Sample>::Framer(Device device, const Layout& layout, Window window, Border border)
    : clear_("image_clear", clear_samples<Sample>),
      fill_("image_frame", fill_frame<Sample>),
      device_(std::move(device)),
      layout_(layout),
      window_(window),
      border_(border) {}

template <class Sample>
View<Sample, 2> Framer<Sample>::framed_image(Extent spare) const {
  const std::int64_t right = window_.width * layout_.channels + spare.x;
  const std::int64_t pitch =
      round_up(window_.left(layout_.channels) + layout_.row_samples() + right, 128);
  const std::int64_t rows = layout_.height + window_.height + spare.y;
  const Buffer<Sample> samples = device_.buffer<Sample>(pitch * rows);
  device_.launch(clear_, samples.size(), samples);
  return samples.as_2d(pitch, rows);
}

template <class Sample>
View<Sample, 2> Framer<Sample>::inside(const View<Sample, 2>& framed) const {
  return framed.block(window_.left(layout_.channels), window_.top(),
                      {layout_.row_samples(), layout_.height});
}

// lines: convolve denoise
template <class Sample>
void Framer<Sample>::fill(const View<Sample, 2>& framed) const {
  const std::int64_t all_pixels =
      (layout_.width + window_.width - 1) * (layout_.height + window_.height - 1);
  device_.launch(fill_, all_pixels - layout_.pixels(), framed, {layout_.width, layout_.height},
                 {window_.width, window_.height}, window_.left(layout_.channels), layout_.channels,
                 border_);
}
// lines: end

template class Framer<std::uint8_t>;
template class Framer<std::uint16_t>;

}  // namespace crosslane::workloads::images
