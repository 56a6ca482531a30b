#pragma once

#include <crosslane/crosslane.hpp>

#include <functional>

#include "tests/conformance/rewrites/dice.hpp"

namespace rewrite_tests {

namespace xl = crosslane;

using Word = xl::Value<std::uint32_t>;

/// What an item stands for.
enum class Launch : std::uint8_t { cell, flat_cell, row, cell_of_plane };

/// A kernel's arguments, whatever the type of their elements.
template <class I>
struct Arguments {
  using Position = xl::Value<I>;

  /// The same `width` by `height` numbers, through a view with a pitch and a flat one.
  std::function<Word(const Position&, const Position&)> cell;
  std::function<Word(const Position&)> flat;
  /// `out` has four elements for each cell.
  std::function<void(const Position&, const Word&)> store;
  /// Ascending positions in `flat`: one for each row, and its end.
  xl::In<int> starts;
  /// A multiple of 8 in each.
  xl::InOut<std::uint32_t> bins;
  xl::InOut<float> totals;
  Position width, height, radius;
};

/// Traces a kernel as its dice fall. `I` is the type in which it computes positions.
template <class I>
class Author {
 public:
  using Position = xl::Value<I>;

  Author(const Arguments<I>& given, std::uint64_t seed) : given_(given), dice_(seed) {}

  /// Where a launch has planes, each has so many of the rows.
  static constexpr int plane_rows = 4;

  /// If `is_padded`, the launch has more items than cells.
  void trace(Launch launch, bool is_padded) {
    const Position first = xl::cast<I>(xl::item(0));
    const Position second = xl::cast<I>(
        launch == Launch::cell_of_plane ? xl::item(2) * plane_rows + xl::item(1) : xl::item(1));
    const Position& w = given_.width;
    const Position& h = given_.height;
    if (launch == Launch::row) return guarded(is_padded, first < h, [&] { walk_row(first); });
    if (launch == Launch::flat_cell)
      return guarded(is_padded, first < w * h, [&] { visit(first % w, first / w); });
    guarded(is_padded, (first < w) & (second < h), [&] { visit(first, second); });
  }

 private:
  using Body = std::function<void(const Position&)>;

  static Position number(int value) { return Position(static_cast<I>(value)); }

  void guarded(bool is_needed, const xl::Value<bool>& is_inside,
               const std::function<void()>& body) {
    if (!is_needed) return body();
    if (dice_.one_in(2)) {
      xl::if_(is_inside, body);
      return;
    }
    xl::if_(!is_inside, [] { xl::return_(); });
    body();
  }

  Word read(const Position& x, const Position& y) {
    return is_flat_ ? given_.flat(y * given_.width + x) : given_.cell(x, y);
  }

  /// Only a plain sum lets the order change unseen.
  void mix(const Word& value) { sum_ = (is_plain_sum_ ? Word(sum_) : sum_ * 31U) + value; }

  /// From `begin` up to `end`, in one of the ways in which people write that.
  void repeat(const Position& begin, const Position& end, const Body& body) {
    const int way = dice_.below(7);
    if (way < 3) {
      for (const Position k : xl::range(begin, end)) body(k);
      return;
    }
    xl::Var<I> k = way == 3 ? end - 1 : begin;
    const int step = way == 3 ? -1 : dice_.pick({1, 1, 1, 2});
    const auto goes_on = [&] { return way == 3 ? k >= begin : way == 4 ? k <= end - 1 : k < end; };
    xl::while_(goes_on, [&] {
      body(k);
      k += step;
    });
    if (dice_.one_in(3)) mix(xl::cast<std::uint32_t>(k));
  }

  /// A position that is at most `size` outside, brought within.
  Position brought_in(const Position& at, const Position& size, int way) {
    switch (way) {
      case 0: return xl::clamp(at, number(0), size - 1);
      case 1: return (at + size) % size;
      case 2: return xl::select(at < 0, at + size, xl::select(at >= size, at - size, at));
      case 3: return xl::select(at < 0, -at - 1, xl::select(at < size, at, size - 1));
      default: break;
    }
    xl::Var<I> within = at;
    xl::if_(within < 0, [&] { within = 0; }).else_([&] {
      xl::if_(within > size - 1, [&] { within = size - 1; });
    });
    return within;
  }

  void read_near(const Position& x, const Position& y, int way) {
    const Position& w = given_.width;
    const Position& h = given_.height;
    if (way < 5) {
      const Position column = brought_in(x, w, way);
      return mix(read(column, brought_in(y, h, way)));
    }
    const auto is_inside = way == 5 ? (x >= 0) & (x < w) & (y >= 0) & (y < h)
                                    : x > -1 && [&] { return !((x >= w) | (y < 0) | (y >= h)); };
    xl::if_(is_inside, [&] { mix(read(x, y)); });
  }

  void stencil(const Position& x, const Position& y) {
    const Position& w = given_.width;
    const Position& h = given_.height;
    const int way = dice_.below(10);
    const auto around = [&](int border_way) {
      for (const auto& [dx, dy] : {std::pair(-1, 0), {1, 0}, {0, -1}, {0, 1}}) {
        if (border_way < 0) mix(read(x + dx, y + dy));
        if (border_way >= 0) read_near(x + dx, y + dy, border_way);
      }
    };
    if (way < 7) return around(way);
    if (way == 7) {
      xl::if_((x == 0) | (x == w - 1) | (y == 0) | (y == h - 1), [&] { mix(Word(7U)); }).else_([&] {
        around(-1);
      });
      return;
    }
    // Unsigned, the first test wraps around.
    const auto is_within =
        way == 8 ? (x > 0) & (x < w - 1)
                 : xl::cast<std::uint32_t>(x - 1) < xl::cast<std::uint32_t>(xl::max(w - 2, 0));
    xl::if_(is_within & (y >= 1) & (y + 1 < h), [&] { around(-1); });
  }

