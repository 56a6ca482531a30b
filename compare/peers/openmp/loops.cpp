#include "compare/peers/openmp/loops.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace crosslane::peers::openmp {
namespace {

// lines: copy scale add triad
template <class T, class Formula>
void fill_parallel(std::span<T> values, int threads, Formula formula) {
  T* out = values.data();
#pragma omp parallel for simd schedule(static) num_threads(threads)
  for (std::size_t i = 0; i < values.size(); ++i) out[i] = formula(i);
}

// lines: dot jacobi
// Short sums in T are added up in higher precision, since one long sum in T would miss the error
// bound.
constexpr std::size_t block_length = 2048;

template <class T>
T block_dot(const T* a, const T* b, std::size_t count) {
  T sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

// lines: dot
template <class T>
void parallel_dot(const Arrays<T>& data, int threads) {
  const std::size_t count = data.a.size();
  compare::Wider<T> sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum) num_threads(threads)
  for (std::size_t first = 0; first < count; first += block_length) {
    sum += block_dot(&data.a[first], &data.b[first], std::min(block_length, count - first));
  }
  data.out[0] = static_cast<T>(sum);
}
// lines: end

template <class T>
void run_loops(const Arrays<T>& data, int threads) {
  const T* a = data.a.data();
  const T* b = data.b.data();
  const T constant = data.constant;
  // lines: copy scale add triad
  const auto fill = [&](auto formula) { fill_parallel(data.out, threads, formula); };
  // lines: end
  switch (data.operation) {
    // lines: copy
    case Operation::copy: return fill([=](std::size_t i) { return a[i]; });
    // lines: scale
    case Operation::scale: return fill([=](std::size_t i) { return constant * a[i]; });
    // lines: add
    case Operation::add: return fill([=](std::size_t i) { return a[i] + b[i]; });
    // lines: end
    case Operation::add_constant: return fill([=](std::size_t i) { return a[i] + constant; });
    // lines: triad
    case Operation::triad: return fill([=](std::size_t i) { return a[i] + constant * b[i]; });
    // lines: end
    case Operation::dot: return parallel_dot(data, threads);
  }
}

// lines: nbody
template <bool Softened, class T>
void accelerate(const Bodies<T>& data, int threads) {
  const auto* bodies = data.bodies.data();
  auto* accelerations = data.accelerations.data();
  const int count = static_cast<int>(data.bodies.size());
  const T softening_squared = data.softening_squared;
#pragma omp parallel for schedule(static) num_threads(threads)
  for (int i = 0; i < count; ++i) {
    const auto me = bodies[i];
    T ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
    for (int j = 0; j < count; ++j) {
      const T x = bodies[j].x - me.x, y = bodies[j].y - me.y, z = bodies[j].z - me.z;
      T squared = x * x + y * y + z * z + softening_squared;
      // At distance zero any finite factor gives no force.
      if (!Softened && squared == 0) squared = 1;
      const T inverse = 1 / std::sqrt(squared);
      const T factor = bodies[j].mass * inverse * inverse * inverse;
      ax += x * factor;
      ay += y * factor;
      az += z * factor;
    }
    accelerations[i] = {ax, ay, az, 0};
  }
}

template <class T>
void run_loops(const Bodies<T>& data, int threads) {
  if (data.softening_squared > 0) return accelerate<true>(data, threads);
  accelerate<false>(data, threads);
}

// lines: jacobi
template <class T>
T row_product(const System<T>& data, std::size_t row) {
  const std::size_t order = data.x.size();
  T sum = 0;
  if (data.is_dense()) {
    for (std::size_t first = 0; first < order; first += block_length) {
      sum += block_dot(&data.values[row * order + first], &data.x[first],
                       std::min(block_length, order - first));
    }
  } else {
    for (std::size_t k = data.row_starts[row]; k < data.row_starts[row + 1]; ++k) {
      sum += data.values[k] * data.x[data.columns[k]];
    }
  }
  return sum;
}

template <class T>
void run_loops(const System<T>& data, int threads) {
#pragma omp parallel for schedule(static) num_threads(threads)
  for (std::size_t row = 0; row < data.x.size(); ++row) {
    data.next[row] = data.x[row] + (data.b[row] - row_product(data, row)) / data.diagonal[row];
  }
}

// lines: heat
template <int Dimensions, class T>
void diffuse(const Grid<T>& grid, int threads) {
  const std::int64_t width = grid.width;
  const std::int64_t plane = width * grid.height;
  const T rate = grid.rate;
#pragma omp parallel for collapse(2) schedule(static) num_threads(threads)
  for (std::int64_t z = 0; z < grid.depth; ++z) {
    for (std::int64_t y = 0; y < grid.height; ++y) {
      const T* in = &grid.cells[z * plane + y * width];
      T* out = &grid.next[z * plane + y * width];
      if (!grid.is_inner_row(y, z)) {
        std::copy_n(in, width, out);
        continue;
      }
      out[0] = in[0];
#pragma omp simd
      for (std::int64_t x = 1; x < width - 1; ++x) {
        const T flat = (in[x - 1] + in[x + 1]) + (in[x - width] + in[x + width]);
        const T around = Dimensions == 2 ? flat : flat + (in[x - plane] + in[x + plane]);
        out[x] = in[x] + rate * (around - 2 * Dimensions * in[x]);
      }
      out[width - 1] = in[width - 1];
    }
  }
}

template <class T>
void run_loops(const Grid<T>& grid, int threads) {
  if (grid.dimensions == 2) return diffuse<2>(grid, threads);
  diffuse<3>(grid, threads);
}

// lines: convolve denoise
/// The position that stands in for `at`, or -1 for a zero.
std::int64_t resolve_border(std::int64_t at, std::int64_t size, Border border) {
  if (at >= 0 && at < size) return at;
  if (border == Border::zero) return -1;
  if (border == Border::clamp || size == 1) return at < 0 ? 0 : size - 1;
  const std::int64_t period = border == Border::wrap ? size : 2 * size - 2;
  const std::int64_t phase = (at % period + period) % period;
  return phase < size ? phase : period - phase;
}

/// One thread's window onto the image: the rows under the mask, as floats and with their borders.
template <class Sample>
class Window {
 public:
  explicit Window(const Filter<Sample>& filter)
      : filter_(filter),
        samples_(filter.width * filter.channels),
        pitch_(samples_ + (filter.mask_width - 1) * filter.channels),
        rows_(pitch_ * filter.mask_height),
        sums_(samples_) {}

