// Solves Poisson's equation on a square by conjugate gradients. The scalars stay on the device, so
// one step is recorded once and repeated there until the residual is small.

#include <crosslane/algorithms/reduce.hpp>
#include <crosslane/crosslane.hpp>

#include <cmath>
#include <iostream>
#include <vector>

namespace xl = crosslane;

namespace {

constexpr int side = 63;
constexpr int cells = side * side;

/// Four times a cell less its neighbours, of which those beyond the edge are zero.
xl::Value<float> laplacian(const xl::In<float>& u, const xl::Index& i) {
  xl::Var sum = 4 * u[i] - u.load_or(i - side, 0) - u.load_or(i + side, 0);
  xl::if_(i % side > 0, [&] { sum -= u[i - 1]; });
  xl::if_(i % side < side - 1, [&] { sum -= u[i + 1]; });
  return sum;
}

/// Returns the number of steps.
std::int64_t solve(const xl::Device& device, const xl::Buffer<float>& x,
                   const std::vector<float>& b) {
  const xl::Queue& queue = device.queue();
  const auto r = device.buffer(b);
  const auto p = device.buffer(b);
  const auto q = device.buffer<float>(cells);
  const auto pq = device.buffer<float>(1);
  const auto rr = device.buffer<float>(1);
  const auto old_rr = device.buffer<float>(1);
  const auto done = device.buffer(std::vector<int>{0});

  // A reduction's map runs once for each cell, so it may also store.
  xl::Reduction<float(xl::Out<float>, xl::In<float>)> multiply(
      device, "multiply", 0.0F,
      [](const xl::Index& i, const xl::Out<float>& product, const xl::In<float>& direction) {
        const auto value = laplacian(direction, i);
        product[i] = value;
        return direction[i] * value;
      },
      std::plus<>{});
  using Vector = xl::InOut<float>;
  using Given = xl::In<float>;
  xl::Reduction<float(Vector, Vector, Given, Given, Given, Given)> advance(
      device, "advance", 0.0F,
      [](const xl::Index& i, const Vector& solution, const Vector& residual, const Given& direction,
         const Given& product, const Given& squares, const Given& curvature) {
        const auto length = squares[0] / curvature[0];
        solution[i] += length * direction[i];
        const xl::Value<float> rest = residual[i] - length * product[i];
        residual[i] = rest;
        return rest * rest;
      },
      std::plus<>{});
  const xl::Kernel turn{"turn", [](Vector direction, xl::Out<int> is_done, Given residual,
                                   Given squares, Given old_squares, xl::Value<float> enough) {
                          const auto i = xl::item();
                          direction[i] = residual[i] + squares[0] / old_squares[0] * direction[i];
                          xl::if_(i == 0,
                                  [&] { is_done[0] = xl::cast<int>(squares[0] <= enough); });
                        }};

  queue.fill(x, 0);
  xl::Dot<float>(device).enqueue(queue, rr, r, r);
  const float enough = 1e-10F * rr.read()[0];
  const xl::Recording step(queue, [&] {
    queue.copy(old_rr, rr);
    multiply.enqueue(queue, cells, pq, q, p);
    advance.enqueue(queue, cells, rr, x, r, p, q, old_rr, pq);
    queue.launch(turn, cells, p, done, r, rr, old_rr, enough);
  });
  return step.replay_until(done, 1000);
}

}  // namespace

int main() {
  try {
    const auto device = xl::Device::open();
    const auto x = device.buffer<float>(cells);
    const std::int64_t steps = solve(device, x, std::vector<float>(cells, 1));
    std::cout << device.info().id << ": the middle is at " << std::lround(x.read()[cells / 2])
              << '\n'
              << "after " << steps << " steps\n";
  } catch (const xl::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
