#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <complex>
#include <numbers>

#include "workloads/framework/vocabulary.hpp"

namespace crosslane::workloads::fft {

inline constexpr std::array<std::size_t, 7> plain_radices{4, 2, 3, 5, 7, 11, 13};

inline bool has_small_factors(std::size_t length) {
  for (const std::size_t radix : plain_radices) {
    while (length % radix == 0) length /= radix;
  }
  return length == 1;
}

/// Without the standard's recovery of infinities, which is a call for every product.
template <class T>
std::complex<T> times(std::complex<T> a, std::complex<T> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// exp(-2 pi i k / n) for any k below n, as the product of two from short tables.
class RootTable {
 public:
  explicit RootTable(std::size_t n) : bits_(std::bit_width(n) / 2) {
    const auto root = [&](std::size_t k) {
      return std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / n);
    };
    for (std::size_t k = 0; k >> bits_ == 0; ++k) fine_.push_back(root(k));
    for (std::size_t k = 0; k < n; k += fine_.size()) coarse_.push_back(root(k));
  }

  std::complex<long double> operator[](std::size_t k) const {
    return times(coarse_[k >> bits_], fine_[k & (fine_.size() - 1)]);
  }

 private:
  std::size_t bits_;
  std::vector<std::complex<long double>> coarse_, fine_;
};

template <std::size_t Radix, class T>
std::array<std::complex<T>, Radix> small_transform(
    const std::array<std::complex<T>, Radix>& x, const std::array<std::complex<T>, Radix>& roots) {
  if constexpr (Radix == 2) {
    return {x[0] + x[1], x[0] - x[1]};
  } else if constexpr (Radix == 4) {
    const std::complex<T> turned((x[1] - x[3]).imag(), (x[3] - x[1]).real());
    return {(x[0] + x[2]) + (x[1] + x[3]), (x[0] - x[2]) + turned, (x[0] + x[2]) - (x[1] + x[3]),
            (x[0] - x[2]) - turned};
  } else {
    std::array<std::complex<T>, Radix> y;
    y.fill(x[0]);
    for (std::size_t j = 1; j < Radix; ++j) {
      y[0] += x[j];
      for (std::size_t k = 1; k < Radix; ++k) y[k] += times(x[j], roots[j * k % Radix]);
    }
    return y;
  }
}

/// Splits each of `stride` interleaved transforms into `Radix` shorter ones.
template <std::size_t Radix, class T>
void plain_pass(std::complex<T>* to, const std::complex<T>* from,
                const std::vector<std::complex<T>>& roots, std::size_t stride, Progress& progress) {
  const std::size_t part = roots.size() / Radix;
  std::array<std::complex<T>, Radix> own_roots;
  for (std::size_t k = 0; k < Radix; ++k) own_roots[k] = roots[k * part];
  for (std::size_t first = 0; first < part; first += stride) {
    for (std::size_t i = 0; i < stride; ++i) {
      std::array<std::complex<T>, Radix> x;
      for (std::size_t j = 0; j < Radix; ++j) x[j] = from[first + i + j * part];
      const auto y = small_transform<Radix>(x, own_roots);
      to[first * Radix + i] = y[0];
      for (std::size_t k = 1; k < Radix; ++k) {
        to[first * Radix + i + k * stride] = times(y[k], roots[k * first]);
      }
      if ((first + i) % (1 << 16) == 0xffff) progress.report(first + i, part);
    }
  }
}

/// A transform in plain C++: Stockham passes of one small radix each, and Bluestein's convolution
/// for a length with a prime factor above 13.
template <class T>
class PlainTransform {
 public:
  using Points = std::vector<std::complex<T>>;

  explicit PlainTransform(std::size_t length)
      : length_(length), roots_(has_small_factors(length) ? length : std::bit_ceil(2 * length)) {
    const std::size_t n = roots_.size();
    const RootTable table(n);
    for (std::size_t k = 0; k < n; ++k) roots_[k] = std::complex<T>(table[k]);
    if (n == length) return;
    const RootTable half_steps(2 * length);
    chirp_spectrum_.resize(n);
    for (std::size_t j = 0, square = 0; j < length;
         square = (square + 2 * j++ + 1) % (2 * length)) {
      chirp_.emplace_back(half_steps[square]);
      chirp_spectrum_[j] = chirp_spectrum_[(n - j) % n] = std::conj(chirp_[j]) / static_cast<T>(n);
    }
    Progress unheard;
    run_passes(chirp_spectrum_, unheard);
  }

