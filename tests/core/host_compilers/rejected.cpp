// Mistakes that must not compile. A "rejected" comment says that the compiler's output must name
// the next line, and hold the text after the colon, if any.

#include <crosslane/algorithms/gemm.hpp>
#include <crosslane/crosslane.hpp>

namespace xl = crosslane;

void in_a_kernel(xl::InOut<int> y, xl::In<int> x, xl::Out<int> out, xl::Value<float> real) {
  const auto i = xl::item();
  // rejected: A traced value has no truth on the host. Write xl::if_
  if (i < 3) y[i] = 0;
  // rejected: C++ would evaluate both sides of this &&
  xl::if_(i < x.size() && x[i] > 0, [] {});
  // rejected: C++ would evaluate both sides of this ||
  xl::if_(i >= x.size() || x[i] > 0, [] {});
  auto element = y[i];
  // rejected:
  element = 1;
  // rejected:
  x[i] = 1;
  // rejected:
  y[i] = out[i];
  // rejected:
  y[i] = real;
  // rejected:
  y[i] = i;
}

void with_structs(xl::In<xl::Vec<int, 2>> pairs) {
  // rejected:
  pairs[0] = pairs[1];
}

void on_the_host(const xl::Device& device) {
  const xl::Kernel kernel{"kernel", [](xl::Out<float>) {}};
  // rejected: View<float
  device.launch(kernel, 1, device.buffer<double>(1));
  // rejected: launch
  device.launch(kernel, 1);
  // rejected: wrap borrows its argument
  (void)device.wrap(std::vector<int>(3));
  // rejected: A kernel's parameters are In, Out, InOut, Value and Fixed
  const xl::Kernel plain{"plain", [](int) {}};
}

void with_halves(const xl::Queue& queue, xl::View<xl::half, 2> matrix, xl::InOut<xl::half> y,
                 xl::Value<double> wide) {
  // rejected: This algorithm takes float or double
  xl::gemm(queue, 1, matrix, matrix, 0, matrix);
  // rejected:
  y[0] = wide;
  // rejected:
  xl::Atomic(y[0]).add(1);
}
