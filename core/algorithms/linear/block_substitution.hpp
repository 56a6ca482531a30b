#pragma once

// The kernel of a triangular solve.

#include <crosslane/group.hpp>
#include <crosslane/math.hpp>
#include <crosslane/tunables.hpp>

#include <limits>
#include <vector>

namespace crosslane::linear {

/// The order of the blocks on the diagonal, each of which one group solves.
inline constexpr int triangle_block = 256;

/// Substitution in one such block, with an item for each row. Rows and columns are known by their
/// *turn*, the order in which the unknowns are found.
///
/// A barrier for each unknown would be slow. So all items solve a small corner of the diagonal for
/// themselves, and then take its unknowns out of their own rows.
template <class T>
class BlockSubstitution {
 public:
  BlockSubstitution(const In<T, 2>& a, bool backward, bool has_diagonal)
      : a_(a),
        backward_(backward),
        has_diagonal_(has_diagonal),
        corner_(positive_tunable("corner", traits().vector_bytes > 0 ? 4 : 8, 16)),
        stretch_(corner_ *
                 positive_tunable("corners", traits().vector_bytes > 0 ? 1 : 16 / sizeof(T), 8)),
        group_(triangle_block),
        order_(cast<int>(min(a.height(), triangle_block))),
        turns_((order_ + (stretch_ - 1)) / stretch_ * stretch_),
        turn_(group_.item()),
        row_(index_of(turn_)),
        corners_(triangle_block * corner_),
        published_(triangle_block),
        scales_(triangle_block) {
    constraint(triangle_block % stretch_ == 0,
               "the tunables corner and corners must be powers of two");
  }

  void solve(const InOut<T>& x) const {
    Var<T> rest;
    Var<T> inverse = 1;
    Var<T> scale = 1;
    if_(exists(row_), [&] {
      rest = x[row_];
      if (!has_diagonal_) return;
      const Value<T> diagonal = a_(row_, row_);
      scale = scale_for(diagonal);
      inverse = 1 / (diagonal * scale);
    });
    if (has_diagonal_) scales_[turn_] = scale;
    std::vector<Var<T>> coming(stretch_);
    fetch(coming, 0);
    share_corner(inverse);
    for (const Value<int> first : range(0, turns_, stretch_)) {
      const std::vector<Value<T>> entries(coming.begin(), coming.end());
      fetch(coming, first + stretch_);
      for (int k = 0; k < stretch_; k += corner_) eliminate(rest, first + k, &entries[k]);
    }
    if_(exists(row_), [&] { x[row_] = rest * scale * inverse; });
  }

 private:
  /// A power of two with which an entry of the diagonal has a normal reciprocal.
  static Value<T> scale_for(const Value<T>& diagonal) {
    using Limits = std::numeric_limits<T>;
    const Value<T> down = select(abs(diagonal) > 1 / Limits::min(), Value<T>(0.25), 1);
    return select(abs(diagonal) < Limits::min(), 1 / Limits::epsilon(), down);
  }

  /// Going backward, the turns that fill up the last stretch come first.
  [[nodiscard]] Value<int> index_of(const Value<int>& turn) const {
    return backward_ ? turns_ - 1 - turn : turn;
  }

  [[nodiscard]] Value<bool> exists(const Value<int>& index) const {
    const Value<bool> from_start = index >= 0;
    return from_start & (index < order_);
  }

  /// This row's entries of a stretch of turns. They are asked for a stretch early.
  void fetch(std::vector<Var<T>>& entries, const Value<int>& first) const {
    const Value<bool> wanted = turn_ > first;
    if_(wanted & exists(row_), [&] {
      const auto row = a_.row(row_);
      const Value<int> left = backward_ ? turns_ - stretch_ - first : first;
      const auto entry = [&](int k) -> Var<T>& {
        return entries[backward_ ? stretch_ - 1 - k : k];
      };
      if_(left + stretch_ <= order_, [&] {
        for (int k = 0; k < stretch_; ++k) entry(k) = row[left + k];
      }).else_([&] {
        for (int k = 0; k < stretch_; ++k) entry(k) = row.load_or(left + k, 0);
      });
    });
  }

  /// This row's part of its corner, with the diagonal inverted: a division would hold up all.
  void share_corner(const Value<T>& inverse) const {
    const Value<int> own = turn_ % corner_;
    for (int k = 0; k < corner_; ++k) {
      const Value<int> column = index_of(turn_ - own + k);
      Var<T> entry = select(own == k, inverse, 0);
      Value<bool> stored = k < own;
      stored = stored & exists(row_);
      if_(stored & exists(column), [&] { entry = a_(column, row_); });
      corners_[turn_ * corner_ + k] = entry;
    }
  }

  void eliminate(Var<T>& rest, const Value<int>& first, const Value<T>* entries) const {
    const Value<int> ahead = turn_ - first;
    if_(cast<unsigned>(ahead) < corner_, [&] { published_[turn_] = rest; });
    group_.barrier();
    if_(ahead > 0, [&] {
      std::vector<Value<T>> unknowns;
      for (int i = 0; i < corner_; ++i) {
        const Value<int> row = (first + i) * corner_;
        Value<T> sum = published_[first + i];
        for (int k = 0; k < i; ++k) sum = sum - corners_[row + k] * unknowns[k];
        if (has_diagonal_) sum = sum * scales_[first + i];
        unknowns.push_back(sum * corners_[row + i]);
        const Value<T> term = entries[i] * unknowns[i];
        const Value<T> before = rest;
        const Value<T> after = before - term;
        rest = select(ahead > i, after, before);
      }
    });
  }

  In<T, 2> a_;
  bool backward_, has_diagonal_;
  int corner_, stretch_;
  Group group_;
  Value<int> order_, turns_, turn_, row_;
  Shared<T> corners_, published_, scales_;
};

}  // namespace crosslane::linear
