#pragma once

#include <complex>
#include <span>
#include <vector>

#include <crosslane/compare/progress.hpp>
#include <crosslane/compare/verdict.hpp>

namespace crosslane::workloads::fft {

template <class T>
struct Data {
  std::size_t length = 0;
  bool inverse = false;
  /// Channel after channel, like `out`.
  std::span<const std::complex<T>> in;
  std::span<std::complex<T>> out;
};

/// A transform in plain C++: Stockham passes of one small radix each, and Bluestein's convolution
/// for a length with a prime factor above 13.
template <class T>
class PlainTransform {
 public:
  using Points = std::vector<std::complex<T>>;

  explicit PlainTransform(std::size_t length);

  /// Replaces `points` with their transform.
  void apply(Points& points, bool inverse, Progress& progress);

 private:
  void run_passes(Points& points, Progress& progress);

  std::size_t length_;
  /// All roots of unity for the length that the passes take.
  Points roots_;
  Points chirp_, chirp_spectrum_, scratch_;
};

template <class T>
void transform_serially(const Data<T>& data, PlainTransform<T>& transform, Progress& progress);

/// The transforms in higher precision, of all channels or of a sample of them.
template <class T>
class Reference {
 public:
  explicit Reference(const Data<T>& data);

  /// The error of a channel is the 2-norm of the difference over that of the right answer.
  [[nodiscard]] Verdict check(const Data<T>& data) const;

 private:
  std::vector<std::size_t> channels_;
  std::vector<std::vector<std::complex<Wider<T>>>> results_;
};

}  // namespace crosslane::workloads::fft
