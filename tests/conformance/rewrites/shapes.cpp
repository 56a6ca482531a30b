#include "tests/conformance/rewrites/shapes.hpp"

#include <algorithm>

#include "tests/conformance/rewrites/author.hpp"

namespace rewrite_tests {
namespace {

/// Those of the first few have no forced choices.
constexpr int names = 60;
constexpr int unforced_names = 20;

constexpr int plane_rows = Author<int>::plane_rows;

std::string name_for(int number) { return "shape" + std::to_string(number); }

struct Sizes {
  explicit Sizes(Dice& dice) : launch(static_cast<Launch>(dice.pick({0, 0, 0, 0, 1, 1, 2, 2, 3}))) {
    const int step = dice.pick({1, 8, 8});
    width = dice.one_in(5) ? dice.between(2, 20) : dice.between(128 / step, 288 / step) * step;
    height = dice.one_in(5) ? dice.between(2, 9) : dice.between(32 / step, 56 / step) * step;
    if (launch == Launch::row || dice.one_in(8)) std::swap(width, height);
    radius = std::min({dice.pick({-1, 0, 1, 2, 2, 2}), width, height});
    padding = dice.pick({0, 0, 3, 8});
    misalignment = dice.pick({0, 0, 0, 0, 1});
    pitch = width + dice.pick({0, 0, 0, 1, 16});
    if (launch == Launch::cell_of_plane) height += -height & (plane_rows - 1);
    bins = dice.pick({8, 8, 256, 40'000});
  }

  [[nodiscard]] xl::Extent extent() const {
    if (launch == Launch::cell) return {width + padding, height + padding};
    if (launch == Launch::cell_of_plane)
      return {width + padding, plane_rows, height / plane_rows + padding};
    return (launch == Launch::row ? height : width * height) + padding;
  }

  Launch launch;
  int width, height, radius, padding, misalignment, pitch, bins;
};

template <class T>
void append(std::vector<double>& numbers, const xl::View<T>& view) {
  for (const T number : view.read()) numbers.push_back(static_cast<double>(number));
}

template <class T, class I>
auto kernel_for(const std::string& name, const Sizes& sizes, std::uint64_t seed) {
  const auto body = [=](xl::Out<T> out, xl::In<T, 2> cells, xl::In<T> flat, xl::In<int> starts,
                        xl::InOut<std::uint32_t> bins, xl::InOut<float> totals, xl::Value<I> width,
                        xl::Value<I> height, xl::Value<I> radius) {
    using Position = xl::Value<I>;
    const Arguments<I> given{
        [&](const Position& x, const Position& y) { return xl::cast<std::uint32_t>(cells(x, y)); },
        [&](const Position& at) { return xl::cast<std::uint32_t>(flat[at]); },
        [&](const Position& at, const Word& value) { out[at] = xl::cast<T>(value % 65521U); },
        starts,
        bins,
        totals,
        seed % 3 == 0 ? xl::cast<I>(cells.width()) : width,
        height,
        radius};
    Author<I>(given, seed).trace(sizes.launch, sizes.padding > 0);
  };
  return xl::Kernel{name, body, {.trace_once = true}};
}

template <class T, class I>
Outcome run_as(Dice& dice, const xl::Device& device) {
  const Sizes sizes(dice);
  const int count = sizes.width * sizes.height;
  std::vector<T> flat(sizes.misalignment + count);
  std::vector<T> pitched(static_cast<std::size_t>(sizes.pitch) * sizes.height);
  for (int k = 0; k < count; ++k) {
    flat[sizes.misalignment + k] = static_cast<T>(dice.below(256));
    pitched[k / sizes.width * sizes.pitch + k % sizes.width] = flat[sizes.misalignment + k];
  }
  std::vector<int> starts(sizes.height + 1);
  for (int& start : starts) start = dice.below(count + 1);
  std::ranges::sort(starts);

  const auto out = device.buffer(std::vector<T>(std::size_t{4} * count));
  const auto bins = device.buffer(std::vector<std::uint32_t>(sizes.bins, 1000));
  const auto totals = device.buffer(std::vector<float>(sizes.bins, 1));
  const std::string name = name_for(dice.below(names));
  const auto kernel = kernel_for<T, I>(name, sizes, dice.below(1 << 30));
  device.launch(kernel, sizes.extent(), out,
                device.buffer(pitched).as_2d(sizes.width, sizes.height, sizes.pitch),
                device.buffer(flat).slice(sizes.misalignment, count), device.buffer(starts), bins,
                totals, sizes.width, sizes.height, sizes.radius);
  Outcome outcome{.rewrites = device.compiled_kernels().back().rewrites};
  append(outcome.numbers, out);
  append(outcome.numbers, bins);
  append(outcome.numbers, totals);
  return outcome;
}

}  // namespace

Outcome run_shape(std::uint64_t seed, const xl::Device& device) {
  Dice dice(seed);
  switch (dice.below(6)) {
    case 0: return run_as<std::uint8_t, int>(dice, device);
    case 1:
      // Both hold all the numbers here.
      return device.traits().has_double ? run_as<double, std::int64_t>(dice, device)
                                        : run_as<float, std::int64_t>(dice, device);
    case 2:
    case 3: return run_as<float, std::int64_t>(dice, device);
    default: return run_as<float, int>(dice, device);
  }
}

std::vector<xl::Tunable> forced_choices() {
  Dice dice(1);
  std::vector<xl::Tunable> choices;
  for (int number = unforced_names; number < names; ++number) {
    const auto force = [&](const char* choice, std::initializer_list<int> values) {
      choices.push_back({name_for(number) + '.' + choice, dice.pick(values)});
    };
    force("items_x", {0, 1, 2, 4, 4});
    force("items_y", {0, 1, 2, 4});
    force("items_z", {0, 1, 2, 2});
    force("loop_turns", {0, 0, 1, 4});
    force("staged_turns", {1, 64, 64, 256});
    force("group_columns", {0, 0, 8, 32});
    force("tile_columns", {0, 0, 8, 16});
    force("item_lanes", {0, 0, 0, 0, 1});
    force("split_borders", {0, 1, 1, 1});
    force("private_atomics", {0, 1, 1, 1});
    if (dice.one_in(4)) force("group_size", {32, 96, 100});
  }
  return choices;
}

}  // namespace rewrite_tests
