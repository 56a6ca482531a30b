#pragma once

#include "workloads/framework/vocabulary.hpp"
#include "workloads/images/data.hpp"

namespace crosslane::workloads::equalize {

/// Counts the elements that the step has gone over. Each halving of the places goes over all of
/// them, and so does the lookup.
struct Effort {
  Progress& progress;
  double total = 0;
  double done = 0;

  void add(double elements) { progress.report(std::min(done += elements, total), total); }
};

/// Puts the right elements at the ascending `places`, which lie from `begin` up to `end`.
template <class T>
void settle(T* begin, T* end, std::span<T* const> places, Effort& effort) {
  if (places.empty() || end - begin < 2) return;
  T* const middle = places[places.size() / 2];
  std::nth_element(begin, middle, end);
  effort.add(end - begin);
  const auto same = std::ranges::equal_range(places, middle);
  settle<T>(begin, middle, {places.begin(), same.begin()}, effort);
  settle<T>(middle + 1, end, {same.end(), places.end()}, effort);
}

template <class T>
std::vector<T> thresholds_of(const Data<T>& data, Effort& effort) {
  std::vector<T> numbers(data.samples.begin(), data.samples.end());
  std::erase_if(numbers, [](T sample) { return std::isnan(sample); });
  if (numbers.empty()) return {INFINITY};
  std::vector<T*> places(data.level_count);
  for (std::size_t k = 0; k < places.size(); ++k) {
    places[k] = &numbers[((k + 1) * numbers.size() - 1) / places.size()];
  }
  settle<T>(numbers.data(), numbers.data() + numbers.size(), places, effort);
  std::vector<T> thresholds(places.size());
  std::ranges::transform(places, thresholds.begin(), [](const T* place) { return *place; });
  return thresholds;
}

/// The samples that were given one level.
template <class T>
struct Band {
  std::uint64_t count = 0;
  T least = INFINITY;
  T greatest = -INFINITY;
  std::uint64_t ties_at_top = 0;

  void include(T sample) {
    ++count;
    least = std::min(least, sample);
    if (sample > greatest) ties_at_top = 0;
    greatest = std::max(greatest, sample);
    if (sample == greatest) ++ties_at_top;
  }
};

template <class T>
void equalize_serially(const Data<T>& data, Progress& progress) {
  Effort effort{progress, data.samples.size() * (std::log2(data.level_count) + 1)};
  const std::vector<T> thresholds = thresholds_of(data, effort);
  const int bytes = data.level_bytes();
  for (std::size_t i = 0; i < data.samples.size(); ++i) {
    // Unlike std::lower_bound, this search has no branch to mispredict.
    std::size_t level = 0;
    for (std::size_t left = thresholds.size(); left > 1; left -= left / 2) {
      level += left / 2 * (thresholds[level + left / 2 - 1] < data.samples[i]);
    }
    for (int byte = 0; byte < bytes; ++byte) data.levels[i * bytes + byte] = level >> (8 * byte);
    if (i % 65536 == 65535) effort.add(65536);
  }
}

/// Proves every level right without finding a threshold. A sample that is greater than c of the n
/// has the level floor(c * level_count / n). If the levels' bands do not overlap, c is known for
/// both ends of each, and all samples between have the same level.
template <class T>
Verdict check_levels(const Data<T>& data) {
  Verdict verdict;
  std::vector<Band<T>> bands(std::size_t{1} << (8 * data.level_bytes()));
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < data.samples.size(); ++i) {
    if (std::isnan(data.samples[i])) {
      verdict.include(data.level(i));
    } else {
      bands[data.level(i)].include(data.samples[i]);
      ++total;
    }
  }
  std::uint64_t below = 0;
  const Band<T>* previous = nullptr;
  for (const Band<T>& band : bands) {
    if (band.count == 0) continue;
    if (previous != nullptr && band.least <= previous->greatest) verdict.include(&band - previous);
    for (const std::uint64_t lesser : {below, below + band.count - band.ties_at_top}) {
      const std::int64_t right = lesser * data.level_count / total;
      verdict.include(std::abs(&band - bands.data() - right));
    }
    below += band.count;
    previous = &band;
  }
  return verdict;
}

}  // namespace crosslane::workloads::equalize
