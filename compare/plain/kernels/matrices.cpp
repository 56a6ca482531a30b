#include "compare/plain/kernels/declare.hpp"

namespace crosslane::plain {
namespace {

/// For sums of a thousand terms, which fast math may take in another order.
constexpr double sum_tolerance = 1e-4;

void axpy(Out<double> z, In<double> x, In<double> y, Value<double> a) {
  const auto i = item();
  z[i] = a * x[i] + y[i];
}

void set_up_axpy(Setup& setup) {
  const int n = items_of(setup).width;
  const auto x = setup.input<double>("x");
  const auto y = setup.input<double>("y");
  const auto z = setup.output<double>("z");
  as_kernel(setup, Kernel{"axpy", axpy}, n, z, x, y, 0.7);
  as_loop<loops::axpy>(setup, {n}, z, x, y, 0.7);
}

void matrix_product(Out<float> c, In<float> a, In<float> b, Value<int> n) {
  const auto column = cast<int>(item(0)), row = cast<int>(item(1));
  if_((row < n) & (column < n), [&] {
    Var sum = 0.0F;
    for (const auto k : range(n)) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
  });
}

void set_up_matrix_product(Setup& setup) {
  const int n = items_of(setup, setup.extent().x).width;
  const auto a = setup.input<float>("a", Extent(n, n));
  const auto b = setup.input<float>("b", a.extent());
  const auto c = setup.output<float>("c", a.extent());
  setup.tolerance(c, sum_tolerance);
  setup.cost({.operations = 2.0 * n * n * n, .rate_of_operations = true});
  as_kernel(setup, Kernel{"matrix_product", matrix_product}, in_blocks(n, n), c, a, b, n);
  as_loop<loops::matrix_product>(setup, {n, n}, c, a, b, n);
}

void row_sums(Out<float> sums, In<float, 2> matrix) {
  const auto row = item();
  Var sum = 0.0F;
  for (const auto x : range(matrix.width())) sum += matrix(x, row);
  sums[row] = sum;
}

void set_up_row_sums(Setup& setup) {
  const auto [width, height, depth] = items_of(setup);
  const auto matrix = setup.input<float>("matrix");
  const auto sums = setup.output<float>("sums", height);
  setup.tolerance(sums, sum_tolerance);
  as_kernel(setup, Kernel{"row_sums", row_sums}, height, sums, rows(matrix));
  as_loop<loops::row_sums>(setup, {height}, sums, matrix, width);
}

void running_sums(Out<float> sums, In<float> matrix, Value<int> width, Value<int> height) {
  const auto row = cast<int>(item());
  if_(row >= height, [&] { return_(); });
  Var sum = 0.0F;
  Var x = 0;
  while_([&] { return x < width; },
         [&] {
           sum += matrix[row * width + x];
           sums[row * width + x] = sum;
           x += 1;
         });
}

void set_up_running_sums(Setup& setup) {
  const auto [width, height, depth] = items_of(setup);
  const auto matrix = setup.input<float>("matrix");
  const auto sums = setup.output<float>("sums");
  setup.tolerance(sums, sum_tolerance);
  as_kernel(setup, Kernel{"running_sums", running_sums}, in_blocks(height), sums, matrix, width,
            height);
  as_loop<loops::running_sums>(setup, {height}, sums, matrix, width);
}

void transposed_product(Out<float> product, In<float, 2> matrix, In<float> vector) {
  const auto column = item();
  Var sum = 0.0F;
  for (const auto y : range(matrix.height())) sum += matrix(column, y) * vector[y];
  product[column] = sum;
}

void set_up_transposed_product(Setup& setup) {
  const auto [width, height, depth] = items_of(setup);
  const auto matrix = setup.input<float>("matrix");
  const auto vector = setup.input<float>("vector", height);
  const auto product = setup.output<float>("product", width);
  setup.tolerance(product, sum_tolerance);
  as_kernel(setup, Kernel{"transposed_product", transposed_product}, width, product, rows(matrix),
            vector);
  as_loop<loops::transposed_product>(setup, {width}, product, matrix, vector, width, height);
}

void transpose(Out<float, 2> turned, In<float, 2> matrix) {
  const auto x = item(0), y = item(1);
  turned(y, x) = matrix(x, y);
}

void set_up_transpose(Setup& setup) {
  const auto [width, height, depth] = items_of(setup);
  const auto matrix = setup.input<float>("matrix");
  const auto turned = setup.output<float>("turned", Extent(height, width));
  as_kernel(setup, Kernel{"transpose", transpose}, matrix.extent(), rows(turned), rows(matrix));
  as_loop<loops::transpose>(setup, {width, height}, turned, matrix, width, height);
}

void tridiagonal(InOut<double, 2> x, InOut<double, 2> factors, In<double, 2> diagonal,
                 In<double, 2> right, Value<double> beside) {
  const auto system = item();
  Var<double> factor, value;
  for (const auto k : range(x.height())) {
    const auto inverse = 1 / (diagonal(system, k) - beside * factor);
    factor = beside * inverse;
    value = (right(system, k) - beside * value) * inverse;
    factors(system, k) = factor;
    x(system, k) = value;
  }
  for (const auto k : range(x.height() - 2, -1, -1)) {
    value = x(system, k) - factors(system, k) * value;
    x(system, k) = value;
  }
}

void set_up_tridiagonal(Setup& setup) {
  const auto [systems, n, depth] = items_of(setup);
  setup.generate_between(3, 4);
  const auto diagonal = setup.input<double>("diagonal");
  const auto right = setup.input<double>("right");
  const auto x = setup.output<double>("x");
  const auto factors = setup.output<double>("factors");
  as_kernel(setup, Kernel{"tridiagonal", tridiagonal}, systems, rows(x), rows(factors),
            rows(diagonal), rows(right), -1.0);
  as_loop<loops::tridiagonal>(setup, {systems}, x, factors, diagonal, right, systems, n, -1.0);
}

}  // namespace

std::vector<Workload> matrix_workloads() {
  return {{"axpy", set_up_axpy, "Three streams in f64", "12e6"},
          {.name = "matrix-product",
           .setup = set_up_matrix_product,
           .summary = "An item for each element, as from CUDA",
           .size = "1000",
           .size_meaning = "rows and columns"},
          {"row-sums", set_up_row_sums, "Each item sums its own row", "1000x50000"},
          {"running-sums", set_up_running_sums,
           "Each item scans its own row in a while loop, as from CUDA", "500x50000"},
          {"transposed-product", set_up_transposed_product,
           "Each item multiplies its own column by a vector", "130000x500"},
          {"transpose", set_up_transpose, "Reads along rows and writes along columns", "6000x4000"},
          {"tridiagonal", set_up_tridiagonal,
           "Each item solves the system in its own column, down and back up, in f64", "130000x50"}};
}

}  // namespace crosslane::plain
