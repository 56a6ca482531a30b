#include "workloads/images/equalize/kernels.hpp"

#include <crosslane/algorithms/quantiles.hpp>
#include <crosslane/algorithms/resident_group.hpp>
#include <crosslane/tunables.hpp>

#include <cmath>

namespace crosslane::workloads::equalize {
namespace {

/// Binary searches without branches, for a batch of samples side by side.
template <class T>
class Thresholds {
 public:
  /// There are fewer than 2^`depth`. Every item of the group must make the call.
  Thresholds(const Group& group, const In<T>& sorted, int depth)
      : sorted_(sorted),
        depth_(depth),
        is_shared_(depth <= 11),
        has_gaps_(is_shared_ && traits().real_shared_memory),
        shared_(is_shared_ ? with_gaps(1 << depth) : 1) {
    if (!is_shared_) return;
    for (const auto k : range(group.item(), 1 << depth, group.size())) {
      shared_[with_gaps(k)] = from_device(k);
    }
    group.barrier();
  }

  /// No threshold is below a NaN.
  [[nodiscard]] std::vector<Value<int>> count_below(const std::vector<Value<T>>& samples) const {
    std::vector<Value<int>> places(samples.size(), 0);
    for (int step = 1 << (depth_ - 1); step > 0; step /= 2) {
      for (std::size_t k = 0; k < samples.size(); ++k) {
        const Value<int> probe = places[k] + with_gaps(step - 1);
        const Value<T> threshold = is_shared_ ? Value<T>(shared_[probe]) : from_device(probe);
        places[k] = select(threshold < samples[k], places[k] + with_gaps(step), places[k]);
      }
    }
    for (Value<int>& place : places) {
      if (has_gaps_) place -= place / 33;
    }
    return places;
  }

 private:
  /// A gap after every 32 puts the probes of one step in different banks.
  template <class Place>
  Place with_gaps(const Place& place) const {
    return has_gaps_ ? place + (place >> 5) : place;
  }

  [[nodiscard]] Value<T> from_device(const Value<int>& k) const {
    return sorted_.load_or(k, std::numeric_limits<T>::infinity());
  }

  In<T> sorted_;
  int depth_;
  bool is_shared_, has_gaps_;
  Shared<T> shared_;
};

template <class T>
void look_up(Out<std::uint8_t> levels, In<T> samples, In<T> sorted, Fixed<int> depth) {
  const ResidentGroup group;
  const Thresholds<T> thresholds(group, sorted, depth);
  const int bytes = depth > 8 ? 2 : 1;
  const int run = elements_per_access<T>();
  group.for_each_batch(samples.size(), run, [&](const ResidentGroup::Batch& batch) {
    std::vector<Value<T>> values;
    values.reserve(batch.size());
    for (const Index& i : batch) values.push_back(samples[i]);
    const std::vector<Value<int>> found = thresholds.count_below(values);
    for (std::size_t k = 0; k < batch.size(); ++k) {
      for (int b = 0; b < bytes; ++b) {
        levels[batch[k] * bytes + b] = cast<std::uint8_t>(found[k] >> (8 * b));
      }
    }
  });
}

/// The last threshold is left out: it is the greatest sample, and so below none.
std::vector<std::int64_t> numerators_for(int level_count) {
  std::vector<std::int64_t> numerators(level_count - 1);
  std::iota(numerators.begin(), numerators.end(), 1);
  return numerators;
}

template <class T>
class Equalizing final : public Run {
 public:
  Equalizing(const Device& target, const Data<T>& data)
      : Run(target),
        data_(data),
        quantiles_(target, numerators_for(data.level_count), data.level_count),
        samples_(input(data.samples)),
        thresholds_(target.buffer<T>(data.level_count - 1)),
        levels_(output(data.levels)) {}

  void step() override {
    if (samples_.empty()) return;
    quantiles_.enqueue(device().queue(), thresholds_, samples_);
    device().launch(look_up_, ResidentGroup::extent(device().traits(), samples_.size()), levels_,
                    samples_, thresholds_, std::bit_width(data_.level_count - 1U));
  }

  Result result(io::Warnings& /*warnings*/) override {
    const auto is_nan = [](T sample) { return std::isnan(sample); };
    return {{{"samples", samples_.size()},
             {"left_out", std::ranges::count_if(data_.samples, is_nan)},
             {"levels", data_.level_count}}};
  }

 private:
  Kernel<decltype(look_up<T>)> look_up_{"equalize", look_up<T>};
  Data<T> data_;
  Quantiles<T> quantiles_;
  Buffer<T> samples_, thresholds_;
  Buffer<std::uint8_t> levels_;
};

}  // namespace

template <class T>
std::unique_ptr<Run> start_equalizing(const Device& device, const Data<T>& data) {
  return std::make_unique<Equalizing<T>>(device, data);
}

template std::unique_ptr<Run> start_equalizing(const Device&, const Data<float>&);
template std::unique_ptr<Run> start_equalizing(const Device&, const Data<double>&);

}  // namespace crosslane::workloads::equalize
