#include <opencv2/imgproc.hpp>

#include <algorithm>

#include "compare/peers/host_peer.hpp"
#include "compare/peers/images.hpp"

namespace crosslane::peers {
namespace {

int opencv_border(Border border) {
  if (border == Border::wrap) return cv::BORDER_WRAP;
  if (border == Border::clamp) return cv::BORDER_REPLICATE;
  return border == Border::mirror ? cv::BORDER_REFLECT_101 : cv::BORDER_CONSTANT;
}

template <class Sample>
cv::Mat mat_of(const workloads::images::Layout& layout, const Sample* samples) {
  return {narrow_count(layout.height), narrow_count(layout.width),
          CV_MAKETYPE(cv::DataType<Sample>::depth, layout.channels), const_cast<Sample*>(samples)};
}

template <class Sample>
class Filter2d {
 public:
  explicit Filter2d(const Filter<Sample>& filter)
      : passes_(filter.passes),
        border_(opencv_border(filter.border)),
        mask_(filter.mask_height, filter.mask_width, CV_32F,
              const_cast<float*>(filter.weights.data())),
        image_(mat_of(filter, filter.image.data())),
        filtered_(mat_of(filter, filter.filtered.data())) {
    if (passes_ > 1) scratch_ = image_.clone();
  }

  /// A band reads its neighbours' rows where its mask reaches them.
  void run(int bands) const {
    for_each_pass(
        passes_, &image_, &scratch_, &filtered_, [&](const cv::Mat* from, const cv::Mat* to) {
#pragma omp parallel for num_threads(bands)
          for (std::int64_t band = 0; band < bands; ++band) {
            const cv::Range rows(from->rows * band / bands, from->rows * (band + 1) / bands);
            cv::Mat target = to->rowRange(rows);
            cv::filter2D(from->rowRange(rows), target, -1, mask_, {-1, -1}, 0, border_);
          }
        });
  }

 private:
  int passes_;
  int border_;
  cv::Mat mask_, image_, filtered_, scratch_;
};

// filter2D uses one thread, so each thread gets a band of rows. For large masks one call on the
// whole image can be faster, because only that goes through an FFT.
template <class Sample>
void bind_opencv(HostPeer& peer, const Filter<Sample>& filter, int threads) {
  require_plain_image(filter);
  require(filter.border != Border::wrap, "filter2D has no wrapping border");
  cv::setNumThreads(0);
  const Filter2d<Sample> filter2d(filter);
  int bands = std::min<int>(threads, filter.height);
  constexpr std::size_t fewest_weights_for_fft = 50;
  if (filter.weights.size() >= fewest_weights_for_fft) {
    const double whole = tool::seconds_for([&] { filter2d.run(1); });
    if (whole < tool::seconds_for([&] { filter2d.run(bands); })) bands = 1;
  }
  peer.step = [=] { filter2d.run(bands); };
  peer.admit(float_weights);
}

template <class Sample>
void bind_opencv(HostPeer& peer, const Gray<Sample>& data, int threads) {
  require_rgb(data);
  cv::setNumThreads(threads);
  peer.step = [image = mat_of(data, data.image.data()),
               gray = mat_of({data.width, data.height, 1}, data.gray.data())] {
    cv::cvtColor(image, gray, cv::COLOR_RGB2GRAY);
  };
  peer.admit(rounded_weights);
}

template <class Sample>
void bind_opencv(HostPeer& peer, const Rotation<Sample>& turn, int threads) {
  require(std::max(turn.given.width, turn.given.height) < SHRT_MAX,
          "warpAffine counts pixels in 16 bits");
  require(!turn.weighs_by_alpha(), "warpAffine does not weigh colours by alpha");
  cv::setNumThreads(threads);
  const auto origin = turn.source_of(0, 0);
  const cv::Matx23d to_source(turn.cosine, -turn.sine, origin.x, turn.sine, turn.cosine, origin.y);
  const int flags = cv::WARP_INVERSE_MAP | (turn.linear ? cv::INTER_LINEAR : cv::INTER_NEAREST);
  peer.step = [=, image = mat_of(turn.given, turn.image.data()),
               canvas = mat_of(turn.canvas, turn.rotated.data())] {
    cv::warpAffine(image, canvas, to_source, canvas.size(), flags, opencv_border(turn.border));
  };
  peer.admit({"positions are rounded to 1/32 of a pixel", compare::Rounding::either_way});
}

std::unique_ptr<Contestant> start_opencv(const Assignment& assignment) {
  auto peer = std::make_unique<HostPeer>(assignment);
  visit_image_data(assignment.data, [&](const auto& data) {
    bind_opencv(*peer, data, assignment.device.traits.compute_units);
  });
  return peer;
}

}  // namespace
}  // namespace crosslane::peers

const crosslane::peers::Module crosslane_peer{CROSSLANE_PEER_VERSION,
                                              crosslane::peers::start_opencv};