  /// Rows are converted once where `y` goes up by one from call to call.
  void filter_row(const Sample* from, Sample* to, std::int64_t y) {
    for (std::int64_t row = y == next_ ? y + filter_.mask_height - 1 : y;
         row < y + filter_.mask_height; ++row) {
      load(from, row);
    }
    next_ = y + 1;
    accumulate(y);
    const auto white = static_cast<float>(filter_.max_value);
    const float* sums = sums_.data();
    Sample* out = to + y * samples_;
    const std::int64_t count = samples_;
#pragma omp simd
    for (std::int64_t k = 0; k < count; ++k) {
      out[k] = static_cast<Sample>(static_cast<int>(std::min(std::max(sums[k], 0.0F), white)));
    }
    if (filter_.channels % 2 == 1) return;
    for (std::int64_t k = filter_.channels - 1; k < count; k += filter_.channels) {
      out[k] = from[y * count + k];
    }
  }

 private:
  float* slot(std::int64_t row) { return &rows_[row % filter_.mask_height * pitch_]; }

  void load(const Sample* from, std::int64_t row) {
    float* line = slot(row);
    const std::int64_t y =
        resolve_border(row - filter_.mask_height / 2, filter_.height, filter_.border);
    if (y < 0) return std::fill(line, line + pitch_, 0.0F);
    const int channels = filter_.channels;
    const int before = filter_.mask_width / 2;
    const Sample* source = from + y * samples_;
    std::copy_n(source, samples_, line + before * channels);
    for (int k = 0; k < filter_.mask_width - 1; ++k) {
      const std::int64_t place = k < before ? k : k + filter_.width;
      const std::int64_t x = resolve_border(place - before, filter_.width, filter_.border);
      for (int c = 0; c < channels; ++c) {
        line[place * channels + c] = x < 0 ? 0 : source[x * channels + c];
      }
    }
  }

  void accumulate(std::int64_t y) {
    std::ranges::fill(sums_, 0.5F);
    float* sums = sums_.data();
    for (int j = 0; j < filter_.mask_height; ++j) {
      for (int i = 0; i < filter_.mask_width; ++i) {
        const float weight = filter_.weights[j * filter_.mask_width + i];
        const float* line = slot(y + j) + i * filter_.channels;
#pragma omp simd
        for (std::int64_t k = 0; k < samples_; ++k) sums[k] += weight * line[k];
      }
    }
  }

  const Filter<Sample>& filter_;
  std::int64_t samples_, pitch_;
  std::int64_t next_ = -1;
  std::vector<float> rows_, sums_;
};
// lines: end

template <class Data>
std::function<void()> bind_step(const Data& data, int threads) {
  return [=] { run_loops(data, threads); };
}

template <class Sample>
std::function<void()> bind_step(const Filter<Sample>& filter, int threads) {
  std::vector<Sample> scratch(filter.passes > 1 ? filter.image.size() : 0);
  return [=]() mutable {
    for_each_pass(filter.passes, filter.image.data(), scratch.data(), filter.filtered.data(),
                  [&](const Sample* from, Sample* to) {
// lines: convolve denoise
#pragma omp parallel num_threads(threads)
                    {
                      Window<Sample> window(filter);
#pragma omp for schedule(static)
                      for (std::int64_t y = 0; y < filter.height; ++y) {
                        window.filter_row(from, to, y);
                      }
                    }
                    // lines: end
                  });
  };
}

}  // namespace

template <>
std::function<void()> bind_loops<Math::CROSSLANE_PEER_MATH>(const std::any& data, int threads) {
  std::function<void()> step;
  visit_any_data<Grid<float>, Grid<double>>(
      data, [&](const auto& typed) { step = bind_step(typed, threads); });
  return step;
}

}  // namespace crosslane::peers::openmp
