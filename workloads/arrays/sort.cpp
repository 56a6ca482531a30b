#include <crosslane/algorithms/sort.hpp>

#include <atomic>
#include <cstring>
#include <numeric>

#include "workloads/arrays/data.hpp"
#include "workloads/arrays/elements.hpp"
#include "workloads/catalogue.hpp"

namespace crosslane::workloads {
namespace sort {

void count_up_item(Out<std::uint64_t> indices) { indices[item()] = cast<std::uint64_t>(item()); }

template <class T>
Step sorting(const Data<T>& data, BitRange bits) {
  if (!data.wants_indices) {
    return [=](const Buffers& on) {
      return [bits, sorter = Sort<T>(on.device()), queue = on.device().queue(), x = on[data.x],
              sorted = on[data.sorted]]() mutable { sorter.enqueue(queue, sorted, x, bits); };
    };
  }
  return [=](const Buffers& on) {
    const Device& device = on.device();
    const Kernel count_up{"count_up", count_up_item};
    const Buffer<T> x = on[data.x], sorted = device.buffer<T>(x.size());
    return [=, sorter = Sort<T, std::uint64_t>(device), indices = on[data.indices]]() mutable {
      device.launch(count_up, indices.size(), indices);
      sorter.enqueue(device.queue(), sorted, indices, x, indices, bits);
    };
  };
}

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
void set_up(Setup& setup, io::Array& file, const Elements& given) {
  warn_of_pooling(file, setup.warnings());
  const Elements elements = given.ordered();
  Data<T> data{.wants_indices = setup.has("indices")};
  const Array x =
      elements.take<T>(setup, "X", file, sizeof(T) + (data.wants_indices ? 8 : sizeof(T)));
  data.x = x;
  if (data.wants_indices) {
    data.indices = setup.output<std::uint64_t>("indices", x.size());
  } else {
    const Array sorted = setup.output<T>("sorted", x.size());
    data.sorted = sorted;
    setup.write([=](const std::string& path, Warnings&) {
      elements.write(path, sorted, {data.sorted.size()});
    });
  }
  setup.cost({.amount = x.size() / 1e9, .unit = "G keys/s"});
  setup.field("elements", x.size());

  setup.plain_data(data);
  setup.step(sorting(data, {0, Real<T> ? 8 * int{sizeof(T)} : elements.bits}));
  setup.reference([=](Progress& progress) { sort_serially(data, progress); });
  // A serial sort would take too long for a check.
  setup.check([=] {
    const bool is_right = data.wants_indices ? indices_are_right(data) : keys_are_right(data);
    return Verdict{.error = is_right ? 0.0 : 1.0};
  });
}

}  // namespace sort

Workload sort_workload() {
  return {.name = "sort",
          .setup = by_elements("X", sort::set_up<float>, sort::set_up<double>, sort::set_up<Word>),
          .summary = "A stable sort into ascending order",
          .files = {"X"},
          .options = {{"indices", "", "",
                       "Gives where each sorted element came from, counting from 0"}},
          .check_output = io::check_array_output,
          .by_default = false};
}

}  // namespace crosslane::workloads
