#include <doctest/doctest.h>
#include <crosslane/algorithms/axpy.hpp>
#include <crosslane/algorithms/lu.hpp>

#include <cmath>
#include <random>

#include "core/algorithms/linear/gemm_tiling.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace crosslane::testing::matrices {

/// Rows with a gap of NaN between them, which spoils any result that reads it.
struct Matrix {
  Matrix(int row_count, int column_count, int gap = 0)
      : rows(row_count),
        columns(column_count),
        pitch((column_count + 4) / 4 * 4 + gap),
        values(rows * pitch, NAN) {}

  template <class Make>
  Matrix& fill(Make make) {
    for (int k = 0; k < rows * columns; ++k) (*this)(k / columns, k % columns) = make();
    return *this;
  }

  float& operator()(int row, int column) { return values[row * pitch + column]; }
  [[nodiscard]] View<float, 2> within(const Buffer<float>& memory) const {
    return memory.as_2d(columns, rows, pitch);
  }
  [[nodiscard]] View<float, 2> on(const Device& device) const {
    return within(device.buffer(values));
  }

  int rows, columns, pitch;
  std::vector<float> values;
};

/// From -limit to limit, so that every order of summation gives the same result.
auto whole_numbers(std::mt19937& random, int limit) {
  return [&random, limit] { return static_cast<int>(random() % (2 * limit + 1)) - limit; };
}

