#include "workloads/simulation/heat/diffusion.hpp"

#include "workloads/simulation/heat/kernels.hpp"

namespace crosslane::workloads::heat {
namespace {

template <class T>
class Diffusion final : public Run {
 public:
  Diffusion(const Device& target, const Data<T>& grid, std::int64_t steps)
      : Run(target),
        grid_(grid),
        steps_(steps),
        padded_(pitch_for(grid.width), grid.height, grid.depth) {
    // A CPU stalls a load behind a store to the same place in another page, so the grids lie half
    // a page apart.
    buffers_ = {cleared_grid(0), cleared_grid(2048 / sizeof(T))};
  }

  void upload() override { device().queue().write(inside(buffers_[0]), grid_.cells); }
  void poison() override { device().queue().write(inside(buffers_[1]), grid_.next); }
  void download() override { device().queue().read(grid_.next, inside(buffers_[taken_ % 2])); }

  void step() override {
    taken_ = 0;
    advance();
  }

  void solve(Progress& progress) override {
    taken_ = 0;
    take_steps(grid_, steps_, device(), progress, [&] { advance(); });
  }

  Result result(io::Warnings& /*warnings*/) override { return result_after(grid_, taken_); }

 private:
  [[nodiscard]] Buffer<T> cleared_grid(std::int64_t skew) const {
    const std::int64_t cells = margin_cells + padded_cells() + margin_cells;
    const Buffer<T> buffer = device().template buffer<T>(skew + cells);
    device().launch(clear_, buffer.size(), buffer);
    return buffer.slice(skew, cells);
  }

  // lines: heat
  void advance() {
    device().launch(diffuse_, padded_, buffers_[1 - taken_ % 2], buffers_[taken_ % 2],
                    static_cast<int>(grid_.width), grid_.rate, grid_.dimensions);
    ++taken_;
  }
  // lines: end

  [[nodiscard]] std::int64_t padded_cells() const { return padded_.x * padded_.y * padded_.z; }

  [[nodiscard]] View<T, 3> inside(const Buffer<T>& buffer) const {
    return buffer.slice(margin_cells, padded_cells())
        .as_3d({grid_.width, grid_.height, grid_.depth}, padded_.x);
  }

  Kernel<decltype(clear_cells<T>)> clear_{"heat_clear", clear_cells<T>};
  // lines: heat
  Kernel<decltype(diffuse<T>)> diffuse_{"heat", diffuse<T>};
  // lines: end

  Data<T> grid_;
  std::int64_t steps_;
  std::int64_t taken_ = 0;
  Extent padded_;
  std::array<Buffer<T>, 2> buffers_;
};

}  // namespace

template <class T>
std::unique_ptr<Run> start_diffusion(const Device& device, const Data<T>& grid,
                                     std::int64_t steps) {
  return std::make_unique<Diffusion<T>>(device, grid, steps);
}

template std::unique_ptr<Run> start_diffusion(const Device&, const Data<float>&, std::int64_t);
template std::unique_ptr<Run> start_diffusion(const Device&, const Data<double>&, std::int64_t);

}  // namespace crosslane::workloads::heat
