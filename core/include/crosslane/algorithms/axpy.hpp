#pragma once

#include <crosslane/error.hpp>
#include <crosslane/queue.hpp>

#include <string>

namespace crosslane {

/// y = alpha * x + y.
template <Real T>
void axpy(const Queue& queue, std::type_identity_t<T> alpha, const View<T>& x, const View<T>& y) {
  static const auto& kernel =
      detail::lasting_kernel("axpy", [](InOut<T> sums, In<T> terms, Value<T> scale) {
        const Value<T> term = scale * terms[item()];
        sums[item()] += term;
      });
  if (x.size() != y.size()) {
    throw UsageError("axpy: x has " + std::to_string(x.size()) + " elements and y has " +
                     std::to_string(y.size()));
  }
  queue.launch(kernel, y.size(), y, x, alpha);
}

}  // namespace crosslane