bool same_numbers(const std::vector<float>& a, const std::vector<float>& b) {
  return std::ranges::equal(
      a, b, [](float x, float y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

void check_product(const Device& device, std::array<int, 3> shape, float beta,
                   Transposed transposed = {}, int gap = 0) {
  const auto [rows, columns, terms] = shape;
  INFO(shape[0], "x", shape[1], "x", shape[2]);
  std::mt19937 random(rows);
  Matrix a = transposed.a ? Matrix(terms, rows, gap) : Matrix(rows, terms, gap);
  Matrix b = transposed.b ? Matrix(columns, terms, gap) : Matrix(terms, columns, gap);
  Matrix c(rows, columns, gap);
  a.fill(whole_numbers(random, 7));
  b.fill(whole_numbers(random, 7));
  if (beta != 0) c.fill(whole_numbers(random, 7));
  const Buffer<float> memory = device.buffer(c.values);
  gemm(device.queue(), 2, a.on(device), b.on(device), beta, c.within(memory), transposed);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) {
      float sum = 0;
      for (int k = 0; k < terms; ++k) {
        sum += (transposed.a ? a(k, i) : a(i, k)) * (transposed.b ? b(j, k) : b(k, j));
      }
      c(i, j) = 2 * sum + (beta == 0 ? 0 : beta * c(i, j));
    }
  }
  CHECK(same_numbers(memory.read(), c.values));
}

TEST_CASE("axpy adds a multiple") {
  for_each_device([](const Device& device) {
    const auto y = device.buffer(std::vector<float>{1, 2, 3, 4, 5});
    axpy(device.queue(), -2, device.buffer(std::vector<float>{10, 20, 30, 40, 50}), y);
    CHECK(y.read() == std::vector<float>{-19, -38, -57, -76, -95});
  });
}

TEST_CASE("gemm takes any shape and pitch, and does not read c where beta is zero") {
  for_each_device([](const Device& device) {
    check_product(device, {1, 1, 1}, 0);
    check_product(device, {3, 2, 0}, -3);
    check_product(device, {0, 5, 3}, 1);
    if (device.info().simulated) return;
    std::mt19937 random(5);
    const auto side = [&] { return 1 + static_cast<int>(random() % 300); };
    for (int trial = 0; trial < 6; ++trial) check_product(device, {side(), side(), side()}, -3);
    check_product(device, {200, 131, 530}, 0);
    check_product(device, {197, 133, 270}, 1, {true, true}, 1);
    if (device.info().kind == DeviceKind::gpu) check_product(device, {1801, 1703, 37}, 1);
  });
}

TEST_CASE("gemm's tiles follow how a device packs registers, not its shared memory") {
  for (const int bytes : {4, 8}) {
    const Traits packing = Device::for_target("cuda").traits();
    const linear::GemmTiling usual = linear::usual_gemm_tiling(packing, bytes, false);
    Traits other = packing;
    other.max_shared_bytes = std::int64_t{227} * 1024;
    CHECK(linear::usual_gemm_tiling(other, bytes, false) == usual);
    other = packing;
    other.packs_registers = false;
    CHECK(2 * linear::usual_gemm_tiling(other, bytes, false).rows == usual.rows);
  }
}

TEST_CASE("gemm is right with other tiles, with and without overlapped loads") {
  for (const int stages : {1, 2}) {
    const std::vector<Tunable> tunables{{"rows", 3 + stages}, {"columns", 4}, {"across", 3},
                                        {"down", 4},          {"depth", 4},   {"stages", stages}};
    for (const char* name : {"check:32", "check:lowered"}) {
      const Device device = Device::open(name, {.tunables = tunables});
      for (const int turned : {0, 1, 2, 3}) {
        check_product(device, {23, 27, 14}, 1, {turned % 2 == 1, turned >= 2});
      }
    }
  }
}

void check_substitution(const Device& device, int order, Triangle triangle, Diagonal diagonal) {
  CAPTURE(order);
  std::mt19937 random(order);
  const auto small = whole_numbers(random, 3);
  std::vector<float> solution(order);
  std::ranges::generate(solution, small);
  Matrix a(order, order);
  std::vector<float> b = solution;
  for (int i = 0; i < order; ++i) {
    if (diagonal == Diagonal::stored) b[i] *= a(i, i) = i % 2 == 0 ? 4 : -2;
    for (int j = 0; j < order; ++j) {
      if (triangle == Triangle::lower ? j < i : j > i) b[i] += (a(i, j) = small()) * solution[j];
    }
  }
  const auto x = device.buffer(b);
  solve_triangular(device.queue(), a.on(device), x, triangle, diagonal);
  CHECK(x.read() == solution);
}

TEST_CASE("a triangular solve looks at its triangle alone") {
  for_each_device([](const Device& device) {
    for (const int order : {0, 1, 37, 256, 259, 777}) {
      if (device.info().simulated && order > 37 && order != 259) continue;
      check_substitution(device, order, Triangle::lower, Diagonal::unit);
      check_substitution(device, order, Triangle::upper, Diagonal::stored);
    }
  });
}

TEST_CASE("a triangular solve takes a diagonal that has no normal reciprocal") {
  for_each_device([](const Device& device) {
    // Shaders need not keep denormals.
    if (device.info().backend == "vulkan") return;
    const auto a =
        device.buffer(std::vector<float>{0x1p-140F, 0, 0x1p100F, 0x1.8p127F}).as_2d(2, 2);
    const auto x = device.buffer(std::vector<float>{0x1p-120F, 0x1.84p126F});
    solve_triangular(device.queue(), a, x, Triangle::lower);
    const std::vector<float> found = x.read();
    CHECK(found[0] == 0x1p20F);
    CHECK(found[1] == doctest::Approx(0.5));
  });
}

/// The largest entry of L U - P A, with L's entries within 1 as pivoting makes them.
double factor_error(Matrix& a, const std::vector<float>& factors, const std::vector<int>& rows) {
  const int order = a.rows;
  double worst = 0;
  for (int i = 0; i < order; ++i) {
    for (int j = 0; j < order; ++j) {
      if (j < i && !(std::abs(factors[i * order + j]) <= 1)) return INFINITY;
      double sum = -a(rows[i], j);
      for (int k = 0; k <= std::min(i, j); ++k) {
        sum += (k == i ? 1.0 : factors[i * order + k]) * factors[k * order + j];
      }
      if (!(std::abs(sum) <= worst)) worst = std::isnan(sum) ? INFINITY : std::abs(sum);
    }
  }
  return worst;
}

TEST_CASE("lu factors with pivoting, and solves") {
  for_each_device([](const Device& device) {
    for (const int order : {0, 1, 35, 128, 301}) {
      if (device.info().simulated && order > 35) continue;
      CAPTURE(order);
      std::mt19937 random(order);
      Matrix a(order, order);
      a.fill([&] { return std::uniform_real_distribution<float>(-1, 1)(random); });
      const View<float, 2> factors = a.on(device);
      Lu lu(device, factors);
      lu.factor(device.queue());
      CHECK_FALSE(lu.singular_column());
      const double bound = 8.0 * order * 0x1p-24;
      CHECK(factor_error(a, factors.read(), lu.permutation().read()) <= bound);

      std::vector<float> b(order);
      for (int i = 0; i < order; ++i) b[i] = a(i, order / 2);
      const auto x = device.buffer<float>(order);
      lu.solve(device.queue(), x, device.buffer(b));
      const std::vector<float> found = x.read();
      for (int i = 0; i < order; ++i) CHECK(std::abs(found[i] - (i == order / 2)) < 1e-3);
    }
  });
}

TEST_CASE("lu names the first column without a pivot, whatever the columns' scales") {
  for_each_device([](const Device& device) {
    const auto singular_column = [&](const std::vector<float>& rows) {
      Lu lu(device, device.buffer(rows).as_2d(3, 3, 4));
      lu.factor(device.queue());
      return lu.singular_column().value_or(-1);
    };
    CHECK(singular_column({1, 2, 3, 0, 2, 4, 7, 0, 4, 8, 1, 0}) == 1);
    CHECK(singular_column({0, 2, 3, 0, 0, 4, 7, 0, 0, 9, 1, 0}) == 0);
    CHECK(singular_column({0, 1e-20F, 0, 0, 1e20F, 0, 1, 0, 1e20F, 0, 2, 0}) == -1);
  });
}

TEST_CASE("lu gives the same verdict and solution, whatever the rows' scales") {
  for_each_device([](const Device& device) {
    std::mt19937 random(3);
    for (int trial = 0; trial < (device.info().simulated ? 2 : 12); ++trial) {
      CAPTURE(trial);
      const int order = trial < 8 ? 3 + trial : 70;
      const bool is_singular = trial % 2 == 1;
      Matrix a(order, order);
      a.fill(whole_numbers(random, 9));
      for (int j = 0; j < order; ++j) {
        a((j + 1) % order, j) = 10.0F * order;
        if (is_singular) a(0, j) = a(1, j) - 2 * a(2, j);
      }
      std::vector<float> b(order);
      for (int i = 0; i < order; ++i) {
        const float scale = std::pow(10.0F, std::uniform_real_distribution<float>(-28, 20)(random));
        for (int j = 0; j < order; ++j) b[i] += a(i, j) *= scale;
      }
      Lu lu(device, a.on(device));
      lu.factor(device.queue());
      CHECK(lu.singular_column().has_value() == is_singular);
      if (is_singular) continue;
      const auto x = device.buffer<float>(order);
      lu.solve(device.queue(), x, device.buffer(b));
      for (const float component : x.read()) CHECK(std::abs(component - 1) < 1e-4);
    }
    Lu tiny(device, device.buffer(std::vector<float>{0x1p-90F, 0, 0, 0x1p-9F}).as_2d(2, 2));
    tiny.factor(device.queue());
    CHECK(tiny.row_scales().read() == std::vector<float>{0x1p90F, 1});
  });
}

TEST_CASE("linear algebra refuses views that do not fit") {
  const Device& device = devices().front();
  const Queue& queue = device.queue();
  const auto wide = device.buffer<float>(6).as_2d(3, 2);
  const auto square = device.buffer<float>(4).as_2d(2, 2);
  const auto two = device.buffer<float>(2);
  const auto three = device.buffer<float>(3);
  check_mentions(usage_error([&] { axpy(queue, 1, two, three); }), "x has 2 elements and y has 3");
  check_mentions(usage_error([&] { gemm(queue, 1, wide, wide, 0, square); }), "b is 2x3");
  check_mentions(usage_error([&] { gemm(queue, 1, square, square, 0, square); }), "overlap");
  check_mentions(usage_error([&] { solve_triangular(queue, wide, two, Triangle::lower); }),
                 "2 rows and 3 columns");
  check_mentions(usage_error([&] { Lu(device, wide).factor(queue); }), "must be square");
  check_mentions(usage_error([&] { Lu(device, square).solve(queue, two, three); }), "b has 3");
  check_mentions(usage_error([&] { Lu(device, square).solve(queue, two, two); }), "factor first");
}

}  // namespace crosslane::testing::matrices
