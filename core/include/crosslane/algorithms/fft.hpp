#pragma once

#include <crosslane/complex.hpp>
#include <crosslane/device.hpp>

#include <memory>

namespace crosslane {

/// Discrete Fourier transforms of one length, which may be any, with NumPy's sign and scale:
///
///     xl::Fft<float> fft(device, x.size());
///     fft.forward(device.queue(), spectrum, x);
///
/// Each row of a 2-D view is transformed by itself. `out` may be `in`, and otherwise must not
/// overlap it. An Fft holds tables and scratch memory: keep it for further calls, and use it on one
/// queue at a time.
template <Real T>
class Fft {
 public:
  using Complex = std::complex<T>;

  /// Makes the tables, and scratch memory for `rows` rows; a call with more allocates again.
  Fft(const Device& device, std::int64_t length, std::int64_t rows = 1);
  Fft(Fft&& other) noexcept;
  Fft& operator=(Fft&& other) noexcept;
  ~Fft();

  [[nodiscard]] std::int64_t length() const;

  /// out[k] = the sum of in[j] * exp(-2 pi i j k / length).
  void forward(const Queue& queue, const View<Complex>& out, const View<Complex>& in,
               Location where = Location::current());
  void forward(const Queue& queue, const View<Complex, 2>& out, const View<Complex, 2>& in,
               Location where = Location::current());

  /// out[j] = the sum of in[k] * exp(2 pi i j k / length), over the length.
  void inverse(const Queue& queue, const View<Complex>& out, const View<Complex>& in,
               Location where = Location::current());
  void inverse(const Queue& queue, const View<Complex, 2>& out, const View<Complex, 2>& in,
               Location where = Location::current());

 private:
  class Plan;
  detail::Owned<Plan> plan_;
};

extern template class Fft<float>;
extern template class Fft<double>;

}  // namespace crosslane
