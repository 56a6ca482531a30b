#pragma once

// What one group does in a scan.

#include "core/algorithms/sequences/look_back.hpp"
#include "core/algorithms/sequences/runs.hpp"
#include "core/algorithms/sequences/scan_shape.hpp"

#include <crosslane/math.hpp>

namespace crosslane::detail {

/// Where a scan's terms come from, and what becomes of the sums before and through each.
struct ScanAccess {
  std::function<Record(const Index&)> read;
  std::function<void(const Index&, const Record& before, const Record& through)> write;
};

class TileScan {
 public:
  TileScan(const ScanShape& shape, Monoid monoid, ScanAccess access, const Index& count)
      : shape_(shape),
        monoid_(std::move(monoid)),
        access_(std::move(access)),
        count_(count),
        group_(shape.group_size, Covers{shape.tile()}),
        runs_{group_, shape.run, shape.loads},
        run_totals_(group_, shape.group_size * shape.loads, monoid_) {}

  /// The first of several passes: the total of each tile.
  void store_total(const RecordArray& totals) const {
    const Record total = for_each_step([](const Index&, const Values&, const Record&) {});
    if_(group_.item(0) == 0, [&] { totals.store(group_.index(), total); });
  }

  /// The last of several passes. `carries` has what precedes each tile, or nothing for a lone one.
  void scan_from(const RecordArray& carries) const {
    const RecordVariable loaded(monoid_.identity());
    if_(group_.index() < carries.size(), [&] { loaded.write(carries.load(group_.index())); });
    const Record carry = loaded.read();
    for_each_step([&](const Index& first, const Values& sums, const Record& earlier_steps) {
      finish_step(first, sums, shape_.steps == 1 ? carry : monoid_.combine(carry, earlier_steps));
    });
  }

  /// The only pass. A lone tile needs no `cells`.
  void scan_looking_back(const InOut<std::uint64_t>& cells) const {
    const TileBoard board(group_, cells, word_count(monoid_.type));
    const Value<int> tile = board.take_tile();
    const Index first = Index(tile) * shape_.tile();
    const Values sums = begin_step(first);
    const RecordVariable carry(monoid_.identity());
    if_(group_.count() > 1,
        [&] { carry.write(LookBack(group_, board, tile, monoid_)(run_totals_.total())); });
    finish_step(first, sums, carry.read());
  }

 private:
  using Values = std::vector<Record>;
  using Step = std::function<void(const Index&, const Values&, const Record&)>;

  /// Calls `finish(first, sums, total of the earlier steps)` for each step; gives the tile's total.
  Record for_each_step(const Step& finish) const {
    const Index first = group_.index() * shape_.tile();
    if (shape_.steps == 1) {
      finish(first, begin_step(first), monoid_.identity());
      return run_totals_.total();
    }
    const RecordVariable total(monoid_.identity());
    for (const Index at : range(first, min(first + shape_.tile(), count_), shape_.step())) {
      const Values sums = begin_step(at);
      finish(at, sums, total.read());
      const Record of_step = run_totals_.total();
      total.write(monoid_.combine(total.read(), of_step));
      group_.barrier();
    }
    return total.read();
  }

  [[nodiscard]] Value<int> run_index(int load) const {
    return group_.item(0) + load * group_.size();
  }

  /// Scans the totals of the step's runs, and gives the inclusive sums within this item's runs.
  [[nodiscard]] Values begin_step(const Index& first) const {
    std::vector<RecordVariable> terms;
    terms.reserve(runs_.per_item());
    for (int k = 0; k < runs_.per_item(); ++k) terms.emplace_back(monoid_.identity());
    runs_.for_each_position(first, count_,
                            [&](int k, const Index& i) { terms[k].write(access_.read(i)); });
    Values sums;
    for (int k = 0; k < std::ssize(terms); ++k) {
      const Record term = terms[k].read();
      sums.push_back(k % shape_.run == 0 ? term : monoid_.combine(sums.back(), term));
      if ((k + 1) % shape_.run == 0) run_totals_.put(run_index(k / shape_.run), sums.back());
    }
    run_totals_.run();
    return sums;
  }

  void finish_step(const Index& first, const Values& sums, const Record& carry) const {
    Values before_run;
    for (int load = 0; load < shape_.loads; ++load) {
      before_run.push_back(monoid_.combine(carry, run_totals_.before(run_index(load))));
    }
    runs_.for_each_position(first, count_, [&](int k, const Index& i) {
      const Record& start = before_run[k / shape_.run];
      const Record before = k % shape_.run == 0 ? start : monoid_.combine(start, sums[k - 1]);
      access_.write(i, before, monoid_.combine(start, sums[k]));
    });
  }

  ScanShape shape_;
  Monoid monoid_;
  ScanAccess access_;
  Index count_;
  Group group_;
  Runs runs_;
  SharedScan run_totals_;
};

}  // namespace crosslane::detail
