#include <crosslane/algorithms/axpy.hpp>

#include <fmt/core.h>

namespace crosslane {

template <class T, class>
void axpy(const Queue& queue, Computed<T> alpha, const View<T>& x, const View<T>& y,
          Location where) {
  const builder::CalledFrom call(where);
  static const auto& kernel =
      detail::lasting_kernel("axpy", [](InOut<T> sums, In<T> terms, Value<Computed<T>> scale) {
        const Value term = scale * terms[item()];
        sums[item()] += term;
      });
  if (x.size() != y.size()) {
    throw UsageError(fmt::format("axpy: x has {} elements and y has {}", x.size(), y.size()));
  }
  queue.launch(kernel, y.size(), y, x, alpha);
}

template void axpy(const Queue&, float, const View<float>&, const View<float>&, Location);
template void axpy(const Queue&, double, const View<double>&, const View<double>&, Location);
template void axpy(const Queue&, float, const View<half>&, const View<half>&, Location);
template void axpy(const Queue&, float, const View<bfloat16>&, const View<bfloat16>&, Location);

}  // namespace crosslane
