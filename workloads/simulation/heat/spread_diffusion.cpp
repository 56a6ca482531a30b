#include "workloads/framework/host_memory.hpp"
#include "workloads/simulation/heat/diffusion.hpp"
#include "workloads/simulation/heat/kernels.hpp"

namespace crosslane::workloads::heat {
namespace {

/// The rows of the spread are a grid's rows or, in three dimensions, its planes.
template <class T>
class SpreadDiffusion final : public Run {
 public:
  SpreadDiffusion(const Spread& spread, const Data<T>& grid, std::int64_t steps)
      : Run(spread.team().lead()), spread_(spread), grid_(grid), steps_(steps) {
    const Extent one = padded(1);
    for (SpreadArray<T>& cells : grids_) {
      cells = spread_.divided<T>({.length = one.x * one.y * one.z, .halo = 1});
    }
    const bool on_cpu = device().info().kind == DeviceKind::cpu;
    require_host_memory(spread.team().ranks(), on_cpu ? 2.0 * grid.cells.size_bytes() : 0);
    spread_.visit({grids_[0], grids_[1]}, [&](const Part& part) {
      for (const SpreadArray<T>& cells : grids_) {
        part.device().launch(clear_, part.own(cells).size(), part.own(cells));
      }
    });
  }

  void upload() override { write(grids_[0], grid_.cells); }
  void poison() override { write(grids_[1], grid_.next); }

  void download() override {
    spread_.visit({}, [&](const Part& part) {
      part.device().queue().read(on_host(grid_.next, part), inside(grids_[taken_ % 2], part));
    });
  }

  void step() override {
    taken_ = 0;
    advance();
  }

  void solve(Progress& progress) override {
    spread_.expect_steps(steps_);
    taken_ = 0;
    take_steps(grid_, steps_, device(), progress, [&] { advance(); });
  }

  Result result(io::Warnings& /*warnings*/) override { return result_after(grid_, taken_); }

 private:
  void advance() {
    const SpreadArray<T>& next = grids_[1 - taken_ % 2];
    spread_.balance();
    spread_.launch({next}, [&](const Part& part) {
      part.device().launch(diffuse_, padded(part.rows().size()), part.own(next),
                           part.seen(grids_[taken_ % 2]), static_cast<int>(grid_.width), grid_.rate,
                           grid_.dimensions, part.rows().first, layers_of(grid_));
    });
    ++taken_;
  }

  void write(const SpreadArray<T>& to, std::span<const T> from) {
    spread_.visit({to}, [&](const Part& part) {
      part.device().queue().write(inside(to, part), on_host(from, part));
    });
  }

  [[nodiscard]] Extent padded(std::int64_t layers) const {
    const std::int64_t pitch = pitch_for(grid_.width);
    return grid_.dimensions == 3 ? Extent(pitch, grid_.height, layers) : Extent(pitch, layers);
  }

  [[nodiscard]] View<T, 3> inside(const SpreadArray<T>& cells, const Part& part) const {
    const Extent size = padded(part.rows().size());
    return part.own(cells).as_3d({grid_.width, size.y, size.z}, size.x);
  }

  template <class Cell>
  [[nodiscard]] std::span<Cell> on_host(std::span<Cell> of_rank, const Part& part) const {
    const std::int64_t layer = grid_.width * padded(1).y;
    return of_rank.subspan((part.rows().first - spread_.rows().first) * layer,
                           part.rows().size() * layer);
  }

  Kernel<decltype(clear_cells<T>)> clear_{"heat_clear", clear_cells<T>};
  Kernel<decltype(diffuse_slab<T>)> diffuse_{"heat", diffuse_slab<T>};

  Spread spread_;
  Data<T> grid_;
  std::int64_t steps_;
  std::int64_t taken_ = 0;
  std::array<SpreadArray<T>, 2> grids_;
};

}  // namespace

template <class T>
SpreadRun spread_diffusion(const Team& team, const Data<T>& grid, std::int64_t steps) {
  const Spread spread(team, layers_of(grid));
  return {std::make_unique<SpreadDiffusion<T>>(spread, grid, steps), spread};
}

template SpreadRun spread_diffusion(const Team&, const Data<float>&, std::int64_t);
template SpreadRun spread_diffusion(const Team&, const Data<double>&, std::int64_t);

}  // namespace crosslane::workloads::heat
