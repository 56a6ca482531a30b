#include "workloads/arrays/histogram/kernels.hpp"

#include <crosslane/algorithms/histogram.hpp>

#include <cmath>
#include <numeric>

namespace crosslane::workloads::histogram {
namespace {

/// The edge nearest to a position among the bins, of which there are fewer than 1 / epsilon.
template <class T>
Value<int> nearest_edge(const Value<T>& position) {
  // The sum has no fraction, so its low bits are the number. That is cheaper than a conversion.
  const Value<T> sum = position + 1 / std::numeric_limits<T>::epsilon();
  if constexpr (sizeof(T) == 4) {
    return bit_cast<int>(sum) & 0x7FFFFF;
  } else {
    return cast<int>(bit_cast<std::int64_t>(sum));
  }
}

template <class T>
Value<int> bin_by_search(const Value<T>& value, const In<T>& edges) {
  Var<int> passed = 0;
  Var<int> left = cast<int>(edges.size());
  while_([&] { return left > 1; },
         [&] {
           const Value<int> half = left >> 1;
           passed += select(edges[passed + half] <= value, half, 0);
           left -= half;
         });
  return select(edges[0] <= value, passed, -1);
}

/// No bin includes its upper edge here. Arithmetic finds the nearest edge, and that edge decides.
template <class T>
Value<int> bin_of(Index i, In<T> values, In<T> edges, Value<T> low, Value<T> scale,
                  Fixed<bool> searches) {
  const Value<T> value = values[i];
  if (*searches) return bin_by_search(value, edges);
  const Value<T> bins = cast<T>(cast<int>(edges.size()) - 1);
  Value<T> position = (value - low) * scale;
  position = select(position < bins, position, bins);  // NaN too.
  position = select(position > 0, position, 0);
  const Value<int> edge = nearest_edge(position);
  return edge - cast<int>(value < edges[edge]);
}

/// Whether rounding can move a position by half a bin. A position never falls as the value rises,
/// so it strays no further than those of the edges do.
template <class T>
bool needs_search(const Data<T>& data) {
  const T scale = data.scale();
  if (!std::isnormal(scale)) return true;
  double stray = 0;
  for (std::size_t k = 0; k < data.edges.size(); ++k) {
    const T position = (data.edges[k] - data.edges[0]) * scale;
    stray = std::max(stray, std::abs(position - static_cast<double>(k)));
  }
  // A device may round the position differently.
  return stray + data.edges.size() * std::numeric_limits<T>::epsilon() >= 0.5;
}

/// The last edge moves up by one number, since the last bin includes it.
template <class T>
std::vector<T> half_open(std::span<const T> edges) {
  std::vector<T> moved(edges.begin(), edges.end());
  moved.back() = std::nextafter(moved.back(), std::numeric_limits<T>::infinity());
  return moved;
}

Result result_of(std::span<const std::uint64_t> counts, std::int64_t values,
                 const Result::Field& low, const Result::Field& high) {
  const std::int64_t counted = std::reduce(counts.begin(), counts.end());
  return {{{"bins", std::ssize(counts)},
           {"low", low},
           {"high", high},
           {"counted", counted},
           {"left_out", values - counted}}};
}

template <class T>
class Counting final : public Run {
 public:
  Counting(const Device& target, const Data<T>& data)
      : Run(target),
        histogram_(target, "histogram", bin_of<T>),
        data_(data),
        searches_(needs_search(data)),
        values_(input(data.values)),
        edges_(target.buffer(half_open(data.edges))),
        counts_(output(data.counts)) {}

  void step() override {
    histogram_.enqueue(device().queue(), values_.size(), counts_, values_, edges_, data_.edges[0],
                       data_.scale(), searches_);
  }

  Result result(io::Warnings& /*warnings*/) override {
    return result_of(data_.counts, values_.size(), double{data_.edges.front()},
                     double{data_.edges.back()});
  }

 private:
  Histogram<In<T>, In<T>, Value<T>, Value<T>, Fixed<bool>> histogram_;
  Data<T> data_;
  bool searches_;
  Buffer<T> values_, edges_;
  Buffer<std::uint64_t> counts_;
};

class CountingWords final : public Run {
 public:
  using Word = std::uint64_t;

  CountingWords(const Device& target, std::span<const Word> words, std::span<const Word> edges,
                std::span<Word> counts, Result::Field low, Result::Field high)
      : Run(target),
        histogram_(target, "histogram",
                   [](const Index& i, const In<Word>& values, const In<Word>& starts) {
                     return bin_by_search<Word>(values[i], starts);
                   }),
        host_counts_(counts),
        low_(std::move(low)),
        high_(std::move(high)),
        words_(input(words)),
        edges_(target.buffer(edges)),
        counts_(output(counts)) {}

  void step() override {
    histogram_.enqueue(device().queue(), words_.size(), counts_, words_, edges_);
  }

  Result result(io::Warnings& /*warnings*/) override {
    return result_of(host_counts_, words_.size(), low_, high_);
  }

 private:
  Histogram<In<Word>, In<Word>> histogram_;
  std::span<const Word> host_counts_;
  Result::Field low_, high_;
  Buffer<Word> words_, edges_, counts_;
};

}  // namespace

std::unique_ptr<Run> start_counting(const Device& device, std::span<const std::uint64_t> words,
                                    std::span<const std::uint64_t> edges,
                                    std::span<std::uint64_t> counts, Result::Field low,
                                    Result::Field high) {
  return std::make_unique<CountingWords>(device, words, edges, counts, std::move(low),
                                         std::move(high));
}

template <class T>
std::unique_ptr<Run> start_counting(const Device& device, const Data<T>& data) {
  return std::make_unique<Counting<T>>(device, data);
}

template std::unique_ptr<Run> start_counting(const Device&, const Data<float>&);
template std::unique_ptr<Run> start_counting(const Device&, const Data<double>&);

}  // namespace crosslane::workloads::histogram
