#include <fmt/core.h>
#include <crosslane/algorithms/quantiles.hpp>
#include <crosslane/error.hpp>

#include <numeric>

#include "workloads/catalogue.hpp"
#include "workloads/framework/files.hpp"
#include "workloads/images/equalize/kernels.hpp"
#include "workloads/images/equalize/reference.hpp"
#include "workloads/io/images/image.hpp"
#include "workloads/io/images/samples.hpp"
#include "workloads/io/output_file.hpp"

namespace crosslane::workloads {
namespace equalize {

/// Levels go to an image or to an array, as the output's extension says.
bool goes_to_image(const std::string& path, const io::Samples& source) {
  return io::is_image_output(path) || (source.is_image && io::extension_of(path).empty());
}

/// The levels are spread from black to white, beside the alpha of `source`.
template <class Sample>
io::Image as_image(const io::Samples& source, const std::vector<std::uint16_t>& levels,
                   int level_count) {
  constexpr std::uint32_t white = std::numeric_limits<Sample>::max();
  const std::vector<std::size_t>& shape = source.values.shape;
  const std::size_t colours = shape.size() == 3 ? shape[2] : 1;
  const std::uint32_t top = level_count - 1;
  std::vector<Sample> samples;
  samples.reserve(levels.size() + source.alpha.size());
  for (std::size_t pixel = 0; pixel < shape[0] * shape[1]; ++pixel) {
    for (std::size_t k = 0; k < colours; ++k) {
      samples.push_back((levels[pixel * colours + k] * white + top / 2) / top);
    }
    if (!source.alpha.empty()) samples.push_back(std::lround(source.alpha[pixel] * white));
  }
  return {shape[1], shape[0], colours + (source.alpha.empty() ? 0 : 1), white, std::move(samples)};
}

void check_levels_output(const std::string& path) {
  io::check_writable(path);
  if (io::is_image_output(path)) return;
  // The image formats are here for the message.
  static_cast<void>(io::choose_extension(
      path, {".png", ".jpg", ".pnm", ".pam", ".csv", ".tsv", ".txt", ".npy", ".mtx"}));
}

void check_levels_shape(const std::string& path, const io::Samples& source) {
  const std::vector<std::size_t>& shape = source.values.shape;
  if (!goes_to_image(path, source)) return io::check_array_shape(path, shape);
  const bool has_pixels =
      shape.size() == 2 || (shape.size() == 3 && (shape[2] == 1 || shape[2] == 3));
  if (has_pixels && source.values.size() > 0) return;
  throw UsageError(fmt::format(
      "cannot write {}: an image needs the shape HxW or HxWx3, but {} has {}; write .npy or .csv",
      path, source.values.source, io::describe_shape(shape)));
}

template <class T>
void write_levels(const io::Samples& source, const Data<T>& data, const std::string& path,
                  Warnings& warnings) {
  check_levels_shape(path, source);
  std::vector<std::uint16_t> levels(data.samples.size());
  for (std::size_t i = 0; i < levels.size(); ++i) levels[i] = data.level(i);
  if (!goes_to_image(path, source)) {
    return io::write_array<std::uint16_t>(path, levels, source.values.shape);
  }
  const auto convert = data.level_count > 256 ? as_image<std::uint16_t> : as_image<std::uint8_t>;
  io::write_image(path, convert(source, levels, data.level_count), warnings);
}

/// Mostly dark and now and then bright, over many powers of ten, like the light of a scene.
template <class T>
Array<T> radiances(Setup& setup, std::int64_t count) {
  const Array samples = setup.blank<T>("samples", count);
  const Random random(setup.seed(), 0);
  for_each_piece(count, 1 << 18, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const double root = random.uniform(2 * i) * random.uniform(2 * i + 1);
      samples[i] = 1000 * root * root;
    }
  });
  return samples;
}

