#pragma once

#include "compare/plain/loops/loop.hpp"

namespace crosslane::plain::loops {

PLAIN_BODY void stencil_2d(int x, int y, float* __restrict__ next, const float* __restrict__ cells,
                           int width, int height, float rate) {
  const int i = y * width + x;
  float own = cells[i];
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
    own += rate * (cells[i - 1] + cells[i + 1] + cells[i - width] + cells[i + width] - 4 * own);
  }
  next[i] = own;
}

PLAIN_BODY void stencil_3d(int x, int y, int z, float* __restrict__ next,
                           const float* __restrict__ u, int nx, int ny, int nz) {
  const int i = (z * ny + y) * nx + x;
  if (x == 0 || x == nx - 1 || y == 0 || y == ny - 1 || z == 0 || z == nz - 1) {
    next[i] = u[i];
    return;
  }
  next[i] = 0.4F * u[i] +
            0.1F * (u[i - 1] + u[i + 1] + u[i - nx] + u[i + nx] + u[i - nx * ny] + u[i + nx * ny]);
}

PLAIN_BODY void life(int x, int y, std::uint8_t* __restrict__ next,
                     const std::uint8_t* __restrict__ cells, int width, int height) {
  const int left = (x + width - 1) % width, right = (x + 1) % width;
  const int above = (y + height - 1) % height * width, below = (y + 1) % height * width;
  const int row = y * width;
  const int around = cells[above + left] + cells[above + x] + cells[above + right] +
                     cells[row + left] + cells[row + right] + cells[below + left] +
                     cells[below + x] + cells[below + right];
  next[row + x] = around == 3 || (around == 2 && cells[row + x] == 1);
}

PLAIN_BODY void lattice_boltzmann(int x, int y, float* __restrict__ next,
                                  const float* __restrict__ now, int width, int height,
                                  float omega) {
  float f[9];
  float density = 0, ux = 0, uy = 0;
  for (int q = 0; q < 9; ++q) {
    const int cx = q % 3 - 1, cy = q / 3 - 1;
    const int from_x = x - cx < 0 ? width - 1 : x - cx == width ? 0 : x - cx;
    const int from_y = y - cy < 0 ? height - 1 : y - cy == height ? 0 : y - cy;
    f[q] = now[(q * height + from_y) * width + from_x];
    density += f[q];
    if (cx != 0) ux += cx * f[q];
    if (cy != 0) uy += cy * f[q];
  }
  ux /= density;
  uy /= density;
  for (int q = 0; q < 9; ++q) {
    const int cx = q % 3 - 1, cy = q / 3 - 1;
    const float weight = (cx == 0 ? 4 : 1) * (cy == 0 ? 4 : 1) / 36.0F;
    const float along = 3 * (cx * ux + cy * uy);
    const float settled =
        weight * density * (1 + along + 0.5F * along * along - 1.5F * (ux * ux + uy * uy));
    next[(q * height + y) * width + x] = f[q] + omega * (settled - f[q]);
  }
}

PLAIN_BODY int clamped(int i, int last) { return i < 0 ? 0 : i > last ? last : i; }

PLAIN_BODY void filter(int x, int y, float* __restrict__ filtered, const float* __restrict__ image,
                       const float* __restrict__ mask, int width, int height, int side) {
  float sum = 0;
  for (int j = 0; j < side; ++j) {
    for (int i = 0; i < side; ++i) {
      const int column = clamped(x + i - side / 2, width - 1);
      const int row = clamped(y + j - side / 2, height - 1);
      sum += mask[j * side + i] * image[row * width + column];
    }
  }
  filtered[y * width + x] = sum;
}

}  // namespace crosslane::plain::loops