  void window(const Position& x, const Position& y) {
    const Position r = dice_.one_in(3) ? number(1) : given_.radius;
    const int way = dice_.below(9);
    if (way < 7) {
      return repeat(-r, r + 1, [&](const Position& dy) {
        repeat(-r, r + 1, [&](const Position& dx) { read_near(x + dx, y + dy, way); });
      });
    }
    repeat(xl::max(y - r, 0), xl::min(y + r + 1, given_.height), [&](const Position& row) {
      repeat(xl::max(x - r, 0), xl::min(x + r, given_.width - 1) + 1,
             [&](const Position& column) { mix(read(column, row)); });
    });
  }

  /// What else may happen in a turn.
  void use(const Word& value, bool may_jump) {
    const int way = dice_.below(8);
    if (way == 0 && may_jump) xl::if_(value == 5U, [] { xl::break_(); });
    if (way == 1 && may_jump) xl::if_(value < 50U, [] { xl::continue_(); });
    if (way != 2) return mix(value);
    xl::if_((value & 1U) == 0U, [&] { mix(value); });
  }

  void product(const Position& x, const Position& y) {
    const Position turns = xl::min(xl::min(given_.width, given_.height), dice_.pick({7, 16, 21}));
    if (dice_.one_in(2)) {
      return repeat(number(0), turns, [&](const Position& k) {
        const Word left = read(k, y);
        use(left * read(x, k), false);
      });
    }
    xl::Var<I> down = x;
    for (const Position k : xl::range(turns)) {
      const Word right = given_.flat(down);
      down += given_.width;
      use(right + read(k, y), true);
    }
  }

  /// Every item goes through the same elements.
  void all_pairs(const Position& x, const Position& y) {
    const Position turns = xl::min(given_.width * given_.height / 2, dice_.pick({5, 64, 70, 131}));
    const Position first = dice_.one_in(3) ? xl::min(y, turns) : number(dice_.below(2));
    const bool has_pairs = dice_.one_in(2);
    repeat(first, turns, [&](const Position& k) {
      const Word other = has_pairs ? given_.flat(2 * k) ^ given_.flat(2 * k + 1) : given_.flat(k);
      use(other + xl::cast<std::uint32_t>(x), false);
    });
  }

  void gather_block(const Position& x, const Position& y) {
    const Position blocks = given_.width * given_.height / 4;
    const int count = dice_.between(2, 4);
    xl::if_(blocks > 0, [&] {
      const Position first = xl::cast<I>(read(x, y)) % blocks * 4;
      for (int k = 0; k < count; ++k) mix(given_.flat(first + k));
    });
  }

  void tally() {
    const Word key =
        dice_.one_in(3) ? Word(1U) : sum_ % xl::cast<std::uint32_t>(given_.bins.size());
    const Word value = sum_ >> 3U;
    switch (dice_.below(6)) {
      case 0: xl::Atomic(given_.bins[key]).min(value); break;
      case 1: xl::Atomic(given_.bins[key]).max(value); break;
      case 2: xl::Atomic(given_.bins[key]).bit_xor(value); break;
      case 3: xl::Atomic(given_.bins[key]).add(value); break;
      default: xl::Atomic(given_.totals[key]).add(xl::cast<float>(value & 15U));
    }
  }

  void visit(const Position& x, const Position& y) {
    const int parts = dice_.pick({0, 1, 1, 1, 1, 2, 2});
    if (parts == 0) all_pairs(x, y);
    for (int part = 0; part < parts; ++part) {
      switch (dice_.below(9)) {
        case 0:
        case 1:
        case 2: stencil(x, y); break;
        case 3:
        case 4: window(x, y); break;
        case 5: product(x, y); break;
        case 6: gather_block(x, y); break;
        case 7: all_pairs(x, y); break;
        default: mix(read(x, y));
      }
    }
    if (dice_.one_in(6)) tally();
    const Position place = dice_.one_in(5) ? x * given_.height + y : y * given_.width + x;
    const int fields = dice_.pick({1, 1, 1, 3, 4});
    for (int k = 0; k < fields; ++k) given_.store(place * fields + k, sum_ >> k);
  }

  void walk_row(const Position& y) {
    const bool is_ragged = dice_.one_in(3);
    const int stored = dice_.below(3);
    const auto visit_one = [&](const Position& place, const Word& value) {
      use(value, false);
      if (stored > 0) given_.store(place, stored == 1 ? Word(sum_) : value);
    };
    const Position first = y * given_.width;
    if (is_ragged) {
      const Position begin = xl::cast<I>(given_.starts[y]);
      repeat(begin, xl::cast<I>(given_.starts[y + 1]),
             [&](const Position& k) { visit_one(k, given_.flat(k)); });
    } else if (dice_.one_in(3)) {
      repeat(first, first + given_.width, [&](const Position& k) { visit_one(k, given_.flat(k)); });
    } else {
      repeat(number(0), given_.width, [&](const Position& k) { visit_one(first + k, read(k, y)); });
    }
    if (dice_.one_in(6)) tally();
    given_.store(given_.width * given_.height + y, sum_);
  }

  const Arguments<I>& given_;
  Dice dice_;
  bool is_flat_ = dice_.one_in(2);
  bool is_plain_sum_ = dice_.one_in(4);
  xl::Var<std::uint32_t> sum_;
};

}  // namespace rewrite_tests
