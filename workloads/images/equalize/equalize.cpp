#include "workloads/images/equalize/equalize.hpp"

#include <crosslane/compare/random.hpp>
#include "workloads/framework/hash.hpp"
#include "workloads/framework/host_array.hpp"
#include "workloads/framework/host_memory.hpp"
#include "workloads/framework/pooling.hpp"
#include "workloads/images/equalize/kernels.hpp"
#include "workloads/images/equalize/output.hpp"
#include "workloads/images/equalize/reference.hpp"

namespace crosslane::workloads::equalize {
namespace {

/// Mostly dark and now and then bright, over many powers of ten, like the light of a scene.
template <class T>
HostArray<T> radiances(std::size_t count, std::uint64_t seed) {
  HostArray<T> samples(count);
  const Random random(seed, 0);
  for_each_piece(count, 1 << 18, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const double root = random.uniform(2 * i) * random.uniform(2 * i + 1);
      samples[i] = 1000 * root * root;
    }
  });
  return samples;
}

template <class T>
class EqualizeProblem final : public Problem {
 public:
  EqualizeProblem(const Request& request, io::Samples source, io::Warnings& warnings)
      : source_(std::move(source)) {
    data_.level_count = static_cast<int>(request.options.integer("levels", 2, 65536));
    if (request.files.empty())
      require_host_memory(1.0 * source_.values.size() * (sizeof(T) + data_.level_bytes()));
    samples_ = request.files.empty() ? radiances<T>(source_.values.size(), request.seed)
                                     : HostArray<T>(source_.values.take<T>(warnings));
    levels_ = HostArray<std::uint8_t>(samples_.size() * data_.level_bytes());
    data_.samples = samples_;
    data_.levels = levels_;
    warn_if_constant(warnings);
  }

  [[nodiscard]] Facts facts() const override {
    const double samples = samples_.size();
    // The samples are read once for the thresholds and once for their levels.
    return {std::to_string(samples_.size()),
            real_name<T>,
            {samples * (2 * sizeof(T) + data_.level_bytes()),
             2 * samples * std::log2(data_.level_count), samples / 1e9, "G samples/s"}};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher().add_array(samples_).add(data_.level_count).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return start_equalizing(device, data_);
  }
  std::span<std::byte> step_output() override { return levels_.bytes(); }
  void serial_step(Progress& progress) override { equalize_serially(data_, progress); }
  Verdict check(Rounding /*rounding*/) override { return check_levels(data_); }
  std::any plain_data() override { return data_; }

  void write(const std::string& path, io::Warnings& warnings) const override {
    std::vector<std::uint16_t> levels(samples_.size());
    for (std::size_t i = 0; i < levels.size(); ++i) levels[i] = data_.level(i);
    write_levels(path, source_, levels, data_.level_count, warnings);
  }

 private:
  void warn_if_constant(io::Warnings& warnings) const {
    if (samples_.empty()) return;
    const T* const first = std::ranges::find_if(samples_, [](T x) { return !std::isnan(x); });
    if (std::any_of(first, samples_.end(), [&](T x) { return x < *first || x > *first; })) return;
    warnings.push_back(
        source_.values.source +
        (first == samples_.end() ? ": every sample is NaN" : ": the input is constant") +
        ", so all levels are 0");
  }

  /// Its values have moved to `samples_`.
  io::Samples source_;
  HostArray<T> samples_;
  HostArray<std::uint8_t> levels_;
  Data<T> data_;
};

std::vector<std::size_t> generated_shape(const std::string& size) {
  if (size.find_first_of("xX") == std::string::npos)
    return {static_cast<std::size_t>(parse_count(size))};
  const Area area = parse_area(size);
  return {static_cast<std::size_t>(area.height), static_cast<std::size_t>(area.width)};
}

std::unique_ptr<Problem> load_samples(const Request& request, io::Warnings& warnings) {
  io::Samples source = request.files.empty()
                           ? io::Samples{{"--size", generated_shape(request.size)}}
                           : io::read_samples(request.files[0], request.reading, warnings);
  if (has_unlike_columns(source.values)) warn_of_pooling(source.values, warnings);
  if (!request.output.empty()) check_levels_shape(request.output, source);
  const Precision precision = request.precision_for(source.values.is_f32());
  return make_problem<EqualizeProblem>(precision, request, std::move(source), warnings);
}

}  // namespace

Workload equalize_workload() {
  return {.name = "equalize",
          .summary = "Maps an HDR image, or any array, to equally frequent levels",
          .files = "X",
          .most_files = 1,
          .size_meaning = "samples, or WxH of them",
          .default_size = "1920x1080",
          .options = {{"levels", "L", "256", "The number of levels, from 2 to 65536"}},
          .check_output = check_levels_output,
          .load = load_samples,
          .in_short_set = false};
}

}  // namespace crosslane::workloads::equalize
