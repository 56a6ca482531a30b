#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "workloads/framework/spreading.hpp"
#include "workloads/primes/data.hpp"

namespace crosslane::workloads::primes {

/// Takes primes, in rising order.
using Sink = std::function<void(std::uint64_t)>;

/// A search on whatever devices. What its `Data` points to must outlive it.
class Finder : public Run {
 public:
  Finder(const Device& target, const Data& problem) : Run(target), data(problem) {}

  void step() final { search(nullptr, {}); }
  void solve(Progress& progress) final;
  Result result(io::Warnings& warnings) final;

  /// Counts the primes, and gives them to `sink` if there is one. Without a `progress` it does not
  /// wait for the device, and there is no sink.
  virtual void search(Progress* progress, const Sink& sink) = 0;

  /// Waits for the count of the last search.
  [[nodiscard]] std::uint64_t read_count();

  /// What `solve` does in place of a plain search, if set.
  std::function<void(Progress&)> list;

 protected:
  const Data data;
};

/// One method on one device.
class Search : public Finder {
 public:
  Search(const Device& target, const Data& problem);

  void search(Progress* progress, const Sink& sink) final;

  /// Starts a count. Only one that `is_first` has the primes that the method does not search for.
  virtual void begin(bool is_first, const Sink& sink) = 0;
  /// Adds a part of the interval, as `search` does all.
  virtual void add(Interval part, Progress* progress, const Sink& sink) = 0;
  /// How many numbers keep the device busy; where they are listed, without filling the host.
  [[nodiscard]] virtual std::uint64_t part_length(bool lists) const = 0;

 protected:
  /// Sets the first word to `first`, and the others to zero.
  void reset(const View<std::uint32_t>& words, std::uint32_t first = 0) const;

  /// Waits for the device, then reports the numbers before `part` and a share of those in it.
  void report(Progress* progress, Interval part, double share = 1) const;

  /// The halves of the count.
  const Buffer<std::uint32_t> tally;

 private:
  Kernel<void(Out<std::uint32_t>, Value<std::uint32_t>)> reset_;
};

/// Where the sieve changes its ways. The result does not depend on them.
struct SieveLimits {
  /// Each segment looks at every prime up to this; larger ones cross off a whole window at once.
  std::uint32_t segment_primes = 1 << 20;
  /// A multiple of `block_words`.
  std::int64_t window_words = 1 << 23;
};

[[nodiscard]] std::unique_ptr<Search> start_sieve(const Device& device, const Data& data,
                                                  SieveLimits limits = {});

/// One launch tries `divisors_per_launch` divisors of each number.
[[nodiscard]] std::unique_ptr<Search> start_trial(const Device& device, const Data& data,
                                                  std::uint64_t divisors_per_launch = 1 << 14);

/// By the method of `data`.
[[nodiscard]] std::unique_ptr<Search> start_search(const Device& device, const Data& data);

/// The same on a team. Only the first rank's sink gets primes, but all ranks need one.
[[nodiscard]] std::pair<std::unique_ptr<Finder>, Spread> spread_search(const Team& team,
                                                                       const Data& data);

}  // namespace crosslane::workloads::primes
