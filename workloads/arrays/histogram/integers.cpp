#include "workloads/arrays/histogram/integers.hpp"

#include <fmt/format.h>

#include <cmath>

#include "workloads/arrays/histogram/edges.hpp"
#include "workloads/arrays/histogram/kernels.hpp"
#include "workloads/framework/elements.hpp"
#include "workloads/framework/hash.hpp"

namespace crosslane::workloads::histogram {
namespace {

/// The least integer of each bin, and the one after the last bin.
std::vector<Whole> starts_of_bins(Interval<long double> range, std::size_t bins) {
  // Ends of up to 66 bits, this fraction and 2^30 bins fit in a Whole.
  constexpr int fraction = 24;
  const auto low = static_cast<Whole>(std::ceil(std::ldexp(range.low, fraction)));
  const auto high = static_cast<Whole>(std::floor(std::ldexp(range.high, fraction)));
  const Whole margin = range.low == range.high ? Whole{1} << (fraction - 1) : 0;
  const Whole width = high - low + 2 * margin;
  const auto count = static_cast<Whole>(bins);
  std::vector<Whole> starts(bins + 1);
  for (std::size_t k = 0; k < bins; ++k) {
    const Whole edge = low - margin + (static_cast<Whole>(k) * width + count - 1) / count;
    starts[k] = -(-edge >> fraction);
  }
  starts[bins] = ((high + margin) >> fraction) + 1;
  return starts;
}

class IntegerProblem final : public Problem {
 public:
  IntegerProblem(Elements<Word> given, Interval<long double> range, const Request& request,
                 io::Array& file, io::Warnings& warnings)
      : name_(given.name()),
        elements_(given.widest().ordered()),
        range_(range),
        values_(elements_.take(file, warnings)),
        counts_(bins_of(request.options)),
        starts_(starts_of_bins(range, counts_.size())),
        writes_edges_(request.options.has("with-edges")) {
    for (const Whole start : starts_) {
      if (start > elements_.most()) break;
      edges_.push_back(elements_.word_of(std::max(start, elements_.least())));
    }
  }

  [[nodiscard]] Facts facts() const override {
    const double values = values_.size();
    return {std::to_string(values_.size()), name_,
            Cost::by_bandwidth((values + counts_.size()) * sizeof(Word), 3 * values)};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher().add_array(values_).add_array(edges_).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return start_counting(device, values_, edges_, counts_, end_field(range_.low),
                          end_field(range_.high));
  }
  std::span<std::byte> step_output() override { return counts_.bytes(); }
  void serial_step(Progress& progress) override { count(counts_, progress); }

  Verdict check(Rounding /*rounding*/) override {
    std::vector<std::uint64_t> right(counts_.size());
    Progress unheard;
    count(right, unheard);
    return {.error = std::ranges::equal(right, counts_) ? 0.0 : 1.0};
  }

  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    if (!writes_edges_) return io::write_array<std::uint64_t>(path, counts_, {counts_.size()});
    if (starts_.front() >= INT64_MIN && starts_.back() - 1 <= INT64_MAX) {
      return write_with_edges<std::int64_t>(path);
    }
    if (starts_.front() >= 0 && starts_.back() - 1 <= UINT64_MAX) {
      return write_with_edges<std::uint64_t>(path);
    }
    write_with_edges<double>(path);
  }

  [[nodiscard]] Plot plot() const override {
    Series bars{.mark = Series::Mark::bars, .y = {counts_.begin(), counts_.end()}};
    const long double width = std::max(range_.high - range_.low, 1.0L);
    for (std::size_t k = 0; k <= counts_.size(); ++k) {
      bars.x.push_back(static_cast<double>(width * k / counts_.size()));
    }
    return {Chart{"Histogram", {fmt::format("value above {}", starts_[0])}, {"count"}, {bars}}};
  }

 private:
  [[nodiscard]] Result::Field end_field(long double end) const {
    const auto whole = static_cast<Whole>(end);
    if (end != std::floor(end) || !elements_.holds(whole)) return static_cast<double>(end);
    return elements_.field(elements_.word_of(whole));
  }

  void count(std::span<std::uint64_t> counts, Progress& progress) const {
    std::ranges::fill(counts, 0);
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const auto passed = static_cast<std::size_t>(
          std::ranges::upper_bound(starts_, elements_.value_of(values_[i])) - starts_.begin());
      if (passed > 0 && passed <= counts.size()) ++counts[passed - 1];
      if (i % (1 << 16) == 0) progress.report(i, values_.size());
    }
  }

  template <class T>
  void write_with_edges(const std::string& path) const {
    std::vector<T> rows;
    const Whole last = starts_.back() - 1;
    for (std::size_t bin = 0; bin < counts_.size(); ++bin) {
      rows.insert(rows.end(),
                  {static_cast<T>(std::min(starts_[bin], last)),
                   static_cast<T>(std::min(starts_[bin + 1], last)), static_cast<T>(counts_[bin])});
    }
    io::write_array<T>(path, rows, {counts_.size(), 3}, {"low", "high", "count"});
  }

  std::string name_;
  Elements<Word> elements_;
  Interval<long double> range_;
  HostArray<Word> values_;
  HostArray<std::uint64_t> counts_;
  std::vector<Whole> starts_;
  /// The starts that a word can reach.
  std::vector<Word> edges_;
  bool writes_edges_;
};

}  // namespace

std::unique_ptr<Problem> load_large_integers(const Request& request, io::Array& file,
                                             io::Warnings& warnings) {
  const std::optional<Elements<Word>> elements = Elements<Word>::of(request, file);
  if (!elements || file.size() == 0) return nullptr;
  const auto ends = [](const auto& values) {
    const auto [low, high] = std::ranges::minmax(values);
    return Interval<long double>{static_cast<long double>(low), static_cast<long double>(high)};
  };
  const Interval<long double> range = request.options.has("range")
                                          ? exact_range(request.options.text("range"))
                                          : std::visit(ends, file.values);
  // An edge that is no integer lies at least 1 / bins from one, and f64 may be off by 2^-51 of
  // this.
  const long double reach = std::max(std::abs(range.low), std::abs(range.high));
  if (reach * bins_of(request.options) < 0x1p51L || reach > 0x1p66L) return nullptr;
  if (range.low > static_cast<long double>(elements->widest().most())) return nullptr;
  return std::make_unique<IntegerProblem>(*elements, range, request, file, warnings);
}

}  // namespace crosslane::workloads::histogram
