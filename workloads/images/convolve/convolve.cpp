#include "workloads/images/convolve/convolve.hpp"

#include <crosslane/error.hpp>

#include "workloads/images/convolve/passes.hpp"
#include "workloads/images/convolve/reference.hpp"
#include "workloads/images/problem.hpp"

namespace crosslane::workloads::convolve {
namespace {

template <class Sample>
class FilterProblem final : public images::ImageProblem<Sample> {
 public:
  FilterProblem(const Request& request, images::Picture<Sample> picture, const Mask& mask)
      : images::ImageProblem<Sample>(request, std::move(picture)) {
    for (const double weight : mask.weights) {
      weights_.push_back(static_cast<float>(weight / mask.divisor));
    }
    const auto passes = static_cast<int>(request.options.integer("passes", 1, 1'000'000));
    filter_ = {{this->given_, this->given_.samples, mask.width, mask.height, weights_,
                images::border_of(request.options), passes, this->made_.samples},
               mask,
               request.precision == Precision::f64};
  }

  [[nodiscard]] Facts facts() const override {
    const Mask& mask = filter_.mask;
    const double taps = mask.factors.empty() ? mask.weights.size() : 2 * mask.factors.size();
    return this->facts_for(2 * taps * filter_.channels, filter_.passes);
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    Hasher hasher = this->hash_of_given();
    hasher.add_array(filter_.mask.weights).add(filter_.mask.width).add(filter_.mask.divisor);
    return hasher.add(filter_.border).add(filter_.passes).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return start_passes(device, filter_);
  }
  void serial_step(Progress& progress) override { filter_serially(filter_, progress); }
  Verdict check(Rounding rounding) override {
    return check_filtered(filter_, rounding, this->seed_);
  }
  std::any plain_data() override { return static_cast<const Data<Sample>&>(filter_); }

 private:
  std::vector<float> weights_;
  Filter<Sample> filter_;
};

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
  options.push_back(images::border_option(Border::clamp));
  Workload workload = images::image_workload(
      std::move(name), std::move(summary), std::move(options),
      [mask_of](const Request& request, io::Warnings& warnings) {
        return images::load_problem<FilterProblem>(request, warnings, mask_of(request, warnings));
      });
  workload.in_short_set = true;
  return workload;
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
