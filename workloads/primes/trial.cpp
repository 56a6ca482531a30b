#include "workloads/primes/search.hpp"

namespace crosslane::workloads::primes {
namespace {

/// An item tries the divisors from `first_divisor` up to `end_divisor` on its number, but none
/// above half of it. `divided` carries the outcome from launch to launch; the last one counts.
template <class Number>
void try_divisors(InOut<Word> tally, InOut<Word> divided, Value<Number> first_number,
                  Value<Number> first_divisor, Value<Number> end_divisor, Value<bool> is_last,
                  Fixed<bool> stops_early) {
  const Value<Number> number = first_number + cast<Number>(item());
  Var<bool> found = number < 2;
  if_(first_divisor > 2, [&] { found = divided[item()] != 0; });
  for (const auto divisor : range(first_divisor, min(end_divisor, number / 2 + 1))) {
    if (*stops_early) if_(found, [] { break_(); });
    found = found | (number % divisor == 0);
  }
  divided[item()] = cast<Word>(found);
  if_(is_last & !found, [&] { add_to_tally(tally, 1); });
}

template <class Number>
class Trial final : public Search {
 public:
  Trial(const Device& target, const Data& problem, Wide divisors_per_launch)
      : Search(target, problem.interval),
        stops_early_(problem.method == Method::trial),
        divisors_per_launch_(divisors_per_launch),
        divided_(target.buffer<Word>(static_cast<std::int64_t>(
            std::min(problem.interval.length(), 2048.0 * target.traits().compute_units)))) {}

  void begin(bool /*is_first*/, const Sink& /*sink*/) override { reset(tally); }

  [[nodiscard]] Wide part_length(bool /*lists*/) const override { return divided_.size(); }

  void add(Interval numbers, Progress* progress, const Sink& sink) override {
    for_each_part(numbers, divided_.size(), [&](Interval part) {
      const View<Word> divided = divided_.slice(0, static_cast<std::int64_t>(part.length()));
      divide(part, divided, progress);
      if (!sink) return;
      Wide number = part.from;
      for (const Word has_divisor : divided.read()) {
        if (has_divisor == 0) sink(number);
        ++number;
      }
    });
  }

 private:
  void divide(Interval part, const View<Word>& divided, Progress* progress) const {
    const Wide end = std::max<Wide>(part.to / 2 + 1, 3);
    for (Wide first = 2, launches = 1; first < end; first += divisors_per_launch_, ++launches) {
      const Wide next = std::min(first + divisors_per_launch_, end);
      device.launch(divide_, divided.size(), tally, divided, static_cast<Number>(part.from),
                    static_cast<Number>(first), static_cast<Number>(next), next == end,
                    stops_early_);
      report(progress, part, static_cast<double>(next) / static_cast<double>(end));
      // Large numbers without a prime among them are settled long before their last divisor.
      const bool looks = stops_early_ && progress != nullptr && launches % 16 == 0;
      if (looks && std::ranges::count(divided.read(), 0U) == 0) return;
    }
  }

  Kernel<decltype(try_divisors<Number>)> divide_{"primes_trial", try_divisors<Number>};
  bool stops_early_;
  Wide divisors_per_launch_;
  Buffer<Word> divided_;
};

}  // namespace

std::unique_ptr<Search> start_trial(const Device& device, const Data& data,
                                    Wide divisors_per_launch) {
  if (data.interval.to <= UINT32_MAX) {
    return std::make_unique<Trial<Word>>(device, data, divisors_per_launch);
  }
  return std::make_unique<Trial<Wide>>(device, data, divisors_per_launch);
}

}  // namespace crosslane::workloads::primes