  /// Replaces `points` with their transform.
  void apply(Points& points, bool inverse, Progress& progress) {
    // The inverse is the forward transform of the points in reverse, from the second on.
    if (inverse) std::reverse(points.begin() + 1, points.end());
    if (chirp_.empty()) {
      run_passes(points, progress);
    } else {
      std::ranges::transform(points, chirp_, points.begin(), times<T>);
      points.resize(roots_.size());
      run_passes(points, progress);
      std::ranges::transform(points, chirp_spectrum_, points.begin(), times<T>);
      std::reverse(points.begin() + 1, points.end());
      run_passes(points, progress);
      points.resize(length_);
      std::ranges::transform(points, chirp_, points.begin(), times<T>);
    }
    for (std::size_t k = 0; inverse && k < length_; ++k) points[k] /= static_cast<T>(length_);
  }

 private:
  void run_passes(Points& points, Progress& progress) {
    constexpr std::array passes{plain_pass<4, T>, plain_pass<2, T>, plain_pass<3, T>,
                                plain_pass<5, T>, plain_pass<7, T>, plain_pass<11, T>,
                                plain_pass<13, T>};
    scratch_.resize(points.size());
    std::size_t stride = 1;
    for (std::size_t r = 0; r < passes.size(); ++r) {
      for (; points.size() / stride % plain_radices[r] == 0; stride *= plain_radices[r]) {
        passes[r](scratch_.data(), points.data(), roots_, stride, progress);
        points.swap(scratch_);
      }
    }
  }

  std::size_t length_;
  /// All roots of unity for the length that the passes take.
  Points roots_;
  Points chirp_, chirp_spectrum_, scratch_;
};

/// Transforms each row. Its tables are made when it first runs.
template <class T>
std::function<void(Progress&)> serial_transform(Array<std::complex<T>> in,
                                                Array<std::complex<T>> out, bool inverse) {
  return [=, transform = std::optional<PlainTransform<T>>()](Progress& progress) mutable {
    if (!transform) transform.emplace(in.width());
    std::vector<std::complex<T>> points;
    progress.each(in.height(), 4 * in.width(), [&](std::int64_t row) {
      points.assign(&in(0, row), &in(0, row) + in.width());
      transform->apply(points, inverse, progress);
      std::ranges::copy(points, &out(0, row));
    });
  };
}

template <class T>
bool is_finite_in(std::complex<Wider<T>> point) {
  return std::isfinite(static_cast<T>(point.real())) && std::isfinite(static_cast<T>(point.imag()));
}

/// The 2-norm of the difference over that of the right answer.
template <class T>
double row_error(const std::complex<T>* got, const std::vector<std::complex<Wider<T>>>& right) {
  using Wide = std::complex<Wider<T>>;
  if (!std::ranges::all_of(right, is_finite_in<T>)) {
    // Which points become infinite and which NaN depends on the order of the arithmetic.
    return std::all_of(got, got + right.size(), is_finite_in<T>) ? INFINITY : 0;
  }
  Wider<T> difference = 0;
  // Underflow is not counted.
  Wider<T> magnitude = right.size() * std::norm(Wide(std::numeric_limits<T>::min()));
  for (std::size_t k = 0; k < right.size(); ++k) {
    difference += std::norm(Wide(got[k]) - right[k]);
    magnitude += std::norm(right[k]);
  }
  return static_cast<double>(std::sqrt(difference / magnitude));
}

/// Holds all rows, or a sample of them, against transforms in higher precision, which it makes
/// once.
template <class T>
std::function<Verdict()> judge(Array<std::complex<T>> in, Array<std::complex<T>> out,
                               bool inverse) {
  const std::size_t length = in.width();
  const auto rows = Random(1, 0).sample(in.height(), 1 + (1 << 22) / (length + 16));
  return [=, right = std::vector<std::vector<std::complex<Wider<T>>>>()]() mutable {
    if (right.empty()) {
      PlainTransform<Wider<T>> transform(length);
      Progress unheard;
      for (const std::size_t row : rows) {
        transform.apply(right.emplace_back(&in(0, row), &in(0, row) + length), inverse, unheard);
      }
    }
    const double levels = std::log2(4 * length);
    Verdict verdict{.bound = (has_small_factors(length) ? 16 : 64) * levels * unit_roundoff<T>,
                    .sampled = std::ssize(rows) < in.height()};
    for (std::size_t k = 0; k < rows.size(); ++k)
      verdict.include(row_error(&out(0, rows[k]), right[k]));
    return verdict;
  };
}

}  // namespace crosslane::workloads::fft
