#include "workloads/signals/fft/reference.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>

#include <crosslane/compare/random.hpp>

namespace crosslane::workloads::fft {
namespace {

constexpr std::array<std::size_t, 7> plain_radices{4, 2, 3, 5, 7, 11, 13};

bool has_small_factors(std::size_t length) {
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

template <class T>
bool is_finite_in(std::complex<Wider<T>> point) {
  return std::isfinite(static_cast<T>(point.real())) && std::isfinite(static_cast<T>(point.imag()));
}

}  // namespace

template <class T>
PlainTransform<T>::PlainTransform(std::size_t length)
    : length_(length), roots_(has_small_factors(length) ? length : std::bit_ceil(2 * length)) {
  const std::size_t n = roots_.size();
  const RootTable table(n);
  for (std::size_t k = 0; k < n; ++k) roots_[k] = std::complex<T>(table[k]);
  if (n == length) return;
  const RootTable half_steps(2 * length);
  chirp_spectrum_.resize(n);
  for (std::size_t j = 0, square = 0; j < length; square = (square + 2 * j++ + 1) % (2 * length)) {
    chirp_.emplace_back(half_steps[square]);
    chirp_spectrum_[j] = chirp_spectrum_[(n - j) % n] = std::conj(chirp_[j]) / static_cast<T>(n);
  }
  Progress unheard;
  run_passes(chirp_spectrum_, unheard);
}

template <class T>
void PlainTransform<T>::run_passes(Points& points, Progress& progress) {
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

template <class T>
void PlainTransform<T>::apply(Points& points, bool inverse, Progress& progress) {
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

template <class T>
void transform_serially(const Data<T>& data, PlainTransform<T>& transform, Progress& progress) {
  const std::size_t channels_between_reports = 1 + (1 << 16) / data.length;
  std::vector<std::complex<T>> points;
  for (std::size_t first = 0; first < data.in.size(); first += data.length) {
    points.assign(data.in.begin() + first, data.in.begin() + first + data.length);
    transform.apply(points, data.inverse, progress);
    std::ranges::copy(points, data.out.begin() + first);
    if (first / data.length % channels_between_reports == 0) progress.report(first, data.in.size());
  }
}

template <class T>
Reference<T>::Reference(const Data<T>& data)
    : channels_(
          Random(1, 0).sample(data.in.size() / data.length, 1 + (1 << 22) / (data.length + 16))) {
  PlainTransform<Wider<T>> transform(data.length);
  Progress unheard;
  for (const std::size_t channel : channels_) {
    const auto in = data.in.subspan(channel * data.length, data.length);
    transform.apply(results_.emplace_back(in.begin(), in.end()), data.inverse, unheard);
  }
}

template <class T>
Verdict Reference<T>::check(const Data<T>& data) const {
  using Wide = std::complex<Wider<T>>;
  const double levels = std::log2(4 * data.length);
  Verdict verdict{.bound = (has_small_factors(data.length) ? 16 : 64) * levels * unit_roundoff<T>,
                  .sampled = channels_.size() * data.length < data.out.size()};
  for (std::size_t c = 0; c < channels_.size(); ++c) {
    const auto got = data.out.subspan(channels_[c] * data.length, data.length);
    if (!std::ranges::all_of(results_[c], is_finite_in<T>)) {
      // Which points become infinite and which NaN depends on the order of the arithmetic.
      verdict.include(std::ranges::all_of(got, is_finite_in<T>) ? INFINITY : 0);
      continue;
    }
    Wider<T> difference = 0;
    // Underflow is not counted.
    Wider<T> magnitude = data.length * std::norm(Wide(std::numeric_limits<T>::min()));
    for (std::size_t k = 0; k < data.length; ++k) {
      difference += std::norm(Wide(got[k]) - results_[c][k]);
      magnitude += std::norm(results_[c][k]);
    }
    verdict.include(static_cast<double>(std::sqrt(difference / magnitude)));
  }
  return verdict;
}

template class PlainTransform<float>;
template class PlainTransform<double>;
template void transform_serially(const Data<float>&, PlainTransform<float>&, Progress&);
template void transform_serially(const Data<double>&, PlainTransform<double>&, Progress&);
template class Reference<float>;
template class Reference<double>;

}  // namespace crosslane::workloads::fft
