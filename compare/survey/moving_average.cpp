// y[i] is the mean of x[i] and the 9 samples before it. Before its start the signal is zero.

#include <crosslane/algorithms/fir.hpp>
#include <crosslane/models/pipelines.hpp>

#include "compare/survey/bench.hpp"
#include "workloads/signals/fir/reference.hpp"

namespace crosslane::workloads::survey {
namespace moving_average {

using Data = fir::Data<float>;

// lines: moving-average-kernel
/// An item takes `run` samples, so that its loads are wide and serve several means.
void average_runs(Out<float> y, In<float> x, Fixed<int> run) {
  const Index first = item() * *run;
  // All the lanes of a vector take one branch.
  const Index block = first & -16;
  const Value<bool> inside = (block > 0) & (block + 16 <= x.size());
  std::vector<Var<float>> means(*run);
  const auto average = [&](const auto& sample) {
    for (int k = 0; k < *run; ++k) {
      Value<float> total = sample(first + k);
      for (int back = 1; back < 10; ++back) total += sample(first + (k - back));
      means[k] = total * 0.1F;
    }
  };
  if_(inside, [&] { average([&](const Index& i) { return x[i]; }); }).else_([&] {
    average([&](const Index& i) { return x.load_or(i, 0); });
  });
  // A store outside all branches can bypass a CPU's cache.
  if (*run == 1) return y[first] = means[0];
  if_(inside, [&] {
    for (int k = 0; k < *run; ++k) y[first + k] = means[k];
  }).else_([&] {
    for (int k = 0; k < *run; ++k) y.store_if(first + k, means[k]);
  });
}
// lines: end

Step by_kernel(Bench& bench) {
  const Device device = bench.device();
  const Buffer<float> x = bench.on()[bench.data<Data>().x];
  const Buffer<float> y = bench.on()[bench.data<Data>().y];
  // lines: moving-average-kernel
  const Kernel average{"average", average_runs};
  const int run = std::max(device.traits().access_bytes / 4, 1);
  return [=] { device.launch(average, (y.size() + run - 1) / run, y, x, run); };
  // lines: end
}

Step by_streams(Bench& bench) {
  const Stream<float> x(bench.device(), bench.on()[bench.data<Data>().x]);
  const Stream<float> y(bench.device(), bench.on()[bench.data<Data>().y]);
  // lines: moving-average-streams
  const auto mean = [](In<float> samples, StreamOut<float>& total) {
    for (int back = 0; back < 10; ++back) total += samples.load_or(item() - back, 0);
    total *= 0.1F;
  };
  const StreamKernel average{"average", mean};
  return [=] { average(x, y); };
  // lines: end
}

Step by_arrays(Bench& bench) {
  const Data& data = bench.data<Data>();
  const Array x = bench.array(data.x, data.x.size());
  Array<float>& y = bench.result_array(data.y.data(), data.y.size());
  // lines: moving-average-arrays
  return [=, &y] {
    Expression<float> total = x;
    for (int back = 1; back < 10; ++back) total = total + shift(x, -back, Border::zero);
    y = total * 0.1F;
  };
  // lines: end
}

Step by_pipeline(Bench& bench) {
  namespace pl = pipelines;
  const Device device = bench.device();
  const Buffer<float> x = bench.on()[bench.data<Data>().x];
  const Buffer<float> y = bench.on()[bench.data<Data>().y];
  // lines: moving-average-pipeline
  const auto mean = [](pl::Input<float> samples, pl::Output<float> means) {
    Value<float> total = samples.pop();
    for (int k = 0; k < 9; ++k) total += samples.peek(k);
    means.push(total * 0.1F);
  };
  const auto average = pl::delay<float>(9) | pl::filter("average", {.peek = 10}, mean);
  const auto runner = std::make_shared<pl::Runner<float>>(device, average);
  return [=] { runner->enqueue(device.queue(), y, x); };
  // lines: end
}

Step by_library(Bench& bench) {
  const Queue queue = bench.device().queue();
  const Buffer<float> x = bench.on()[bench.data<Data>().x];
  const Buffer<float> y = bench.on()[bench.data<Data>().y];
  const Buffer<float> tenths = bench.on()[bench.data<Data>().taps];
  // lines: moving-average-library
  return [=] { crosslane::fir(queue, y, x, tenths); };
  // lines: end
}

}  // namespace moving_average

Topic moving_average_topic() {
  using namespace moving_average;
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
