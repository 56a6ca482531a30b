// c = a + b for matrices, and c = a + scale * b for vectors.

#include <crosslane/algorithms/axpy.hpp>

#include "compare/survey/bench.hpp"
#include "workloads/arrays/data.hpp"

namespace crosslane::workloads::survey {
namespace sums {

using Data = bandwidth::Data<float>;

std::tuple<Buffer<float>, Buffer<float>, Buffer<float>> buffers(Bench& bench) {
  const Data& data = bench.data<Data>();
  return {bench.on()[data.a], bench.on()[data.b], bench.on()[data.out]};
}

Step add_by_kernel(Bench& bench) {
  const Device device = bench.device();
  Buffer<float> a, b, c;
  std::tie(a, b, c) = buffers(bench);
  // lines: matrix-add-kernel
  const Kernel add{"add", [](Out<float> sums, In<float> left, In<float> right) {
                     const Index i = item();
                     sums[i] = left[i] + right[i];
                   }};
  return [=] { device.launch(add, c.size(), c, a, b); };
  // lines: end
}

Step add_by_streams(Bench& bench) {
  const Data& data = bench.data<Data>();
  const std::int64_t width = bench.area().width;
  const Stream<float> a(bench.device(), bench.on().in_rows(data.a, width));
  const Stream<float> b(bench.device(), bench.on().in_rows(data.b, width));
  const Stream<float> c(bench.device(), bench.on().in_rows(data.out, width));
  // lines: matrix-add-streams
  const StreamKernel add{"add",
                         [](Value<float> x, Value<float> y, StreamOut<float>& z) { z = x + y; }};
  return [=] { add(a, b, c); };
  // lines: end
}

Step add_by_arrays(Bench& bench) {
  const Data& data = bench.data<Data>();
  const Extent shape{bench.area().width, bench.area().height};
  const Array a = bench.array(data.a, shape);
  const Array b = bench.array(data.b, shape);
  Array<float>& c = bench.result_array(data.out.data(), shape);
  // lines: matrix-add-arrays
  return [=, &c] { c = a + b; };
  // lines: end
}

Step by_library(Bench& bench) {
  const Queue queue = bench.device().queue();
  Buffer<float> a, b, c;
  std::tie(a, b, c) = buffers(bench);
  const Data& data = bench.data<Data>();
  const float scale = data.operation == bandwidth::Operation::add ? 1 : data.constant;
  // lines: matrix-add-library triad-library
  return [=] {
    queue.copy(c, a);
    axpy(queue, scale, b, c);
  };
  // lines: end
}

Step triad_by_kernel(Bench& bench) {
  const Device device = bench.device();
  Buffer<float> a, b, c;
  std::tie(a, b, c) = buffers(bench);
  const float scale = bench.data<Data>().constant;
  // lines: triad-kernel
  const Kernel triad{"triad", [](Out<float> sums, In<float> x, In<float> y, Value<float> factor) {
                       const Index i = item();
                       sums[i] = x[i] + factor * y[i];
                     }};
  return [=] { device.launch(triad, c.size(), c, a, b, scale); };
  // lines: end
}

Step triad_by_streams(Bench& bench) {
  const auto [first, second, sums] = buffers(bench);
  const Stream<float> a(bench.device(), first);
  const Stream<float> b(bench.device(), second);
  const Stream<float> c(bench.device(), sums);
  const float scale = bench.data<Data>().constant;
  // lines: triad-streams
  const StreamKernel triad{"triad", [](Value<float> x, Value<float> y, Value<float> factor,
                                       StreamOut<float>& z) { z = x + factor * y; }};
  return [=] { triad(a, b, scale, c); };
  // lines: end
}

Step triad_by_arrays(Bench& bench) {
  const Data& data = bench.data<Data>();
  const Array a = bench.array(data.a, data.a.size());
  const Array b = bench.array(data.b, data.b.size());
  Array<float>& c = bench.result_array(data.out.data(), data.out.size());
  const float scale = data.constant;
  // lines: triad-arrays
  return [=, &c] { c = a + scale * b; };
  // lines: end
}

}  // namespace sums

Topic matrix_add_topic() {
  return {
      .name = "matrix-add",
      .summary = "The sum of two matrices",
      .workload = "add",
      .size_meaning = "WxH, or the order of the matrices",
      .default_size = "4096",
      .has_area = true,
      .versions = {version("kernel", sums::add_by_kernel), version("streams", sums::add_by_streams),
                   version("arrays", sums::add_by_arrays), version("library", sums::by_library)}};
}

Topic triad_topic() {
  return {.name = "triad",
          .summary = "An expression that must fuse to be fast: a + scale * b",
          .workload = "triad",
          .size_meaning = "elements",
          .default_size = "16M",
          .versions = {
              version("kernel", sums::triad_by_kernel), version("streams", sums::triad_by_streams),
              version("arrays", sums::triad_by_arrays), version("library", sums::by_library)}};
}

}  // namespace crosslane::workloads::survey
