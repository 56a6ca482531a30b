#pragma once

// The kernels of `Quantiles`.
//
// The wanted elements are found digit by digit, from the top of their ordered bits. Wanted elements
// with the same digits so far share a *row* of counts, which has the number of the first of them.
// A pass counts the next digit of every element in its row, and the counts tell which digit each
// wanted element has. A *table* then leads from a row and a digit to the row of the next pass, or
// to a row beyond the last, in which nothing is counted. Each element remembers its row.

#include "core/algorithms/statistics/counters.hpp"

#include <crosslane/algorithms/resident_group.hpp>

namespace crosslane::detail {

/// What is known of a wanted element.
struct Wanted {
  std::uint64_t digits;
  /// Among the elements with those digits, from 0.
  std::uint64_t rank;
  /// Its row and digit in the last pass: a place in the table.
  std::int64_t bin;
};

}  // namespace crosslane::detail

CROSSLANE_STRUCT(crosslane::detail::Wanted, digits, rank, bin);

namespace crosslane::detail {

struct Digits {
  int passes, first_bits, later_bits, table_size;
};

/// The fewest passes whose counters fit in shared memory, or else in 2^21 counts of device memory.
inline Digits choose_digits(const Traits& device, int key_bits, std::int64_t wanted) {
  const int shared_bits = std::countr_zero(static_cast<unsigned>(most_shared_counters(device)));
  const int left = key_bits - shared_bits;
  if (left <= 0) return {1, key_bits, 0, 1 << key_bits};
  const int row_bits = std::bit_width(static_cast<std::uint64_t>(wanted));
  const int most_bits = shared_bits - row_bits >= 3 ? shared_bits - row_bits : 21 - row_bits;
  const int later_passes = (left + most_bits - 1) / most_bits;
  const int later_bits = (left + later_passes - 1) / later_passes;
  const int first_bits = key_bits - later_passes * later_bits;
  return {1 + later_passes, first_bits, later_bits,
          1 << std::max(first_bits, row_bits + later_bits)};
}

inline int bytes_of_a_row(std::int64_t wanted) { return wanted < 256 ? 1 : 2; }

struct SelectionPass {
  int bits;
  /// These two are 0 in the first pass, where all elements are in one row.
  int row_bytes, table_size;
  int capacity;
};

/// Element `i` of an array of numbers that take one or two `bytes` each, the low one first.
inline void store_bytes(const InOut<std::uint8_t>& to, const Index& i, int bytes,
                        const Value<int>& number) {
  for (int k = 0; k < bytes; ++k) to[i * bytes + k] = cast<std::uint8_t>(number >> (8 * k));
}

inline Value<int> load_bytes(const InOut<std::uint8_t>& from, const Index& i, int bytes) {
  const Value<int> low = from[i * bytes];
  return bytes == 1 ? low : low | (cast<int>(from[i * bytes + 1]) << 8);
}

/// The table, in shared memory where that is faster and has room.
class RowTable {
 public:
  RowTable(const Group& group, const In<std::uint16_t>& table, const SelectionPass& pass)
      : table_(table),
        is_shared_(traits().real_shared_memory && pass.row_bytes == 1 &&
                   pass.table_size <= most_shared_counters(traits())),
        shared_(is_shared_ ? pass.table_size : 1) {
    if (!is_shared_) return;
    constexpr int run = 8;
    for (const auto first : range(group.item() * run, pass.table_size, group.size() * run)) {
      for (int k = 0; k < run; ++k) shared_[first + k] = cast<std::uint8_t>(table[first + k]);
    }
    group.barrier();
  }

  Value<int> operator[](const Value<int>& bin) const {
    return is_shared_ ? cast<int>(shared_[bin]) : cast<int>(table_[bin]);
  }

