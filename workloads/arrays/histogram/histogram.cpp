#include "workloads/arrays/histogram/histogram.hpp"

#include <crosslane/compare/random.hpp>
#include "workloads/arrays/histogram/edges.hpp"
#include "workloads/arrays/histogram/integers.hpp"
#include "workloads/arrays/histogram/kernels.hpp"
#include "workloads/arrays/histogram/reference.hpp"
#include "workloads/framework/hash.hpp"
#include "workloads/framework/pooling.hpp"
#include "workloads/io/images/samples.hpp"

namespace crosslane::workloads::histogram {
namespace {

/// Sums of three uniform numbers, which make a bell between 0 and 3.
template <class T>
HostArray<T> bell_values(std::size_t count, std::uint64_t seed) {
  HostArray<T> values(count);
  const Random random(seed, 0);
  for_each_piece(count, 1 << 18, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      values[i] = random.uniform(3 * i) + random.uniform(3 * i + 1) + random.uniform(3 * i + 2);
    }
  });
  return values;
}

template <class T>
class HistogramProblem final : public Problem {
 public:
  HistogramProblem(const Request& request, io::Samples& source, io::Warnings& warnings)
      : values_(request.files.empty() ? bell_values<T>(parse_count(request.size), request.seed)
                                      : HostArray<T>(source.values.take<T>(warnings))),
        edges_(edges_for(request.options, source)),
        counts_(edges_.size() - 1),
        data_{values_, edges_, counts_},
        writes_edges_(request.options.has("with-edges")) {}

  [[nodiscard]] Facts facts() const override {
    const double values = values_.size();
    return {std::to_string(values_.size()), real_name<T>,
            Cost::by_bandwidth(values * sizeof(T) + data_.counts.size_bytes(), 3 * values)};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher().add_array(values_).add_array(edges_).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return start_counting(device, data_);
  }
  std::span<std::byte> step_output() override { return counts_.bytes(); }
  void serial_step(Progress& progress) override { count_serially(data_, progress); }
  std::any plain_data() override { return data_; }

  Verdict check(Rounding rounding) override {
    if (!expectation_) expectation_.emplace(data_);
    return expectation_->check(counts_, rounding);
  }

  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    if (!writes_edges_) return io::write_array<std::uint64_t>(path, counts_, {counts_.size()});
    std::vector<double> rows;
    for (std::size_t bin = 0; bin < counts_.size(); ++bin) {
      rows.insert(rows.end(), {edges_[bin], edges_[bin + 1], static_cast<double>(counts_[bin])});
    }
    io::write_array<double>(path, rows, {counts_.size(), 3}, {"low", "high", "count"});
  }

  [[nodiscard]] Plot plot() const override {
    const Series bars{.mark = Series::Mark::bars,
                      .x = {edges_.begin(), edges_.end()},
                      .y = {counts_.begin(), counts_.end()}};
    return {Chart{"Histogram", {"value"}, {"count"}, {bars}}};
  }

 private:
  [[nodiscard]] HostArray<T> edges_for(const Options& options, const io::Samples& source) const {
    if constexpr (std::is_same_v<T, float>) {
      if (source.has_levels) return edges_for_levels(options, values_, source.values.source);
    }
    return make_edges<T>(options, values_, source.values.source);
  }

  HostArray<T> values_, edges_;
  HostArray<std::uint64_t> counts_;
  Data<T> data_;
  bool writes_edges_;
  std::optional<Expectation> expectation_;
};

std::unique_ptr<Problem> load_values(const Request& request, io::Warnings& warnings) {
  io::Samples source;
  if (!request.files.empty())
    source = io::read_samples(request.files[0], request.reading, warnings);
  io::Array& array = source.values;
  if (has_unlike_columns(array)) warn_of_pooling(array, warnings);
  if (auto exact = load_large_integers(request, array, warnings)) return exact;
  return make_problem<HistogramProblem>(request.precision_for(array.is_f32()), request, source,
                                        warnings);
}

}  // namespace

Workload histogram_workload() {
  return {.name = "histogram",
          .summary = "Counts the values of an array or an image in equal bins",
          .files = "X",
          .most_files = 1,
          .size_meaning = "elements",
          .default_size = "16M",
          .options = {{"bins", "N", "10", "The number of bins"},
                      {"range", "LO:HI", "",
                       "The outer edges; without it, the least and the greatest value"},
                      {"with-edges", "", "", "Write each bin's edges before its count"}},
          .check_output = io::check_array_output,
          .load = load_values,
          .in_short_set = false,
          .plot = "the histogram"};
}

}  // namespace crosslane::workloads::histogram
