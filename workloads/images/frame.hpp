#pragma once

// On the device a filter's image is rows of interleaved samples inside a frame. With the border
// in that frame, the filter treats all samples alike.

#include <crosslane/crosslane.hpp>
#include <crosslane/sampled_image.hpp>

#include "workloads/images/picture.hpp"

namespace crosslane::workloads::images {

constexpr std::int64_t round_up(std::int64_t count, std::int64_t unit) {
  return (count + unit - 1) / unit * unit;
}

/// The pixels around one that a filter reads. Column `width / 2` and row `height / 2` lie on it.
struct Window {
  int width, height;

  /// The samples to the left of the image, which so starts on a wide access, and the rows above.
  [[nodiscard]] int left(int channels) const { return round_up(width / 2 * channels, 16); }
  [[nodiscard]] int top() const { return height / 2; }
};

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

/// The work of a filter, whose input is uploaded into a frame.
template <class Sample>
class FramedWork : public Work {
 public:
  void upload() override { device.queue().write(inside(input), image.samples); }

 protected:
  /// `spare` counts samples to the right of the frame, and rows below it.
  FramedWork(const Buffers& on, const Picture<Sample>& given, Window window, Border border,
             Extent spare = {0, 0})
      : device(on.device()), image(given), window_(window), border_(border), spare_(spare) {
    input = framed_image();
  }

  /// All zeros.
  [[nodiscard]] View<Sample, 2> framed_image() const {
    const std::int64_t right = window_.width * image.channels + spare_.x;
    const std::int64_t pitch = round_up(left() + image.row_samples() + right, 128);
    const std::int64_t rows = image.height + window_.height + spare_.y;
    const Buffer<Sample> samples = device.buffer<Sample>(pitch * rows);
    device.launch(clear_, samples.size(), samples);
    return samples.as_2d(pitch, rows);
  }

  [[nodiscard]] View<Sample, 2> inside(const View<Sample, 2>& framed) const {
    return framed.block(left(), window_.top(), {image.row_samples(), image.height});
  }

  /// Puts the border around what is inside.
  void fill(const View<Sample, 2>& framed) const {
    const std::int64_t all_pixels =
        (image.width + window_.width - 1) * (image.height + window_.height - 1);
    device.launch(fill_, all_pixels - image.pixels(), framed, {image.width, image.height},
                  {window_.width, window_.height}, left(), image.channels, border_);
  }

  Device device;
  Picture<Sample> image;
  View<Sample, 2> input;

 private:
  [[nodiscard]] int left() const { return window_.left(image.channels); }

  Kernel<void(Out<Sample>)> clear_{"image_clear", [](Out<Sample> samples) { samples[item()] = 0; }};
  Kernel<decltype(fill_frame<Sample>)> fill_{"image_frame", fill_frame<Sample>};
  Window window_;
  Border border_;
  Extent spare_;
};

}  // namespace crosslane::workloads::images
