// next = x + (b - A x) / diagonal, for a dense A.

#include <crosslane/algorithms/gemv.hpp>

#include "compare/survey/bench.hpp"
#include "workloads/linear/data.hpp"

namespace crosslane::workloads::survey {
namespace jacobi_step {

using Data = linear_systems::Data<float>;

struct Views {
  View<float, 2> a;
  Buffer<float> diagonal, b, x, next;
};

Views views_of(Bench& bench) {
  const Data& data = bench.data<Data>();
  const std::int64_t order = std::ssize(data.x);
  return {bench.on().in_rows(data.values, order), bench.on()[data.diagonal], bench.on()[data.b],
          bench.on()[data.x], bench.on()[data.next]};
}

// lines: jacobi-kernel
/// A group takes a row, which the library's loop reads with wide loads.
void sweep(Out<float> next, In<float, 2> a, In<float> x, In<float> b, In<float> diagonal) {
  for_each_row_product(a, x, [&](const Index& row, const Value<float>& product) {
    next[row] = x[row] + (b[row] - product) / diagonal[row];
  });
}
// lines: end

Step by_kernel(Bench& bench) {
  const Device device = bench.device();
  const Views v = views_of(bench);
  // lines: jacobi-kernel
  const Kernel step{"sweep", sweep};
  return [=] { device.launch(step, v.x.size(), v.next, v.a, v.x, v.b, v.diagonal); };
  // lines: end
}

Step by_streams(Bench& bench) {
  const Device& device = bench.device();
  const Views v = views_of(bench);
  const Stream<float> a(device, v.a), products(device, a.shape());
  const Stream<float> x(device, v.x), b(device, v.b), diagonal(device, v.diagonal);
  const Stream<float> next(device, v.next);
  // lines: jacobi-streams
  using Float = const Value<float>&;
  const StreamKernel multiply{"multiply", [](Float l, Float r, StreamOut<float>& p) { p = l * r; }};
  const StreamReduction<float> total("total", 0, std::plus<>{});
  const StreamKernel correct{"correct", [](Float old, Float right, Float pivot, Var<float>& row) {
                               row = old + (right - row) / pivot;
                             }};
  return [=] {
    multiply(a, x, products);
    total(products, Axis::x, next);
    correct(x, b, diagonal, next);
  };
  // lines: end
}

Step by_arrays(Bench& bench) {
  const Data& data = bench.data<Data>();
  const std::size_t order = data.x.size();
  const Array a = bench.array(data.values, {order, order});
  const Array x = bench.array(data.x, order);
  const Array b = bench.array(data.b, order);
  const Array diagonal = bench.array(data.diagonal, order);
  Array<float>& next = bench.result_array(data.next.data(), order);
  // lines: jacobi-arrays
  return [=, &next] { next = x + (b - transpose(sum(a * x, Axis::x))) / diagonal; };
  // lines: end
}

// lines: jacobi-library
/// The library has no division of vectors.
void correct(InOut<float> next, In<float> x, In<float> b, In<float> diagonal) {
  const Index i = item();
  next[i] = x[i] + (b[i] - next[i]) / diagonal[i];
}
// lines: end

Step by_library(Bench& bench) {
  const Queue queue = bench.device().queue();
  const Views v = views_of(bench);
  // lines: jacobi-library
  const Kernel finish{"correct", correct};
  return [=] {
    gemv(queue, 1, v.a, v.x, 0, v.next);
    queue.launch(finish, v.x.size(), v.next, v.x, v.b, v.diagonal);
  };
  // lines: end
}

}  // namespace jacobi_step

Topic jacobi_topic() {
  using namespace jacobi_step;
  return {.name = "jacobi",
          .summary = "One Jacobi step for a dense system",
          .workload = "jacobi",
          .size_meaning = "the order of the matrix",
          .default_size = "4096",
          .versions = {version("kernel", by_kernel), version("streams", by_streams),
                       version("arrays", by_arrays), version("library", by_library)}};
}

}  // namespace crosslane::workloads::survey
