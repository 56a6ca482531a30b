#include <nppi_color_conversion.h>
#include <nppi_filtering_functions.h>
#include <nppi_geometry_transforms.h>

#include <algorithm>

#include "compare/peers/cuda/cuda_peer.hpp"
#include "compare/peers/images.hpp"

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

void check_status(NppStatus status) {
  if (status < 0) throw DeviceError("NPP failed with status " + std::to_string(status));
}

NppiSize size_of(const workloads::images::Layout& layout) {
  return {narrow_count(layout.width), narrow_count(layout.height)};
}

template <class Sample>
int pitch_of(const workloads::images::Layout& layout) {
  return narrow_count(layout.row_samples() * sizeof(Sample));
}

template <class Sample>
struct Routines;

template <>
struct Routines<std::uint8_t> {
  static constexpr auto filter_gray = nppiFilterBorder32f_8u_C1R_Ctx;
  static constexpr auto filter_rgb = nppiFilterBorder32f_8u_C3R_Ctx;
  static constexpr auto to_gray = nppiRGBToGray_8u_C3C1R_Ctx;
  static constexpr auto rotate_gray = nppiRotate_8u_C1R_Ctx;
  static constexpr auto rotate_rgb = nppiRotate_8u_C3R_Ctx;
  static constexpr auto rotate_rgba = nppiRotate_8u_C4R_Ctx;
};

template <>
struct Routines<std::uint16_t> {
  static constexpr auto filter_gray = nppiFilterBorder32f_16u_C1R_Ctx;
  static constexpr auto filter_rgb = nppiFilterBorder32f_16u_C3R_Ctx;
  static constexpr auto to_gray = nppiRGBToGray_16u_C3C1R_Ctx;
  static constexpr auto rotate_gray = nppiRotate_16u_C1R_Ctx;
  static constexpr auto rotate_rgb = nppiRotate_16u_C3R_Ctx;
  static constexpr auto rotate_rgba = nppiRotate_16u_C4R_Ctx;
};

template <class Sample>
void bind_npp(CudaPeer& peer, const Filter<Sample>& filter, const NppStreamContext& context) {
  require_plain_image(filter);
  require(filter.border == Border::clamp, "NPP's filter has only the clamping border");
  require(filter.mask_width % 2 == 1 && filter.mask_height % 2 == 1,
          "the peer takes only masks that have a centre");
  const NppiSize size = size_of(filter);
  const NppiSize mask{filter.mask_width, filter.mask_height};
  const int pitch = pitch_of<Sample>(filter);
  const auto routine =
      filter.channels == 1 ? Routines<Sample>::filter_gray : Routines<Sample>::filter_rgb;
  // NPP flips the mask, so it is given one that is flipped already.
  const auto flipped =
      std::make_shared<const std::vector<float>>(filter.weights.rbegin(), filter.weights.rend());
  const float* weights = peer.typed_input<float>(*flipped);
  const Sample* image = peer.typed_input(filter.image);
  auto* scratch = peer.typed_scratch<Sample>(filter.passes > 1 ? filter.image.size() : 0);
  Sample* filtered = peer.typed_output(filter.filtered);
  peer.step = [=, kept_for_uploads = flipped] {
    for_each_pass(filter.passes, image, scratch, filtered, [&](const Sample* from, Sample* to) {
      check_status(routine(from, pitch, size, {0, 0}, to, pitch, size, weights, mask,
                           {mask.width / 2, mask.height / 2}, NPP_BORDER_REPLICATE, context));
    });
  };
  peer.admit(float_weights);
}

template <class Sample>
void bind_npp(CudaPeer& peer, const Gray<Sample>& data, const NppStreamContext& context) {
  require_rgb(data);
  const int pitch = pitch_of<Sample>(data);
  const Sample* image = peer.typed_input(data.image);
  Sample* gray = peer.typed_output(data.gray);
  peer.step = [=, size = size_of(data)] {
    check_status(Routines<Sample>::to_gray(image, pitch, gray, pitch / 3, size, context));
  };
  peer.admit(rounded_weights);
}

/// Gives the border's zeros to the pixels of the canvas that show nothing of the image.
template <class Sample>
void clear_outside(const Rotation<Sample>& turn) {
  Sample* pixel = turn.rotated.data();
  for (std::int64_t row = 0; row < turn.canvas.height; ++row) {
    for (std::int64_t column = 0; column < turn.canvas.width; ++column) {
      const auto [x, y] = turn.source_of(column, row);
      if (x <= -1 || y <= -1 || x >= turn.given.width || y >= turn.given.height) {
        std::fill_n(pixel, turn.canvas.channels, 0);
      }
      pixel += turn.canvas.channels;
    }
  }
}

// NPP knows no border, so it gets the image in a black frame, with rows as aligned as ours.
template <class Sample>
void bind_npp(CudaPeer& peer, const Rotation<Sample>& turn, const NppStreamContext& context) {
  const int channels = turn.given.channels;
  require(turn.border == Border::zero, "NPP's rotation has no border");
  require(!turn.weighs_by_alpha(), "NPP's rotation does not weigh colours by alpha");
  require(channels != 2, "NPP rotates images of 1, 3 or 4 channels");
  constexpr int margin = 2;
  const workloads::images::Layout frame{(turn.given.width + 2 * margin + 15) / 16 * 16,
                                        turn.given.height + 2 * margin, channels};
  const auto framed = std::make_shared<std::vector<Sample>>(frame.pixels() * channels);
  for (std::int64_t y = 0; y < turn.given.height; ++y) {
    std::copy_n(&turn.image[y * turn.given.row_samples()], turn.given.row_samples(),
                &(*framed)[((y + margin) * frame.width + margin) * channels]);
  }
  // It turns about the first pixel, and then shifts.
  const auto origin = turn.source_of(0, 0);
  const double shift_x = -(origin.x + margin) * turn.cosine - (origin.y + margin) * turn.sine;
  const double shift_y = (origin.x + margin) * turn.sine - (origin.y + margin) * turn.cosine;
  const auto with_colour =
      channels == 3 ? Routines<Sample>::rotate_rgb : Routines<Sample>::rotate_rgba;
  const auto routine = channels == 1 ? Routines<Sample>::rotate_gray : with_colour;
  const Sample* image = peer.typed_input<Sample>(*framed);
  Sample* canvas = peer.typed_output(turn.rotated);
  peer.step = [=, from = size_of(frame), to = size_of(turn.canvas), kept_for_uploads = framed] {
    check_status(routine(image, from, pitch_of<Sample>(frame), {0, 0, from.width, from.height},
                         canvas, pitch_of<Sample>(turn.canvas), {0, 0, to.width, to.height},
                         turn.degrees, shift_x, shift_y,
                         turn.linear ? NPPI_INTER_LINEAR : NPPI_INTER_NN, context));
  };
  peer.epilogue = [=] { clear_outside(turn); };
  peer.admit({"does less than a step: the empty corners are not written; positions are f32",
              compare::Rounding::either_way});
}

std::unique_ptr<Contestant> start_npp(const Assignment& assignment) {
  auto peer = std::make_unique<CudaPeer>(assignment);
  const NppStreamContext context = context_of(*peer, assignment.device.index);
  visit_image_data(assignment.data, [&](const auto& data) { bind_npp(*peer, data, context); });
  return peer;
}

}  // namespace
}  // namespace crosslane::peers::cuda

const crosslane::peers::Module crosslane_peer{CROSSLANE_PEER_VERSION,
                                              crosslane::peers::cuda::start_npp};
