// next = x + (b - A x) / diagonal, for a dense A.

#include "compare/survey/jacobi/arrays.hpp"
#include "compare/survey/jacobi/kernel.hpp"
#include "compare/survey/jacobi/library.hpp"
#include "compare/survey/jacobi/streams.hpp"
#include "workloads/linear/data.hpp"

namespace crosslane::workloads::survey {
namespace jacobi_versions {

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

Step by_kernel(Bench& bench) {
  const Views v = views_of(bench);
  return kernel_step(bench.device(), v.next, v.a, v.x, v.b, v.diagonal);
}

Step by_streams(Bench& bench) {
  const Device& device = bench.device();
  const Views v = views_of(bench);
  const Stream<float> a(device, v.a), products(device, a.shape());
  const Stream<float> x(device, v.x), b(device, v.b), diagonal(device, v.diagonal);
  const Stream<float> next(device, v.next);
  return streams_step(next, a, x, b, diagonal, products);
}

Step by_arrays(Bench& bench) {
  const Data& data = bench.data<Data>();
  const std::size_t order = data.x.size();
  const Array a = bench.array(data.values, {order, order});
  const Array x = bench.array(data.x, order);
  const Array b = bench.array(data.b, order);
  const Array diagonal = bench.array(data.diagonal, order);
  return arrays_step(bench.result_array(data.next.data(), order), a, x, b, diagonal);
}

Step by_library(Bench& bench) {
  const Views v = views_of(bench);
  return library_step(bench.device().queue(), v.next, v.a, v.x, v.b, v.diagonal);
}

}  // namespace jacobi_versions

Topic jacobi_topic() {
  using namespace jacobi_versions;
  return {.name = "jacobi",
          .summary = "One Jacobi step for a dense system",
          .workload = "jacobi",
          .size_meaning = "the order of the matrix",
          .default_size = "4096",
          .versions = {version("kernel", by_kernel), version("streams", by_streams),
                       version("arrays", by_arrays), version("library", by_library)}};
}

}  // namespace crosslane::workloads::survey
