#include "core/algorithms/signature.hpp"
#include "core/algorithms/statistics/counters.hpp"

#include <crosslane/algorithms/histogram.hpp>
#include <crosslane/algorithms/resident_group.hpp>

#include <fmt/core.h>

namespace crosslane::detail {
namespace {

void check_histogram_sizes(const std::string& name, std::int64_t count, std::int64_t bins) {
  if (count < 0) throw UsageError(name + ": the count is negative");
  if (bins >= 0 && bins <= std::int64_t{1} << 31) return;
  throw UsageError(
      fmt::format("{}: the number of bins must be from 0 to 2^31, not {}", name, bins));
}

void count_bins(std::string_view fixed, const AnyHistogram::BinOf& unbound_bin_of, int run) {
  ParameterList parameters(fixed);
  const auto counts = parameters.next<InOut<Halves>>();
  const int capacity = parameters.next<Fixed<int>>();
  const auto count = parameters.next<Index>();
  const auto bin_of = unbound_bin_of(parameters.rest());
  const ResidentGroup group;
  const Counters counters(group, counts, capacity, count);
  group.for_each_batch(count, run, [&](const ResidentGroup::Batch& batch) {
    // No load has to wait behind an atomic.
    std::vector<Bin> bins;
    bins.reserve(batch.size());
    for (const Index& i : batch) bins.push_back(bin_of(i));
    for (const Bin& bin : bins) counters.add(bin);
  });
  counters.flush();
}

}  // namespace

AnyHistogram::AnyHistogram(Device device, const std::string& name, BinOf bin_of,
                           int (*run_length)(), Location where)
    : device_(std::move(device)),
      clear_(name + "_clear", clear_counts),
      count_(
          name,
          [function = std::move(bin_of), run_length](std::string_view fixed) {
            count_bins(fixed, function, run_length());
          },
          {}, where) {}

void AnyHistogram::enqueue(const Queue& queue, std::int64_t count,
                           const View<std::uint64_t>& counts, const RawArguments& arguments) const {
  check_histogram_sizes(count_.name(), count, counts.size());
  queue.launch(clear_, counts.size(), counts);
  if (count == 0 || counts.empty()) return;
  ArgumentList()
      .add(counts.raw())
      .add<Fixed<int>>(counter_capacity(device_.traits(), counts.size()))
      .add<Index>(count)
      .add(arguments)
      .launch(queue, count_, ResidentGroup::extent(device_.traits(), count));
}

std::vector<std::uint64_t> AnyHistogram::run(std::int64_t count, std::int64_t bins,
                                             const RawArguments& arguments) const {
  check_histogram_sizes(count_.name(), count, bins);
  const Buffer<std::uint64_t> counts = device_.buffer<std::uint64_t>(bins);
  enqueue(device_.queue(), count, counts, arguments);
  return counts.read();
}

}  // namespace crosslane::detail
