#pragma once

#include "core/algorithms/linear/gemm_slab.hpp"

#include <functional>

namespace crosslane::linear {

/// An item's sums. Items that run in step form a patch, and take turns along its rows and columns
/// in runs, so that what they read together lies together.
template <class T>
class GemmSums {
 public:
  GemmSums(const Group& group, const GemmTiling& tiling) : sums_(tiling.rows * tiling.columns) {
    const int across = std::gcd(tiling.across, tiling.lanes > 0 ? tiling.lanes : 8);
    const int down = std::gcd(tiling.down, tiling.lanes > 0 ? 1 : 4);
    const Value<int> row_of_items = group.item() / across;
    patch_x_ = row_of_items / tiling.down * (across * tiling.columns);
    patch_y_ = row_of_items % tiling.down / down * (down * tiling.rows);
    columns_ = places(patch_x_, group.item() % across, across, tiling.columns, tiling.run);
    rows_ = places(patch_y_, row_of_items % down, down, tiling.rows, tiling.run);
  }

  /// Whether the item's patch reaches into the first `width` by `height` elements of the tile.
  [[nodiscard]] Value<bool> matter(const Value<int>& width, const Value<int>& height) const {
    const Value<bool> in_row = patch_x_ < width;
    return in_row & (patch_y_ < height);
  }

  /// What one term takes of A, for each of the item's rows, and then of B, for each column.
  [[nodiscard]] std::vector<Value<T>> factors(const GemmSlab<T>& a, const GemmSlab<T>& b,
                                              const Value<int>& stage,
                                              const Value<int>& term) const {
    std::vector<Value<T>> result;
    result.reserve(rows_.size() + columns_.size());
    for (const Value<int>& row : rows_) result.push_back(a.at(stage, row, term));
    for (const Value<int>& column : columns_) result.push_back(b.at(stage, column, term));
    return result;
  }

  void add_term(const std::vector<Value<T>>& factors) {
    auto sum = sums_.begin();
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      for (std::size_t j = rows_.size(); j < factors.size(); ++j) *sum++ += factors[i] * factors[j];
    }
  }

  /// Into the tile of `c` at `x` and `y`, of which `width` by `height` elements exist.
  void store(const InOut<T, 2>& c, const Index& x, const Index& y, const Value<int>& width,
             const Value<int>& height, const Value<T>& alpha, const Value<T>& beta,
             bool guarded) const {
    const auto where = [&](const Value<int>& place, const Value<int>& end, const auto& body) {
      if (!guarded) return body();
      if_(place < end, body);
    };
    const auto for_each_column = [&](const std::function<void(std::size_t)>& body) {
      for (std::size_t j = 0; j < columns_.size(); ++j) where(columns_[j], width, [&] { body(j); });
    };
    auto sum = sums_.begin();
    for (const Value<int>& place : rows_) {
      where(place, height, [&] {
        const auto row = c.row(y + place);
        std::vector<Var<T>> results;
        results.reserve(columns_.size());
        while (results.size() < columns_.size()) results.emplace_back(alpha * *sum++);
        if_(beta != 0, [&] {
          for_each_column([&](std::size_t j) { results[j] += beta * row[x + columns_[j]]; });
        });
        for_each_column([&](std::size_t j) { row[x + columns_[j]] = results[j]; });
      });
    }
  }

 private:
  static std::vector<Value<int>> places(const Value<int>& patch, const Value<int>& item, int items,
                                        int count, int longest_run) {
    const int run = std::gcd(count, longest_run);
    const Value<int> first = patch + item * run;
    std::vector<Value<int>> result;
    result.reserve(count);
    for (int k = 0; k < count; ++k) result.push_back(first + (k / run * items * run + k % run));
    return result;
  }

  std::vector<Var<T>> sums_;
  Value<int> patch_x_, patch_y_;
  std::vector<Value<int>> columns_, rows_;
};

