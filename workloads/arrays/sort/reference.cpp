#include "workloads/arrays/sort/reference.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>

#include <crosslane/compare/parallel.hpp>
#include <crosslane/compare/random.hpp>

namespace crosslane::workloads::sort {
namespace {

constexpr std::size_t checked_piece = std::size_t{1} << 18;

template <class T>
std::uint64_t bits_of(T key) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &key, sizeof(key));
  return bits;
}

/// A hash that does not depend on the order of the keys.
template <class T>
std::uint64_t hash_of_set(std::span<const T> keys) {
  std::atomic<std::uint64_t> hash = 0;
  for_each_piece(keys.size(), checked_piece, [&](std::size_t begin, std::size_t end) {
    std::uint64_t part = 0;
    for (std::size_t i = begin; i < end; ++i) part += scramble(bits_of(keys[i]) + 1);
    hash += part;
  });
  return hash;
}

/// Only zeros and NaNs can tie and yet differ, so only they show whether a sort was stable.
template <class T>
bool ties_keep_their_order(std::span<const T> keys, std::span<const T> sorted) {
  auto zero = std::lower_bound(sorted.begin(), sorted.end(), T{0}, precedes<T>);
  auto nan = std::lower_bound(sorted.begin(), sorted.end(), T{NAN}, precedes<T>);
  for (const T key : keys) {
    if (key != 0 && !std::isnan(key)) continue;
    auto& next = key == 0 ? zero : nan;
    if (next == sorted.end() || bits_of(*next++) != bits_of(key)) return false;
  }
  return true;
}

/// Whether `holds(i)` for every i below `count`.
template <class Holds>
bool holds_for_all(std::size_t count, Holds holds) {
  return worst_error(count, checked_piece, 0, [&](std::size_t i) { return holds(i) ? 0 : 1; })
      .passed();
}

template <class T>
bool keys_are_right(const Data<T>& data) {
  const std::span<const T> sorted = data.sorted;
  const auto ascends = [&](std::size_t i) { return i == 0 || !precedes(sorted[i], sorted[i - 1]); };
  bool right = holds_for_all(sorted.size(), ascends) && hash_of_set(sorted) == hash_of_set(data.x);
  if constexpr (std::is_floating_point_v<T>) right = right && ties_keep_their_order(data.x, sorted);
  return right;
}

/// Indices that are in range, and rise strictly by key and then by index, are a permutation.
template <class T>
bool indices_are_right(const Data<T>& data) {
  const auto in_range = [&](std::size_t i) { return data.indices[i] < data.x.size(); };
  const auto rises = [&](std::size_t i) {
    if (i == 0) return true;
    const std::uint64_t a = data.indices[i - 1];
    const std::uint64_t b = data.indices[i];
    return a < b ? !precedes(data.x[b], data.x[a]) : precedes(data.x[a], data.x[b]);
  };
  return holds_for_all(data.x.size(), in_range) && holds_for_all(data.x.size(), rises);
}

}  // namespace

template <class T>
void sort_serially(const Data<T>& data, Progress& progress) {
  const double expected = data.x.size() * std::log2(data.x.size() + 1.0);
  std::uint64_t comparisons = 0;
  const auto reporting = [&](T a, T b) {
    if (++comparisons % checked_piece == 0) progress.report(comparisons, expected);
    return precedes(a, b);
  };
  if (data.wants_indices) {
    std::iota(data.indices.begin(), data.indices.end(), std::uint64_t{0});
    std::stable_sort(
        data.indices.begin(), data.indices.end(),
        [&](std::uint64_t a, std::uint64_t b) { return reporting(data.x[a], data.x[b]); });
  } else {
    std::ranges::copy(data.x, data.sorted.begin());
    std::stable_sort(data.sorted.begin(), data.sorted.end(), reporting);
  }
}

template <class T>
Verdict check_order(const Data<T>& data) {
  const bool right = data.wants_indices ? indices_are_right(data) : keys_are_right(data);
  return {.error = right ? 0.0 : 1.0};
}

template void sort_serially(const Data<float>&, Progress&);
template void sort_serially(const Data<double>&, Progress&);
template void sort_serially(const Data<std::uint64_t>&, Progress&);
template Verdict check_order(const Data<std::uint64_t>&);
template Verdict check_order(const Data<float>&);
template Verdict check_order(const Data<double>&);

}  // namespace crosslane::workloads::sort
