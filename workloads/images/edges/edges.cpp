#include "workloads/images/edges/edges.hpp"

#include <crosslane/crosslane.hpp>

#include "workloads/images/frame.hpp"
#include "workloads/images/problem.hpp"
#include "workloads/images/reference.hpp"

namespace crosslane::workloads::edges {
namespace {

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
class EdgesRun final : public Run {
 public:
  EdgesRun(const Device& target, const Picture<Sample>& image, Border border, Picture<Sample>& made)
      : Run(target),
        image_(image),
        framer_(target, image, window, border),
        framed_(framer_.framed_image()),
        edges_(output(made.samples, made.row_samples(), made.height)) {}

  void upload() override { device().queue().write(framer_.inside(framed_), image_.samples); }

  void step() override {
    framer_.fill(framed_);
    device().launch(kernel_, edges_.extent(), edges_, framed_, image_.channels);
  }

  Result result(io::Warnings& /*warnings*/) override { return images::result_of(image_); }

 private:
  Kernel<decltype(kirsch<Sample>)> kernel_{"edges", kirsch<Sample>};
  const Picture<Sample>& image_;
  images::Framer<Sample> framer_;
  View<Sample, 2> framed_, edges_;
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
class EdgesProblem final : public images::RowProblem<Sample> {
 public:
  EdgesProblem(const Request& request, Picture<Sample> picture)
      : images::RowProblem<Sample>(request, std::move(picture)),
        border_(images::border_of(request.options)) {}

  [[nodiscard]] Facts facts() const override { return this->facts_for(23 * this->given_.channels); }
  [[nodiscard]] std::uint64_t input_hash() const override {
    return this->hash_of_given().add(border_).value();
  }
  std::unique_ptr<Run> start(const Device& device) override {
    return std::make_unique<EdgesRun<Sample>>(device, this->given_, border_, this->made_);
  }

 private:
  void reference_row(std::int64_t y, Sample* row) const override {
    const Picture<Sample>& image = this->given_;
    const std::int64_t count = image.row_samples();
    const int channels = image.channels;
    std::array<std::vector<Sample>, 3> rows;
    for (int j = 0; j < 3; ++j) {
      const std::int64_t from = images::source_pixel(y + j - 1, image.height, border_);
      rows[j].resize(count + 2 * channels);
      if (from >= 0) images::extend_row(image, image.row(from), 3, border_, rows[j]);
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

  Border border_;
};

}  // namespace

Workload edges_workload() {
  return images::image_workload("edges", "Finds edges with Kirsch's eight compass masks",
                                {images::border_option(Border::clamp)},
                                images::load_problem<EdgesProblem>);
}

}  // namespace crosslane::workloads::edges
