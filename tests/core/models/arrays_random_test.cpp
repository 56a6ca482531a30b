// Seeded expressions, held against the same operations on the host.

#include <doctest/doctest.h>
#include <crosslane/models/arrays.hpp>

#include <random>

#include "tests/support/devices.hpp"

namespace crosslane::testing::random_arrays {

using Triple = std::array<int, 3>;

/// An expression beside the elements that it must have.
struct Twin {
  Expression<unsigned> lazy;
  Triple shape;
  std::vector<unsigned> right;

  /// Axes of length 1 repeat.
  [[nodiscard]] unsigned at(Triple p) const {
    for (int d = 0; d < 3; ++d) p[d] = shape[d] == 1 ? 0 : p[d];
    return right.at((p[2] * shape[1] + p[1]) * shape[0] + p[0]);
  }
};

Twin twin_of(Expression<unsigned> lazy, Triple shape, const std::function<unsigned(Triple)>& at) {
  Twin twin{std::move(lazy), shape};
  for (int i = 0; i < shape[0] * shape[1] * shape[2]; ++i) {
    twin.right.push_back(at({i % shape[0], i / shape[0] % shape[1], i / shape[0] / shape[1]}));
  }
  return twin;
}

/// Walks back and forth, or round, until the position is inside. Negative where it gives zero.
int inside(int position, int length, Border border) {
  while (position < 0 || position >= length) {
    if (border == Border::zero) return -1;
    if (border == Border::clamp || length == 1) return position < 0 ? 0 : length - 1;
    if (border == Border::wrap) position += position < 0 ? length : -length;
    if (border == Border::mirror) position = position < 0 ? -position : 2 * length - 2 - position;
  }
  return position;
}

class Generator {
 public:
  Generator(Device device, int seed) : device_(std::move(device)), random_(seed) {}

  Twin whole() {
    Triple shape{1 + below(70), 1 + below(4), 1 + below(2)};
    if (below(2) == 0) shape[0] = 4 * (1 + below(20));
    return make(shape, 4);
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  static Extent extent(Triple t) { return {t[0], t[1], t[2]}; }
  static Offset offset(Triple t) { return {t[0], t[1], t[2]}; }

  Twin make(Triple shape, int depth) {
    switch (depth == 0 ? 0 : below(9)) {
      case 0: return leaf(shape);
      case 1:
      case 2: return combined(shape, depth - 1);
      case 3: return part(shape, depth - 1);
      case 4: return turned(shape, depth - 1);
      case 5: return reduced(shape, depth - 1);
      default: return shifted(make(shape, depth - 1));
    }
  }

  Twin leaf(Triple shape) {
    if (const int axis = below(12); axis < 3) {
      return twin_of(coordinates<unsigned>(device_, extent(shape), static_cast<Axis>(axis)), shape,
                     [&](Triple p) { return p[axis]; });
    }
    Twin twin = twin_of({}, shape, [&](Triple) { return random_(); });
    twin.lazy = Array(device_, extent(shape), twin.right);
    return twin;
  }

  Twin combined(Triple shape, int depth) {
    const Twin a = make(shape, depth);
    Triple smaller = shape;
    for (int& length : smaller) length = below(3) == 0 ? 1 : length;
    const Twin b = below(3) == 0 ? shifted(a) : make(smaller, depth);
    return twin_of(where(a.lazy < b.lazy, b.lazy * 3, a.lazy - b.lazy), shape,
                   [&](Triple p) { return a.at(p) < b.at(p) ? b.at(p) * 3 : a.at(p) - b.at(p); });
  }

  Twin shifted(const Twin& a) {
    Triple by{};
    for (int& distance : by)
      distance = below(2) * (below(5) == 0 ? below(201) - 100 : below(7) - 3);
    const auto border = static_cast<Border>(below(4));
    return twin_of(shift(a.lazy, offset(by), border), a.shape, [&](Triple p) {
      for (int d = 0; d < 3; ++d) p[d] = inside(p[d] + by[d], a.shape[d], border);
      return std::min({p[0], p[1], p[2]}) < 0 ? 0 : a.at(p);
    });
  }

  Twin part(Triple shape, int depth) {
    const Triple origin{below(6), below(2), below(2)};
    Triple larger = shape;
    for (int d = 0; d < 3; ++d) larger[d] += origin[d] + below(2);
    const Twin a = make(larger, depth);
    return twin_of(block(a.lazy, offset(origin), extent(shape)), shape, [&](Triple p) {
      return a.at({p[0] + origin[0], p[1] + origin[1], p[2] + origin[2]});
    });
  }

  Twin turned(Triple shape, int depth) {
    const int first = below(3);
    const int second = below(3);
    const auto turn = [&](Triple t) {
      std::swap(t[first], t[second]);
      return t;
    };
    const Twin a = make(turn(shape), depth);
    return twin_of(transpose(a.lazy, static_cast<Axis>(first), static_cast<Axis>(second)), shape,
                   [&](Triple p) { return a.at(turn(p)); });
  }

  Twin reduced(Triple shape, int depth) {
    const Twin a = make(shape, depth);
    const int axis = below(4);
    if (axis == 3) {
      unsigned total = 0;
      for (const unsigned term : a.right) total += term;
      return twin_of(a.lazy ^ sum(a.lazy), shape, [&](Triple p) { return a.at(p) ^ total; });
    }
    return twin_of(a.lazy ^ sum(a.lazy, static_cast<Axis>(axis)), shape, [&](Triple p) {
      const unsigned own = a.at(p);
      unsigned total = 0;
      for (p[axis] = 0; p[axis] < shape[axis]; ++p[axis]) total += a.at(p);
      return own ^ total;
    });
  }

  Device device_;
  std::mt19937 random_;
};

TEST_CASE("random expressions of shifts, blocks, broadcasts and sums give the host's elements") {
  int first_seed = 0;
  const char* const asked = std::getenv("CROSSLANE_TEST_KERNELS");
  for_each_device([&](const Device& device) {
    const int count = asked ? std::stoi(asked) : (device.info().simulated ? 25 : 1);
    for (int seed = first_seed; seed < first_seed + count; ++seed) {
      INFO("seed ", seed);
      const Twin twin = Generator(device, seed).whole();
      CHECK(twin.lazy.shape().y == twin.shape[1]);
      CHECK(twin.lazy.read() == twin.right);
    }
    first_seed += count;
  });
}

}  // namespace crosslane::testing::random_arrays
