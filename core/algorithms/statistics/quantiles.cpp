#include "core/algorithms/ordered_bits.hpp"
#include "core/algorithms/signature.hpp"
#include "core/algorithms/statistics/radix_select.hpp"

#include <crosslane/algorithms/quantiles.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace crosslane::detail {
namespace {

std::int64_t count_fractions(const std::vector<std::int64_t>& numerators,
                             std::int64_t denominator) {
  if (denominator < 1 || denominator > std::int64_t{1} << 32) {
    throw UsageError(
        fmt::format("quantiles: the denominator must be from 1 to 2^32, not {}", denominator));
  }
  for (const std::int64_t numerator : numerators) {
    if (numerator >= 0 && numerator <= denominator) continue;
    throw UsageError(fmt::format("quantiles: {}/{} is not from 0 to 1", numerator, denominator));
  }
  if (numerators.size() > 65535) throw UsageError("quantiles: more than 65535 fractions");
  return std::ssize(numerators);
}

template <class T>
SelectionKey key_of(const Value<T>& element) {
  using Key = std::conditional_t<(sizeof(T) > 4), std::uint64_t, std::uint32_t>;
  return {
      [=](const Value<int>& shift) { return cast<int>(cast<Key>(ordered_bits(element)) >> shift); },
      // NOLINTNEXTLINE(misc-redundant-expression): false for NaN, and valid for integers too
      [=] { return element == element; }};
}

RecordType type_of_numbers(Type type) {
  return {static_cast<std::size_t>(builder::size_of(type)), {{type, 0}}};
}

void digits_kernel(std::string_view fixed, Type type) {
  ParameterList parameters(fixed);
  const auto counts = parameters.next<InOut<Halves>>();
  const auto rows = parameters.next<InOut<std::uint8_t>>();
  const auto next_table = parameters.next<Out<std::uint16_t>>();
  const RecordArray x = parameters.next_array(Access::read, type_of_numbers(type));
  const auto table = parameters.next<In<std::uint16_t>>();
  const auto no_row = parameters.next<Value<int>>();
  const auto shift = parameters.next<Value<int>>();
  const auto knows_rows = parameters.next<Value<bool>>();
  SelectionKeys keys{x.size()};
  with_number_type(type, [&]<class T>(T) {
    keys.run = elements_per_access<T>();
    keys.load = [&](const Index& i) { return key_of(Value<T>(x.load(i).front())); };
  });
  count_next_digits(counts, rows, next_table, keys, table, no_row, shift, knows_rows,
                    parameters.next<Fixed<SelectionPass>>());
}

void narrowing_kernel(std::string_view fixed, Type type) {
  ParameterList parameters(fixed);
  const auto next_wanted = parameters.next<Out<Wanted>>();
  const auto next_table = parameters.next<Out<std::uint16_t>>();
  const auto next_counts = parameters.next<Out<std::uint64_t>>();
  const RecordArray result = parameters.next_array(Access::write, type_of_numbers(type));
  const auto wanted = parameters.next<In<Wanted>>();
  const auto table = parameters.next<In<std::uint16_t>>();
  const auto counts = parameters.next<In<std::uint64_t>>();
  const auto numerators = parameters.next<In<std::int64_t>>();
  const auto places = parameters.next<In<std::int64_t>>();
  const auto denominator = parameters.next<Index>();
  const auto give = [&](const Index& own, const Value<std::uint64_t>& bits) {
    Record element;
    with_number_type(type, [&]<class T>(T) {
      element = {from_ordered_bits<T>(cast<OrderedBits<T>>(bits)).held()};
    });
    result.store(places[own], element);
  };
  narrow_down(next_wanted, next_table, next_counts, give, wanted, table, counts, numerators,
              denominator, parameters.next<Fixed<SelectionPass>>());
}

class RadixSelection final : public AnyQuantiles {
 public:
  RadixSelection(Device device, Type type, const std::vector<std::int64_t>& numerators,
                 std::int64_t denominator)
      : count_("quantiles", [type](std::string_view fixed) { digits_kernel(fixed, type); }),
        narrow_("quantiles_narrow",
                [type](std::string_view fixed) { narrowing_kernel(fixed, type); }),
        device_(std::move(device)),
        size_(count_fractions(numerators, denominator)),
        denominator_(denominator),
        digits_(choose_digits(device_.traits(), 8 * builder::size_of(type), size_)) {
    std::vector<std::int64_t> places(numerators.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::sort(places, {}, [&](std::int64_t place) { return numerators[place]; });
    std::vector<std::int64_t> ascending = numerators;
    std::ranges::sort(ascending);
    places_ = device_.buffer(places);
    numerators_ = device_.buffer(ascending);
    for (Stage& stage : stages_) {
      stage = {device_.buffer<Wanted>(size_), device_.buffer<std::uint16_t>(digits_.table_size),
               device_.buffer<std::uint64_t>(std::max(bins_of(0), bins_of(1)))};
    }
  }

  void enqueue(const Queue& queue, const RawView& result, const RawView& x) override {
    if (result.size() != size_) {
      throw UsageError(fmt::format("quantiles: the result has {} elements, for {} fractions",
                                   result.size(), size_));
    }
    if (x.size() == 0) throw UsageError("quantiles: the array is empty");
    if (size_ == 0) return;
    const std::int64_t row_bytes = digits_.passes > 2 ? x.size() * bytes_of_a_row(size_) : 0;
    if (rows_.size() < row_bytes) rows_ = device_.buffer<std::uint8_t>(row_bytes);
    queue.launch(clear_, bins_of(0), counts_of(0));
    for (int pass = 0; pass < digits_.passes; ++pass) {
      const Stage& now = stages_[pass % 2];
      const Stage& next = stages_[1 - pass % 2];
      const SelectionPass plan{.bits = pass == 0 ? digits_.first_bits : digits_.later_bits,
                               .row_bytes = pass == 0 ? 0 : bytes_of_a_row(size_),
                               .table_size = pass == 0 ? 0 : digits_.table_size,
                               .capacity = counter_capacity(device_.traits(), bins_of(pass))};
      const int shift = (digits_.passes - 1 - pass) * digits_.later_bits;
      ArgumentList()
          .add(counts_of(pass).raw())
          .add(rows_.raw())
          .add(next.table.raw())
          .add(x)
          .add(now.table.raw())
          .add<Value<int>>(size_)
          .add<Value<int>>(shift)
          .add<Value<bool>>(pass > 1)
          .add<Fixed<SelectionPass>>(plan)
          .launch(queue, count_, ResidentGroup::extent(device_.traits(), x.size()));
      ArgumentList()
          .add(next.wanted.raw())
          .add(next.table.raw())
          .add(counts_of(pass + 1).raw())
          .add(result)
          .add(now.wanted.raw())
          .add(now.table.raw())
          .add(counts_of(pass).raw())
          .add(numerators_.raw())
          .add(places_.raw())
          .add<Index>(denominator_)
          .add<Fixed<SelectionPass>>(plan)
          .launch(queue, narrow_, Groups{size_});
    }
  }

 private:
  /// What a pass starts from; see radix_select.hpp.
  struct Stage {
    Buffer<Wanted> wanted;
    Buffer<std::uint16_t> table;
    Buffer<std::uint64_t> counts;
  };

  [[nodiscard]] std::int64_t bins_of(int pass) const {
    if (pass >= digits_.passes) return 0;
    return pass == 0 ? std::int64_t{1} << digits_.first_bits : size_ << digits_.later_bits;
  }

  [[nodiscard]] View<std::uint64_t> counts_of(int pass) const {
    return stages_[pass % 2].counts.slice(0, bins_of(pass));
  }

  Kernel<void(Out<std::uint64_t>)> clear_{"quantiles_clear", clear_counts};
  builder::Kernel count_, narrow_;
  Device device_;
  std::int64_t size_, denominator_;
  Digits digits_;
  Buffer<std::int64_t> numerators_, places_;
  std::array<Stage, 2> stages_;
  Buffer<std::uint8_t> rows_;
};

}  // namespace

std::unique_ptr<AnyQuantiles> AnyQuantiles::make(const Device& device, Type type,
                                                 const std::vector<std::int64_t>& numerators,
                                                 std::int64_t denominator) {
  return std::make_unique<RadixSelection>(device, type, numerators, denominator);
}

}  // namespace crosslane::detail