template <class T>
void warn_if_constant(const Array<T>& samples, const std::string& source, Warnings& warnings) {
  if (samples.empty()) return;
  const T* const first = std::ranges::find_if(samples, [](T x) { return !std::isnan(x); });
  const auto differs = [&](T x) { return x < *first || x > *first; };
  if (first != samples.end() && std::ranges::any_of(samples, differs)) return;
  warnings.push_back(
      source + (first == samples.end() ? ": every sample is NaN" : ": the input is constant") +
      ", so all levels are 0");
}

template <class T>
auto prepare(const Data<T>& data, const Buffers& on) {
  // The last threshold is left out: it is the greatest sample, and so below none.
  std::vector<std::int64_t> numerators(data.level_count - 1);
  std::iota(numerators.begin(), numerators.end(), 1);
  const Device& device = on.device();
  const Buffer<T> samples = on[data.samples];
  const Buffer<T> thresholds = device.buffer<T>(data.level_count - 1);
  const Buffer<std::uint8_t> levels = on[data.levels];
  const Kernel kernel{"equalize", look_up<T>};
  return [=, quantiles = Quantiles<T>(device, numerators, data.level_count)]() mutable {
    if (samples.empty()) return;
    quantiles.enqueue(device.queue(), thresholds, samples);
    device.launch(kernel, ResidentGroup::extent(device.traits(), samples.size()), levels, samples,
                  thresholds, std::bit_width(data.level_count - 1U));
  };
}

template <class T>
void set_up_in(Setup& setup, io::Samples source) {
  Data<T> data{.level_count = static_cast<int>(setup.integer("levels", 2, 65536))};
  const auto count = static_cast<std::int64_t>(source.values.size());
  setup.require_memory(1.0 * count * (sizeof(T) + data.level_bytes()));
  const Array samples = setup.has_files()
                            ? setup.copy_of("samples", source.values.take<T>(setup.warnings()))
                            : radiances<T>(setup, count);
  warn_if_constant(samples, source.values.source, setup.warnings());
  data.samples = samples;
  data.levels = setup.output<std::uint8_t>("levels", count * data.level_bytes());
  setup.plain_data(data);
  // The samples are read once for the thresholds and once for their levels.
  setup.cost({.bytes = 1.0 * count * (2 * sizeof(T) + data.level_bytes()),
              .operations = 2 * count * std::log2(data.level_count),
              .amount = count / 1e9,
              .unit = "G samples/s"});

  setup.step([=](const Buffers& on) { return prepare(data, on); });
  setup.reference([=](Progress& progress) { equalize_serially(data, progress); });
  setup.check([=] { return check_levels(data); });
  setup.report([=](Result& result, Warnings&) {
    result.fields = {
        {"samples", count},
        {"left_out", std::ranges::count_if(samples, [](T x) { return std::isnan(x); })},
        {"levels", data.level_count}};
  });
  setup.write(std::bind_front(write_levels<T>, std::move(source), data));
}

io::Samples source_of(Setup& setup) {
  if (setup.has_files())
    return io::read_samples(setup.file("X"), reading_of(setup), setup.warnings());
  const std::vector<std::int64_t> sizes = setup.sizes();
  if (sizes.size() > 2) setup.refuse_sizes("equalize takes N or WxH");
  return {{"--size", {sizes.rbegin(), sizes.rend()}}};
}

void set_up(Setup& setup) {
  io::Samples source = source_of(setup);
  if (has_unlike_columns(source.values)) warn_of_pooling(source.values, setup.warnings());
  if (!setup.output_path().empty()) check_levels_shape(setup.output_path(), source);
  const auto typed =
      setup.wants_double(source.values.is_f32()) ? set_up_in<double> : set_up_in<float>;
  typed(setup, std::move(source));
}

}  // namespace equalize

Workload equalize_workload() {
  return {.name = "equalize",
          .setup = equalize::set_up,
          .summary = "Maps an HDR image, or any array, to equally frequent levels",
          .size = "1920x1080",
          .files = {"X"},
          .options = {{"levels", "L", "256", "The number of levels, from 2 to 65536"}},
          .size_meaning = "samples, or WxH of them",
          .check_output = equalize::check_levels_output,
          .by_default = false};
}

}  // namespace crosslane::workloads
