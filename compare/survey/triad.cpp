// c = a + scale * b for vectors.

#include "compare/survey/triad/arrays.hpp"
#include "compare/survey/triad/kernel.hpp"
#include "compare/survey/triad/library.hpp"
#include "compare/survey/triad/streams.hpp"
#include "workloads/arrays/data.hpp"

namespace crosslane::workloads::survey {
namespace triad_versions {

using Data = bandwidth::Data<float>;

Step by_kernel(Bench& bench) {
  const Data& data = bench.data<Data>();
  const Buffer<float> a = bench.on()[data.a], b = bench.on()[data.b];
  return kernel_step(bench.device(), bench.on()[data.out], a, b, data.constant);
}

Step by_streams(Bench& bench) {
  const Data& data = bench.data<Data>();
  const Stream<float> a(bench.device(), bench.on()[data.a]);
  const Stream<float> b(bench.device(), bench.on()[data.b]);
  const Stream<float> c(bench.device(), bench.on()[data.out]);
  return streams_step(c, a, b, data.constant);
}

Step by_arrays(Bench& bench) {
  const Data& data = bench.data<Data>();
  const Extent shape = data.out.size();
  const Array a = bench.array(data.a, shape), b = bench.array(data.b, shape);
  return arrays_step(bench.result_array(data.out.data(), shape), a, b, data.constant);
}

Step by_library(Bench& bench) {
  const Data& data = bench.data<Data>();
  const Buffer<float> a = bench.on()[data.a], b = bench.on()[data.b];
  return library_step(bench.device().queue(), bench.on()[data.out], a, b, data.constant);
}

}  // namespace triad_versions

Topic triad_topic() {
  using namespace triad_versions;
  return {.name = "triad",
          .summary = "An expression that must fuse to be fast: a + scale * b",
          .workload = "triad",
          .size_meaning = "elements",
          .default_size = "16M",
          .versions = {version("kernel", by_kernel), version("streams", by_streams),
                       version("arrays", by_arrays), version("library", by_library)}};
}

}  // namespace crosslane::workloads::survey
