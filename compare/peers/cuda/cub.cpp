#include "compare/peers/cuda/cub_peer.hpp"
#include "compare/peers/cuda/cub_statistics.hpp"
#include "compare/peers/sequences.hpp"
#include "workloads/arrays/data.hpp"
#include "workloads/images/data.hpp"

namespace crosslane::peers::cuda {

std::function<void()> with_storage(CudaPeer& peer,
                                   const std::function<cudaError_t(CubStorage&)>& call) {
  CubStorage storage;
  check(call(storage), "sizing CUB's storage");
  storage.memory = peer.scratch(std::max<std::size_t>(storage.bytes, 1));
  return [=]() mutable { check(call(storage), "calling CUB"); };
}

namespace {

/// `routine` takes CUB's storage, the input, the output, the count and the stream.
template <class Routine>
void bind_routine(CudaPeer& peer, std::span<const float> input, std::span<float> output,
                  Routine routine) {
  const int count = narrow_count(input.size());
  const float* from = peer.typed_input(input);
  float* to = peer.typed_output(output);
  peer.step = with_storage(peer, [=, stream = peer.stream()](CubStorage& storage) {
    return routine(storage, from, to, count, stream);
  });
}

void bind_cub(CudaPeer& peer, const Terms<float>& data) {
  require(data.op == Operator::sum, "the peer is built for sums alone");
  bind_routine(peer, data.x, data.sum, cub_sum);
}

void bind_cub(CudaPeer& peer, const Prefixes<float>& data) {
  bind_routine(
      peer, data.x, data.sums,
      [=](CubStorage& storage, const float* x, float* sums, int count, cudaStream_t stream) {
        return cub_scan(storage, x, sums, count, data.exclusive, stream);
      });
}

void bind_cub(CudaPeer& peer, const Keys<float>& data) {
  require(!data.wants_indices, "the peer is built for keys alone");
  require(!has_nan(data.x), "CUB orders NaN by its bits");
  bind_routine(peer, data.x, data.sorted, cub_sort);
}

using Bins = workloads::histogram::Data<float>;
using Levels = workloads::equalize::Data<float>;

void bind_cub(CudaPeer& peer, const Bins& data) {
  const int count = narrow_count(data.values.size());
  const int bins = narrow_count(data.counts.size());
  // Counters of 32 bits are what CUB is fastest with.
  const auto narrow = std::make_shared<std::vector<unsigned>>(bins, ~0U);
  const float* x = peer.typed_input(data.values);
  unsigned* counts = peer.typed_output(std::span(*narrow));
  const float high = std::nextafter(data.edges.back(), INFINITY);
  peer.step = with_storage(
      peer, [=, low = data.edges.front(), stream = peer.stream()](CubStorage& storage) {
        return cub_histogram(storage, x, count, counts, bins, low, high, stream);
      });
  peer.epilogue = [=] { std::ranges::copy(*narrow, data.counts.begin()); };
  peer.admit({"does less: a value within rounding of an edge may fall on either side",
              compare::Rounding::either_way});
}

void bind_cub(CudaPeer& peer, const Levels& data) {
  require(data.level_count <= 256, "the peer is built for up to 256 levels");
  require(!data.samples.empty(), "there is nothing to sort");
  require(!has_nan(data.samples), "CUB orders NaN by its bits");
  const int count = narrow_count(data.samples.size());
  const float* x = peer.typed_input(data.samples);
  auto* sorted = peer.typed_scratch<float>(count);
  std::uint8_t* levels = peer.typed_output(data.levels);
  const int multiprocessors = peer.attribute(cudaDevAttrMultiProcessorCount);
  cudaStream_t stream = peer.stream();
  const std::function<void()> sort = with_storage(
      peer, [=](CubStorage& storage) { return cub_sort(storage, x, sorted, count, stream); });
  peer.step = [=] {
    sort();
    look_up_levels(levels, x, sorted, count, data.level_count, multiprocessors, stream);
  };
}

std::unique_ptr<Contestant> start_cub(const Assignment& assignment) {
  auto peer = std::make_unique<CudaPeer>(assignment);
  visit_data<Terms<float>, Prefixes<float>, Keys<float>, Bins, Levels>(
      assignment.data, [&](const auto& data) { bind_cub(*peer, data); });
  return peer;
}

}  // namespace
}  // namespace crosslane::peers::cuda

const crosslane::peers::Module crosslane_peer{CROSSLANE_PEER_VERSION,
                                              crosslane::peers::cuda::start_cub};
