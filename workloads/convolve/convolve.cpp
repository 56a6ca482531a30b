#include "workloads/convolve/convolve.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include <algorithm>

#include "workloads/convolve/passes.hpp"
#include "workloads/convolve/reference.hpp"
#include "workloads/hash.hpp"
#include "workloads/host_array.hpp"
#include "workloads/io/image.hpp"
#include "workloads/random.hpp"

namespace crosslane::workloads::convolve {
namespace {

/// In the order of `Border`.
std::vector<std::string> border_names() { return {"clamp", "mirror", "wrap", "zero"}; }

Border border_of(const Options& options) {
  const std::vector<std::string> names = border_names();
  return static_cast<Border>(std::ranges::find(names, options.text("border")) - names.begin());
}

template <class Sample>
class FilterProblem final : public Problem {
 public:
  /// `layout` is an image without its samples.
  FilterProblem(const Request& request, const Mask& mask, const io::Image& layout,
                HostArray<Sample> samples)
      : seed_(request.seed), image_(std::move(samples)), filtered_(image_.size()) {
    for (const double weight : mask.weights) {
      weights_.push_back(static_cast<float>(weight / mask.divisor));
    }
    filter_ = {{.width = static_cast<std::int64_t>(layout.width),
                .height = static_cast<std::int64_t>(layout.height),
                .channels = static_cast<int>(layout.channels),
                .max_value = static_cast<int>(layout.max_value),
                .image = image_,
                .mask_width = mask.width,
                .mask_height = mask.height,
                .weights = weights_,
                .border = border_of(request.options),
                .passes = static_cast<int>(request.options.integer("passes", 1, 1'000'000)),
                .filtered = filtered_},
               mask,
               request.precision == Precision::f64};
  }

  [[nodiscard]] Facts facts() const override {
    const Mask& mask = filter_.mask;
    const double samples = 1.0 * image_.size() * filter_.passes;
    const double taps = mask.factors.empty() ? mask.weights.size() : 2 * mask.factors.size();
    return {fmt::format("{}x{}", filter_.width, filter_.height),
            sizeof(Sample) == 1 ? "u8" : "u16",
            {2 * samples * sizeof(Sample), 2 * samples * taps, samples / filter_.channels / 1e9,
             "G pixels/s"}};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    Hasher hasher;
    hasher.add_array(image_).add(filter_.width).add(filter_.channels).add(filter_.max_value);
    hasher.add_array(filter_.mask.weights).add(filter_.mask.width).add(filter_.mask.divisor);
    return hasher.add(filter_.border).add(filter_.passes).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return start_passes(device, filter_);
  }
  std::span<std::byte> step_output() override { return filtered_.bytes(); }
  void serial_step(Progress& progress) override { filter_serially(filter_, progress); }
  Verdict check(Rounding rounding) override { return check_filtered(filter_, rounding, seed_); }
  std::any plain_data() override { return static_cast<const Data<Sample>&>(filter_); }

  void write(const std::string& path, io::Warnings& warnings) const override {
    const io::Image image{
        static_cast<std::size_t>(filter_.width), static_cast<std::size_t>(filter_.height),
        static_cast<std::size_t>(filter_.channels), static_cast<std::uint32_t>(filter_.max_value),
        std::vector<Sample>(filtered_.begin(), filtered_.end())};
    io::write_image(path, image, warnings);
  }

 private:
  std::uint64_t seed_;
  HostArray<Sample> image_, filtered_;
  std::vector<float> weights_;
  Filter<Sample> filter_;
};

/// Noise on slanted ramps, so that a blurred image is not all one gray.
HostArray<std::uint8_t> noisy_ramps(const io::Image& layout, std::uint64_t seed) {
  HostArray<std::uint8_t> samples(layout.sample_count());
  const std::size_t row_samples = layout.width * layout.channels;
  const Random random(seed, 0);
  for_each_piece(layout.height, 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t y = begin; y < end; ++y) {
      for (std::size_t k = 0; k < row_samples; ++k) {
        const std::size_t index = y * row_samples + k;
        samples[index] = (k + 2 * y) / 4 % 129 + random.bits(index) % 128;
      }
    }
  });
  return samples;
}

std::unique_ptr<Problem> load_filter(const Request& request, const Mask& mask,
                                     io::Warnings& warnings) {
  if (request.files.empty()) {
    const Area area = parse_area(request.size);
    if (area.width == 0 || area.height == 0) throw UsageError("--size: an image needs a pixel");
    const io::Image layout{static_cast<std::size_t>(area.width),
                           static_cast<std::size_t>(area.height),
                           static_cast<std::size_t>(request.options.integer("channels", 1, 4))};
    return std::make_unique<FilterProblem<std::uint8_t>>(request, mask, layout,
                                                         noisy_ramps(layout, request.seed));
  }
  if (request.options.has("channels")) {
    throw UsageError("--channels shapes a generated image, not one from a file");
  }
  const io::Image image = io::read_image(request.files[0], warnings);
  return std::visit(
      [&]<class Sample>(const std::vector<Sample>& samples) -> std::unique_ptr<Problem> {
        return std::make_unique<FilterProblem<Sample>>(request, mask, image,
                                                       HostArray<Sample>(samples));
      },
      image.samples);
}

Mask chosen_mask(const Request& request, io::Warnings& warnings) {
  const Options& options = request.options;
  if (!options.has("mask")) {
    return seeded_mask(static_cast<int>(options.integer("mask-size", 1, largest_mask_side)),
                       request.seed);
  }
  if (options.has("mask-size")) throw UsageError("give --mask or --mask-size, not both");
  const Mask mask = read_mask(options.text("mask"), request.reading, warnings);
  return options.has("normalize") ? normalized(mask) : mask;
}

}  // namespace

Workload filter_workload(std::string name, std::string summary, std::vector<Option> options,
                         Mask (*mask_of)(const Request&, io::Warnings&)) {
  options.push_back({"passes", "N", "1", "How often the mask is applied; each pass rounds"});
  options.push_back({"border", "MODE", "clamp", "What lies outside the image", border_names()});
  options.push_back({"channels", "C", "3", "The channels of a generated image, from 1 to 4"});
  return {.name = std::move(name),
          .summary = std::move(summary),
          .files = "IMAGE",
          .most_files = 1,
          .size_meaning = "WxH pixels",
          .default_size = "1920x1080",
          .options = std::move(options),
          .check_output = io::check_image_output,
          .load = [mask_of](const Request& request, io::Warnings& warnings) {
            return load_filter(request, mask_of(request, warnings), warnings);
          }};
}

Workload convolve_workload() {
  return filter_workload(
      "convolve", "Lays a mask of weights on an image",
      {{"mask", "M", "", "A file of weights, or rows such as \"3,3,3;3,0,3;-5,-5,-5\""},
       {"normalize", "", "", "Divide by the sum of the weights"},
       {"mask-size", "K", "5", "Without --mask, the side of a seeded mask that is not separable"}},
      chosen_mask);
}

}  // namespace crosslane::workloads::convolve
