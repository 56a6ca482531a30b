#include "compare/plain/kernels/declare.hpp"

namespace crosslane::plain {
namespace {

void stencil_2d(Out<float, 2> next, In<float, 2> cells, Value<float> rate) {
  const auto x = item(0), y = item(1);
  Var own = cells(x, y);
  if_((x > 0) & (x < cells.width() - 1) & (y > 0) & (y < cells.height() - 1), [&] {
    own += rate * (cells(x - 1, y) + cells(x + 1, y) + cells(x, y - 1) + cells(x, y + 1) - 4 * own);
  });
  next(x, y) = own;
}

void set_up_stencil_2d(Setup& setup) {
  const auto [width, height, depth] = items_of(setup);
  const auto cells = setup.input<float>("cells");
  const auto next = setup.output<float>("next");
  as_kernel(setup, Kernel{"stencil_2d", stencil_2d}, next.extent(), rows(next), rows(cells), 0.2F);
  as_loop<loops::stencil_2d>(setup, {width, height}, next, cells, width, height, 0.2F);
}

void stencil_3d(Out<float> next, In<float> u, Value<int> nx, Value<int> ny, Value<int> nz) {
  const auto x = cast<int>(item(0)), y = cast<int>(item(1)), z = cast<int>(item(2));
  if_((x >= nx) | (y >= ny) | (z >= nz), [&] { return_(); });
  const auto i = (z * ny + y) * nx + x;
  if_((x == 0) | (x == nx - 1) | (y == 0) | (y == ny - 1) | (z == 0) | (z == nz - 1), [&] {
    next[i] = u[i];
    return_();
  });
  next[i] = 0.4F * u[i] +
            0.1F * (u[i - 1] + u[i + 1] + u[i - nx] + u[i + nx] + u[i - nx * ny] + u[i + nx * ny]);
}

void set_up_stencil_3d(Setup& setup) {
  const auto [nx, ny, nz] = items_of(setup);
  const auto u = setup.input<float>("u");
  const auto next = setup.output<float>("next");
  as_kernel(setup, Kernel{"stencil_3d", stencil_3d}, in_blocks(nx, ny, nz), next, u, nx, ny, nz);
  as_loop<loops::stencil_3d>(setup, {nx, ny, nz}, next, u, nx, ny, nz);
}

void life(Out<std::uint8_t> next, In<std::uint8_t> cells, Value<int> width, Value<int> height) {
  const auto x = cast<int>(item(0)), y = cast<int>(item(1));
  if_((x >= width) | (y >= height), [&] { return_(); });
  const auto left = (x + width - 1) % width, right = (x + 1) % width;
  const auto above = (y + height - 1) % height * width, below = (y + 1) % height * width;
  const auto row = y * width;
  const auto around = cells[above + left] + cells[above + x] + cells[above + right] +
                      cells[row + left] + cells[row + right] + cells[below + left] +
                      cells[below + x] + cells[below + right];
  next[row + x] = cast<std::uint8_t>((around == 3) | ((around == 2) & (cells[row + x] == 1)));
}

void set_up_life(Setup& setup) {
  const auto [width, height, depth] = items_of(setup);
  const auto cells = whole_numbers<std::uint8_t>(setup, "cells", setup.extent(), 2);
  const auto next = setup.output<std::uint8_t>("next");
  as_kernel(setup, Kernel{"life", life}, in_blocks(width, height), next, cells, width, height);
  as_loop<loops::life>(setup, {width, height}, next, cells, width, height);
}

void lattice_boltzmann(Out<float, 3> next, In<float, 3> now, Value<float> omega) {
  const auto x = item(0), y = item(1);
  const auto wrapped = [](Index i, Index size) {
    return select(i < 0, size - 1, select(i == size, 0, i));
  };
  std::array<Var<float>, 9> f;
  Var<float> density, ux, uy;
  for (int q = 0; q < 9; ++q) {
    const int cx = q % 3 - 1, cy = q / 3 - 1;
    f[q] = now(wrapped(x - cx, now.width()), wrapped(y - cy, now.height()), q);
    density += f[q];
    if (cx != 0) ux += cx * f[q];
    if (cy != 0) uy += cy * f[q];
  }
  ux /= density;
  uy /= density;
  for (int q = 0; q < 9; ++q) {
    const int cx = q % 3 - 1, cy = q / 3 - 1;
    const float weight = (cx == 0 ? 4 : 1) * (cy == 0 ? 4 : 1) / 36.0F;
    const auto along = 3 * (cx * ux + cy * uy);
    const auto settled =
        weight * density * (1 + along + 0.5F * along * along - 1.5F * (ux * ux + uy * uy));
    next(x, y, q) = f[q] + omega * (settled - f[q]);
  }
}

void set_up_lattice_boltzmann(Setup& setup) {
  const auto [width, height, depth] = items_of(setup, 9);
  setup.generate_between(0.1, 0.12);
  const auto now = setup.input<float>("now", Extent(width, height, 9));
  const auto next = setup.output<float>("next", now.extent());
  as_kernel(setup, Kernel{"lattice_boltzmann", lattice_boltzmann}, {width, height}, planes(next),
            planes(now), 0.8F);
  as_loop<loops::lattice_boltzmann>(setup, {width, height}, next, now, width, height, 0.8F);
}

void filter(Out<float, 2> filtered, In<float, 2> image, In<float, 2> mask) {
  const auto x = item(0), y = item(1);
  Var sum = 0.0F;
  for (const auto j : range(mask.height())) {
    for (const auto i : range(mask.width())) {
      const auto column = clamp(x + i - mask.width() / 2, 0, image.width() - 1);
      const auto row = clamp(y + j - mask.height() / 2, 0, image.height() - 1);
      sum += mask(i, j) * image(column, row);
    }
  }
  filtered(x, y) = sum;
}

void set_up_filter(Setup& setup) {
  constexpr int side = 7;
  const auto [width, height, depth] = items_of(setup);
  const auto image = setup.input<float>("image");
  const auto mask = setup.input<float>("mask", Extent(side, side));
  const auto filtered = setup.output<float>("filtered");
  setup.cost({.operations = 2.0 * side * side * width * height, .rate_of_operations = true});
  as_kernel(setup, Kernel{"filter", filter}, image.extent(), rows(filtered), rows(image),
            rows(mask));
  as_loop<loops::filter>(setup, {width, height}, filtered, image, mask, width, height, side);
}

}  // namespace

std::vector<Workload> stencil_workloads() {
  return {
      {"stencil-2d", set_up_stencil_2d, "Five points behind a border test", "6000x6000"},
      {"stencil-3d", set_up_stencil_3d, "Seven points behind a border test, as from CUDA",
       "330x330x330"},
      {"life", set_up_life, "Bytes with periodic borders by remainders, as from CUDA", "8000x6000"},
      {"lattice-boltzmann", set_up_lattice_boltzmann,
       "Streaming and collision in nine planes, with periodic borders", "2100x1900"},
      {"filter", set_up_filter, "A 7x7 mask of run-time size, with clamped borders", "2400x1600"}};
}

}  // namespace crosslane::plain
