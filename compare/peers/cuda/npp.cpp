#include <nppi_filtering_functions.h>

#include "compare/peers/cuda/cuda_peer.hpp"

namespace crosslane::peers::cuda {
namespace {

NppStreamContext context_of(const CudaPeer& peer, int device) {
  NppStreamContext context{};
  context.hStream = peer.stream();
  context.nCudaDeviceId = device;
  context.nMultiProcessorCount = peer.attribute(cudaDevAttrMultiProcessorCount);
  context.nMaxThreadsPerMultiProcessor = peer.attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  context.nMaxThreadsPerBlock = peer.attribute(cudaDevAttrMaxThreadsPerBlock);
  context.nSharedMemPerBlock = peer.attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  context.nCudaDevAttrComputeCapabilityMajor = peer.attribute(cudaDevAttrComputeCapabilityMajor);
  context.nCudaDevAttrComputeCapabilityMinor = peer.attribute(cudaDevAttrComputeCapabilityMinor);
  check(cudaStreamGetFlags(peer.stream(), &context.nStreamFlags), "describing the stream");
  return context;
}

auto filter_routine(const Filter<std::uint8_t>& filter) {
  return filter.channels == 1 ? nppiFilterBorder32f_8u_C1R_Ctx : nppiFilterBorder32f_8u_C3R_Ctx;
}

auto filter_routine(const Filter<std::uint16_t>& filter) {
  return filter.channels == 1 ? nppiFilterBorder32f_16u_C1R_Ctx : nppiFilterBorder32f_16u_C3R_Ctx;
}

template <class Sample>
void bind_npp(CudaPeer& peer, const Filter<Sample>& filter, const NppStreamContext& context) {
  require_plain_image(filter);
  require(filter.border == Border::clamp, "NPP's filter has only the clamping border");
  require(filter.mask_width % 2 == 1 && filter.mask_height % 2 == 1,
          "the peer takes only masks that have a centre");
  const NppiSize size{narrow_count(filter.width), narrow_count(filter.height)};
  const NppiSize mask{filter.mask_width, filter.mask_height};
  const int pitch = narrow_count(filter.width * filter.channels * sizeof(Sample));
  // NPP flips the mask, so it is given one that is flipped already.
  const auto flipped =
      std::make_shared<const std::vector<float>>(filter.weights.rbegin(), filter.weights.rend());
  const float* weights = peer.typed_input<float>(*flipped);
  const Sample* image = peer.typed_input(filter.image);
  auto* scratch = peer.typed_scratch<Sample>(filter.passes > 1 ? filter.image.size() : 0);
  Sample* filtered = peer.typed_output(filter.filtered);
  peer.step = [=, kept_for_uploads = flipped] {
    for_each_pass(filter.passes, image, scratch, filtered, [&](const Sample* from, Sample* to) {
      const NppStatus status =
          filter_routine(filter)(from, pitch, size, {0, 0}, to, pitch, size, weights, mask,
                                 {mask.width / 2, mask.height / 2}, NPP_BORDER_REPLICATE, context);
      if (status < 0)
        throw DeviceError("NPP's filter failed with status " + std::to_string(status));
    });
  };
  peer.admit(float_weights);
}

std::unique_ptr<Contestant> start_npp(const Assignment& assignment) {
  auto peer = std::make_unique<CudaPeer>(assignment);
  const NppStreamContext context = context_of(*peer, assignment.device.index);
  visit_data<Filter<std::uint8_t>, Filter<std::uint16_t>>(
      assignment.data, [&](const auto& filter) { bind_npp(*peer, filter, context); });
  return peer;
}

}  // namespace
}  // namespace crosslane::peers::cuda

const crosslane::peers::Module crosslane_peer{CROSSLANE_PEER_VERSION,
                                              crosslane::peers::cuda::start_npp};
