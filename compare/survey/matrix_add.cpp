// c = a + b for matrices.

#include "compare/survey/matrix_add/arrays.hpp"
#include "compare/survey/matrix_add/kernel.hpp"
#include "compare/survey/matrix_add/library.hpp"
#include "compare/survey/matrix_add/streams.hpp"
#include "workloads/arrays/data.hpp"

namespace crosslane::workloads::survey {
namespace matrix_add_versions {

using Data = bandwidth::Data<float>;

Step by_kernel(Bench& bench) {
  const Data& data = bench.data<Data>();
  const Buffer<float> a = bench.on()[data.a], b = bench.on()[data.b];
  return kernel_step(bench.device(), bench.on()[data.out], a, b);
}

Step by_streams(Bench& bench) {
  const Data& data = bench.data<Data>();
  const std::int64_t width = bench.area().width;
  const Stream<float> a(bench.device(), bench.on().in_rows(data.a, width));
  const Stream<float> b(bench.device(), bench.on().in_rows(data.b, width));
  const Stream<float> c(bench.device(), bench.on().in_rows(data.out, width));
  return streams_step(c, a, b);
}

Step by_arrays(Bench& bench) {
  const Data& data = bench.data<Data>();
  const Extent shape{bench.area().width, bench.area().height};
  const Array a = bench.array(data.a, shape), b = bench.array(data.b, shape);
  return arrays_step(bench.result_array(data.out.data(), shape), a, b);
}

Step by_library(Bench& bench) {
  const Data& data = bench.data<Data>();
  const Buffer<float> a = bench.on()[data.a], b = bench.on()[data.b];
  return library_step(bench.device().queue(), bench.on()[data.out], a, b);
}

}  // namespace matrix_add_versions

Topic matrix_add_topic() {
  using namespace matrix_add_versions;
  return {.name = "matrix-add",
          .summary = "The sum of two matrices",
          .workload = "add",
          .size_meaning = "WxH, or the order of the matrices",
          .default_size = "4096",
          .has_area = true,
          .versions = {version("kernel", by_kernel), version("streams", by_streams),
                       version("arrays", by_arrays), version("library", by_library)}};
}

}  // namespace crosslane::workloads::survey
