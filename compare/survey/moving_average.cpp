// y[i] is the mean of x[i] and the 9 samples before it. Before its start the signal is zero.

#include "compare/survey/moving_average/arrays.hpp"
#include "compare/survey/moving_average/kernel.hpp"
#include "compare/survey/moving_average/library.hpp"
#include "compare/survey/moving_average/pipeline.hpp"
#include "compare/survey/moving_average/streams.hpp"
#include "workloads/signals/fir/reference.hpp"

namespace crosslane::workloads::survey {
namespace moving_average_versions {

using Data = fir::Data<float>;

Step by_kernel(Bench& bench) {
  const Data& data = bench.data<Data>();
  return kernel_step(bench.device(), bench.on()[data.y], bench.on()[data.x]);
}

Step by_streams(Bench& bench) {
  const Stream<float> x(bench.device(), bench.on()[bench.data<Data>().x]);
  const Stream<float> y(bench.device(), bench.on()[bench.data<Data>().y]);
  return streams_step(y, x);
}

Step by_arrays(Bench& bench) {
  const Data& data = bench.data<Data>();
  const Array x = bench.array(data.x, data.x.size());
  return arrays_step(bench.result_array(data.y.data(), data.y.size()), x);
}

Step by_pipeline(Bench& bench) {
  const Data& data = bench.data<Data>();
  return pipeline_step(bench.device(), bench.on()[data.y], bench.on()[data.x]);
}

Step by_library(Bench& bench) {
  const Data& data = bench.data<Data>();
  return library_step(bench.device().queue(), bench.on()[data.y], bench.on()[data.x],
                      bench.on()[data.taps]);
}

}  // namespace moving_average_versions

Topic moving_average_topic() {
  using namespace moving_average_versions;
  return {.name = "moving-average",
          .summary = "The mean of each sample and the 9 before it",
          .workload = "fir",
          .options = {{"average", "10"}},
          .size_meaning = "samples",
          .default_size = "16M",
          .versions = {version("kernel", by_kernel), version("streams", by_streams),
                       version("arrays", by_arrays), version("pipeline", by_pipeline),
                       version("library", by_library)}};
}

}  // namespace crosslane::workloads::survey
