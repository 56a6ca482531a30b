#include "workloads/images/frame.hpp"
#include "workloads/images/reference.hpp"

namespace crosslane::workloads {
namespace edges {

using images::Picture;

constexpr images::Window window{3, 3};

/// An item for each sample. A compass mask weighs three neighbours in a row by 5 and the others
/// by -3, which is 8 times those three less 3 times all eight.
template <class Sample>
void kirsch(Out<Sample, 2> edges, In<Sample, 2> framed, Fixed<int> channels) {
  const Index x = item(0);
  const Index y = item(1);
  const auto at = [&](int right, int down) -> Value<std::uint32_t> {
    const auto row = framed.row(y + (window.top() + down));
    return row[x + (window.left(channels) + right * channels)];
  };
  const std::array ring{at(-1, -1), at(0, -1), at(1, -1), at(1, 0),
                        at(1, 1),   at(0, 1),  at(-1, 1), at(-1, 0)};
  Value<std::uint32_t> all;
  Value<std::uint32_t> best_three;
  for (int k = 0; k < 8; k += 2) {
    // Two masks share each pair.
    const Value<std::uint32_t> pair = ring[k] + ring[k + 1];
    all += pair;
    best_three = max(best_three, pair + max(ring[(k + 7) % 8], ring[(k + 2) % 8]));
  }
  // The eight responses add up to zero, so the largest is not negative.
  const Value<std::uint32_t> raised = 8 * best_three + 7;
  Value<std::uint32_t> level = (raised - 3 * all) / 15;
  if (const int last = channels - 1; last % 2 == 1) {
    const Value<bool> is_alpha = (cast<int>(x) & last) == last;
    level = select(is_alpha, at(0, 0), level);
  }
  edges(x, y) = cast<Sample>(level);
}

template <class Sample>
class Finding final : public images::FramedWork<Sample> {
 public:
  Finding(const Buffers& on, const Picture<Sample>& given, Border border, Array<Sample> edges)
      : images::FramedWork<Sample>(on, given, window, border),
        edges_(on.in_rows(edges, edges.width())) {}

  void step() override {
    this->fill(this->input);
    this->device.launch(kernel_, edges_.extent(), edges_, this->input, this->image.channels);
  }

 private:
  Kernel<decltype(kirsch<Sample>)> kernel_{"edges", kirsch<Sample>};
  View<Sample, 2> edges_;
};

/// The reference's masks, row after row.
constexpr std::array<std::array<int, 9>, 8> compass_masks{{{5, 5, 5, -3, 0, -3, -3, -3, -3},
                                                           {-3, 5, 5, -3, 0, 5, -3, -3, -3},
                                                           {-3, -3, 5, -3, 0, 5, -3, -3, 5},
                                                           {-3, -3, -3, -3, 0, 5, -3, 5, 5},
                                                           {-3, -3, -3, -3, 0, -3, 5, 5, 5},
                                                           {-3, -3, -3, 5, 0, -3, 5, 5, -3},
                                                           {5, -3, -3, 5, 0, -3, 5, -3, -3},
                                                           {5, 5, -3, 5, 0, -3, -3, -3, -3}}};

template <class Sample>
void edges_row(const Picture<Sample>& image, Border border, std::int64_t y, Sample* row) {
  const std::int64_t count = image.row_samples();
  const int channels = image.channels;
  std::array<std::vector<Sample>, 3> rows;
  for (int j = 0; j < 3; ++j) {
    const std::int64_t from = images::source_pixel(y + j - 1, image.height, border);
    rows[j].resize(count + 2 * channels);
    if (from >= 0) images::extend_row(image, image.row(from), 3, border, rows[j]);
  }
  std::vector<int> largest(count, std::numeric_limits<int>::min());
  for (const std::array<int, 9> mask : compass_masks) {
    for (std::int64_t k = 0; k < count; ++k) {
      int response = 0;
      for (int j = 0; j < 3; ++j) {
        const Sample* const left = &rows[j][k];
        response += mask[3 * j] * left[0] + mask[3 * j + 1] * left[channels] +
                    mask[3 * j + 2] * left[2 * channels];
      }
      largest[k] = std::max(largest[k], response);
    }
  }
  for (std::int64_t k = 0; k < count; ++k) row[k] = (2 * largest[k] + 15) / 30;
  if (image.has_alpha()) images::copy_alpha(image, image.row(y), row);
}

template <class Sample>
void set_up(Setup& setup, const images::Source& source) {
  const Border border = images::border_of(setup);
  const auto [image, edges] = images::pictures<Sample>(setup, source, source, 23 * source.channels);
  setup.step<Finding<Sample>>(image, border, edges.samples);
  images::reference_by_rows(setup, edges, std::bind_front(edges_row<Sample>, image, border));
}

}  // namespace edges

Workload edges_workload() {
  return images::image_workload({.name = "edges",
                                 .summary = "Finds edges with Kirsch's eight compass masks",
                                 .options = {images::border_option(Border::clamp)},
                                 .by_default = false},
                                edges::set_up<std::uint8_t>, edges::set_up<std::uint16_t>);
}

}  // namespace crosslane::workloads
