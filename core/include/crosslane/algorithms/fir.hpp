#pragma once

#include <crosslane/algorithms/detail/if_real.hpp>
#include <crosslane/device.hpp>

#include <array>

namespace crosslane {

/// A causal filter: y[i] = the sum of taps[k] * x[i - k]. `history` holds the samples before x,
/// oldest first, and may have any length; before it the signal is zero. y overlaps no other view.
template <class T, class = detail::IfReal<T>>
void fir(const Queue& queue, const View<T>& y, const View<T>& x, const View<T>& taps,
         const View<T>& history = {}, Location where = Location::current());

/// The same for several channels, one to a row. A history that is not empty has as many rows.
template <class T, class = detail::IfReal<T>>
void fir(const Queue& queue, const View<T, 2>& y, const View<T, 2>& x, const View<T>& taps,
         const View<T, 2>& history = {}, Location where = Location::current());

/// Filters a signal that comes in chunks of any lengths, and keeps the history between them. The
/// results are those of one `fir` over the whole. Use it on one queue at a time.
template <Real T>
class FirStream {
 public:
  /// Refers to `taps`, and makes no copy of them.
  FirStream(const Device& device, View<T> taps, std::int64_t channels = 1);
  FirStream(FirStream&&) noexcept = default;
  FirStream& operator=(FirStream&&) noexcept = default;

  /// Gives `queue` the work that filters the next chunk.
  void enqueue(const Queue& queue, const View<T>& y, const View<T>& x,
               Location where = Location::current());
  void enqueue(const Queue& queue, const View<T, 2>& y, const View<T, 2>& x,
               Location where = Location::current());

  /// Forgets the history: the next chunk starts a new signal.
  void reset() { kept_ = 0; }

 private:
  View<T> taps_;
  /// The first holds the history, in `kept_` columns; the next history is put together in the
  /// other.
  std::array<View<T, 2>, 2> histories_;
  std::int64_t kept_ = 0;
};

extern template class FirStream<float>;
extern template class FirStream<double>;

}  // namespace crosslane