/// With two stages, each load is issued a step before it is needed: from the factors a slab early,
/// and from shared memory a term early. The first `plain_terms` need no guards.
template <class T>
void add_terms_overlapped(const Group& group, int depth, GemmSums<T>& sums, GemmSlab<T>& a,
                          GemmSlab<T>& b, const Index& plain_terms, const Index& terms) {
  const auto fetch = [&](const Index& first, bool guarded) {
    a.fetch(first, guarded);
    b.fetch(first, guarded);
  };
  const auto commit = [&](const Value<int>& stage) {
    a.commit(stage);
    b.commit(stage);
    group.barrier();
  };
  fetch(0, true);
  commit(0);
  const std::vector<Value<T>> first_factors = sums.factors(a, b, 0, 0);
  std::vector<Var<T>> coming(first_factors.begin(), first_factors.end());
  const auto add_and_load = [&](const Value<int>& stage, const Value<int>& term) {
    const std::vector<Value<T>> present(coming.begin(), coming.end());
    const std::vector<Value<T>> next = sums.factors(a, b, stage, term);
    for (std::size_t k = 0; k < next.size(); ++k) coming[k] = next[k];
    sums.add_term(present);
  };
  const auto add_slabs = [&](const Index& begin, const Index& end, bool guarded) {
    for (const Index slab : range(begin, end)) {
      const Value<int> stage = cast<int>(slab) & 1;
      fetch((slab + 1) * depth, guarded);
      // Unrolled in full, the loop would let the compiler put off the fetch.
      for (const Value<int> term : range(1, depth).unroll(5)) add_and_load(stage, term);
      commit(stage ^ 1);
      add_and_load(stage ^ 1, 0);
    }
  };
  const Index plain_slabs = max(plain_terms / depth - 1, 0);
  add_slabs(0, plain_slabs, false);
  add_slabs(plain_slabs, (terms + (depth - 1)) / depth, true);
}

/// Every element is one running sum over its terms in order, whatever the tiling.
template <class T>
void multiply_tiles(InOut<T, 2> c, In<T, 2> a, In<T, 2> b, Value<T> alpha, Value<T> beta,
                    Fixed<bool> transpose_a, Fixed<bool> transpose_b, Fixed<bool> is_small) {
  const GemmTiling tiling = gemm_tiling(sizeof(T), is_small);
  const Group group(tiling.across * tiling.down, Covers{tiling.width(), tiling.height()});
  const Index x = group.index(0) * tiling.width();
  const Index y = group.index(1) * tiling.height();
  const Value<int> width = cast<int>(min(c.width() - x, tiling.width()));
  const Value<int> height = cast<int>(min(c.height() - y, tiling.height()));
  const Index terms = *transpose_a ? a.height() : a.width();

  // The lanes of a vector share each element of A, so there its order does not matter.
  GemmSlab<T> left(group, tiling, a, y, tiling.height(), !*transpose_a,
                   *transpose_a || tiling.lanes == 0);
  GemmSlab<T> right(group, tiling, b, x, tiling.width(), *transpose_b, true);
  GemmSums<T> sums(group, tiling);
  const Value<bool> wide_enough = width == tiling.width();
  const Value<bool> whole = wide_enough & (height == tiling.height());
  if (tiling.stages > 1) {
    add_terms_overlapped(group, tiling.depth, sums, left, right, select(whole, terms, 0), terms);
  } else {
    for (const Index first : range(0, terms, tiling.depth)) {
      left.copy(first);
      right.copy(first);
      group.barrier();
      if_(sums.matter(width, height), [&] {
        for (const Value<int> term : range(cast<int>(min(terms - first, tiling.depth))).unroll(4)) {
          sums.add_term(sums.factors(left, right, 0, term));
        }
      });
      group.barrier();
    }
  }
  whole_or_guarded(whole,
                   [&](bool guarded) { sums.store(c, x, y, width, height, alpha, beta, guarded); });
}

}  // namespace crosslane::linear
