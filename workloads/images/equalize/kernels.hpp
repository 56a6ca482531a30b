#pragma once

#include <crosslane/algorithms/resident_group.hpp>
#include <crosslane/tunables.hpp>

namespace crosslane::workloads::equalize {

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

}  // namespace crosslane::workloads::equalize