 private:
  In<std::uint16_t> table_;
  bool is_shared_;
  Shared<std::uint8_t> shared_;
};

/// An element of any type that has been loaded.
struct SelectionKey {
  /// Its ordered bits without the lowest `shift`.
  std::function<Value<int>(const Value<int>& shift)> leading;
  std::function<Value<bool>()> is_number;
};

struct SelectionKeys {
  Index count;
  int run = 1;
  std::function<SelectionKey(const Index&)> load;
};

/// Counts the digits that lie `shift` bits from the bottom, and empties the next pass's table.
inline void count_next_digits(const InOut<Halves>& counts, const InOut<std::uint8_t>& rows,
                              const Out<std::uint16_t>& next_table, const SelectionKeys& keys,
                              const In<std::uint16_t>& table, const Value<int>& no_row,
                              const Value<int>& shift, const Value<bool>& knows_rows,
                              const Fixed<SelectionPass>& pass) {
  const ResidentGroup group;
  for (const auto k : range(cast<int>(item()), cast<int>(next_table.size()),
                            cast<int>(group.count()) * group.size())) {
    next_table[k] = cast<std::uint16_t>(no_row);
  }
  const RowTable next_row(group, table, *pass);
  const Counters counters(group, counts, pass->capacity, keys.count);
  const int digit_mask = (1 << pass->bits) - 1;

  group.for_each_batch(keys.count, keys.run, [&](const ResidentGroup::Batch& batch) {
    std::vector<SelectionKey> elements;
    elements.reserve(batch.size());
    for (const Index& i : batch) elements.push_back(keys.load(i));
    const auto leading = [&](std::size_t k) { return elements[k].leading(shift); };
    if (pass->row_bytes == 0) {
      // NaNs are not counted here. Later it does no harm, since they come after every rank.
      for (std::size_t k = 0; k < batch.size(); ++k) {
        counters.add(select(elements[k].is_number(), cast<std::uint32_t>(leading(k)), no_bin));
      }
      return;
    }

    std::vector<Var<int>> row(batch.size());
    if_(knows_rows, [&] {
      for (std::size_t k = 0; k < batch.size(); ++k)
        row[k] = load_bytes(rows, batch[k], pass->row_bytes);
    });
    // The first pass's digit is all that lies above the second's.
    const Value<int> earlier_mask = select(knows_rows, Value<int>(digit_mask), -1);
    for (std::size_t k = 0; k < batch.size(); ++k) {
      row[k] = next_row[(row[k] << pass->bits) | ((leading(k) >> pass->bits) & earlier_mask)];
    }
    if_(shift > 0, [&] {
      for (std::size_t k = 0; k < batch.size(); ++k)
        store_bytes(rows, batch[k], pass->row_bytes, row[k]);
    });
    for (std::size_t k = 0; k < batch.size(); ++k) {
      counters.add(cast<std::uint32_t>((row[k] << pass->bits) | (leading(k) & digit_mask)));
    }
  });
  counters.flush();
}

/// ceil(numerator * total / denominator) - 1, but at least 0, without overflow.
inline Value<std::uint64_t> rank_at(const Index& numerator, const Index& denominator,
                                    const Value<std::uint64_t>& total) {
  const auto above = cast<std::uint64_t>(numerator);
  const auto below = cast<std::uint64_t>(denominator);
  const Value<std::uint64_t> of_wholes = total / below * above;
  const Value<std::uint64_t> rest = total % below * above;
  return max(of_wholes + (rest + (below - 1)) / below, 1) - 1;
}

/// One group for each wanted element finds its next digit, and clears a part of the next pass's
/// counts. Where there are none, the digits are complete, and it calls `give`.
inline void narrow_down(
    const Out<Wanted>& next_wanted, const Out<std::uint16_t>& next_table,
    const Out<std::uint64_t>& next_counts,
    const std::function<void(const Index& which, const Value<std::uint64_t>& bits)>& give,
    const In<Wanted>& wanted, const In<std::uint16_t>& table, const In<std::uint64_t>& counts,
    const In<std::int64_t>& numerators, const Index& denominator,
    const Fixed<SelectionPass>& pass) {
  using Count = Value<std::uint64_t>;
  const int digits = 1 << pass->bits;
  const int threads = std::bit_floor(static_cast<unsigned>(std::min(256, traits().max_group_size)));
  const Group group(traits().vector_bytes > 0 ? 1 : std::min(digits, threads));
  const Index own = group.index();
  const bool is_first_pass = pass->row_bytes == 0;
  const Index row = is_first_pass ? Index(0) : Index(table[wanted[own].bin]);
  const int stretch = digits / group.size();
  const Index first = row * digits + group.item() * stretch;

  Var<std::uint64_t> sum = 0;
  for (const auto k : range(stretch).unroll(16)) sum += counts[first + k];
  const Count through = group.inclusive_scan(Count(sum), std::plus<>{});
  const Count total = is_first_pass ? group.reduce(Count(sum), std::plus<>{}) : Count(0);
  const auto rank_of = [&](const Index& k) {
    return is_first_pass ? rank_at(numerators[k], denominator, total) : Count(wanted[k].rank);
  };
  const Count rank = rank_of(own);

  // With nothing counted the last digit is taken each time, which spells NaN.
  const Value<bool> reaches = (rank < through) | (group.item() == group.size() - 1);
  if_((through - sum <= rank) & reaches, [&] {
    Var<std::uint64_t> passed = through - sum;
    Var<std::uint64_t> before = passed;
    Var<std::int64_t> bin = first;
    for (const auto k : range(stretch - 1).unroll(16)) {
      passed += counts[first + k];
      before = select(passed <= rank, passed, before);
      bin += cast<std::int64_t>(passed <= rank);
    }
    const Count known = is_first_pass ? Count(0) : wanted[own].digits << pass->bits;
    const Count longer = known | cast<std::uint64_t>(bin & (digits - 1));
    next_wanted[own].digits = longer;
    next_wanted[own].rank = rank - before;
    next_wanted[own].bin = bin;
    if_(
        own == row || [&] { return rank_of(own - 1) < before; },
        [&] { next_table[bin] = cast<std::uint16_t>(own); });
    if_(next_counts.size() == 0, [&] { give(own, longer); });
  });

  for (const Index k : range(item(), next_counts.size(), extent())) next_counts[k] = 0;
}

}  // namespace crosslane::detail
