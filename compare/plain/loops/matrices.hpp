#pragma once

#include "compare/plain/loops/loop.hpp"

namespace crosslane::plain::loops {

PLAIN_BODY void axpy(int i, double* __restrict__ z, const double* __restrict__ x,
                     const double* __restrict__ y, double a) {
  z[i] = a * x[i] + y[i];
}

PLAIN_BODY void matrix_product(int column, int row, float* __restrict__ c,
                               const float* __restrict__ a, const float* __restrict__ b, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

PLAIN_BODY void row_sums(int row, float* __restrict__ sums, const float* __restrict__ matrix,
                         int width) {
  float sum = 0;
  for (int x = 0; x < width; ++x) sum += matrix[row * width + x];
  sums[row] = sum;
}

PLAIN_BODY void running_sums(int row, float* __restrict__ sums, const float* __restrict__ matrix,
                             int width) {
  float sum = 0;
  for (int x = 0; x < width; ++x) {
    sum += matrix[row * width + x];
    sums[row * width + x] = sum;
  }
}

PLAIN_BODY void transposed_product(int column, float* __restrict__ product,
                                   const float* __restrict__ matrix,
                                   const float* __restrict__ vector, int width, int height) {
  float sum = 0;
  for (int y = 0; y < height; ++y) sum += matrix[y * width + column] * vector[y];
  product[column] = sum;
}

PLAIN_BODY void transpose(int x, int y, float* __restrict__ turned,
                          const float* __restrict__ matrix, int width, int height) {
  turned[x * height + y] = matrix[y * width + x];
}

PLAIN_BODY void tridiagonal(int system, double* __restrict__ x, double* __restrict__ factors,
                            const double* __restrict__ diagonal, const double* __restrict__ right,
                            int systems, int n, double beside) {
  double factor = 0, value = 0;
  for (int k = 0; k < n; ++k) {
    const int i = k * systems + system;
    const double inverse = 1 / (diagonal[i] - beside * factor);
    factor = beside * inverse;
    value = (right[i] - beside * value) * inverse;
    factors[i] = factor;
    x[i] = value;
  }
  for (int k = n - 2; k >= 0; --k) {
    const int i = k * systems + system;
    value = x[i] - factors[i] * value;
    x[i] = value;
  }
}

}  // namespace crosslane::plain::loops
