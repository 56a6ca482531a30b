// c = a + b for matrices.

#include "compare/survey/matrix_add/arrays.hpp"
#include "compare/survey/matrix_add/kernel.hpp"
#include "compare/survey/matrix_add/library.hpp"
#include "compare/survey/matrix_add/streams.hpp"
#include "workloads/arrays/bandwidth/data.hpp"

namespace crosslane::workloads::survey {
namespace matrix_add_versions {

using Data = bandwidth::Data<float>;

Step by_kernel(Bench& bench) {
  const Data& data = bench.data<Data>();
  const Buffer<float> a = bench.input(data.a), b = bench.input(data.b);
  return kernel_step(bench.device(), bench.output(data.out), a, b);
}

Step by_streams(Bench& bench) {
  const Data& data = bench.data<Data>();
  const auto [width, height] = bench.area();
  const Stream<float> a(bench.device(), bench.input(data.a, width, height));
  const Stream<float> b(bench.device(), bench.input(data.b, width, height));
  const Stream<float> c(bench.device(), bench.output(data.out, width, height));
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
  const Buffer<float> a = bench.input(data.a), b = bench.input(data.b);
  return library_step(bench.device().queue(), bench.output(data.out), a, b);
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
