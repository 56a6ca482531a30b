// Structs, vectors, private arrays and tables.

#include "tests/conformance/common.hpp"

namespace conformance {

/// Fields of every alignment, with padding between them and at the end.
struct Record {
  std::uint8_t tag;
  xl::Vec<float, 3> position;
  std::int16_t level;
  std::int64_t id;
  bool alive;

  friend bool operator==(const Record&, const Record&) = default;
};

}  // namespace conformance

CROSSLANE_STRUCT(conformance::Record, tag, position, level, id, alive);

/// The library has a type of this name and with these fields.
struct Extent {
  float x, y, z;
};
CROSSLANE_STRUCT(Extent, x, y, z);
static_assert(std::is_same_v<decltype(crosslane::Value<Extent>::z), crosslane::Value<float>>);

namespace conformance {
namespace {

Record sample_record(std::int64_t i) {
  const auto x = static_cast<float>(i);
  return {static_cast<std::uint8_t>(200 + i),
          {x, -x, x / 2},
          static_cast<std::int16_t>(-i),
          i << 35,
          i % 3 == 0};
}

TEST_CASE("structs: whole and by field, as arguments, variables and in every memory") {
  constexpr int size = 24;
  constexpr int count = 2 * size;
  const std::vector<Record> constants{sample_record(70), sample_record(71), sample_record(72)};
  const xl::Kernel kernel("records", [&](xl::Out<Record, 2> out, xl::InOut<Record> changed,
                                         xl::In<Record> in, xl::Value<Record> given) {
    const xl::Group group(size);
    const auto i = xl::item();
    out(i, 0) = xl::select(in[i].alive, in[i], given);

    xl::Var<Record> variable = in[i];
    xl::if_(i % 2 == 0, [&] { variable = sample_record(9); }).else_([&] { variable.level = 5; });
    out(i, 1) = variable;

    const xl::Shared<Record> shared(size);
    shared[group.item()] = in[i];
    group.barrier();
    out(i, 2) = shared[size - 1 - group.item()];

    const xl::Private<Record> mine(2);
    mine[i % 2] = in[i];
    mine[1 - i % 2] = xl::Table<Record>(constants)[i % 3];
    out(i, 3) = mine[0];
    out(i, 4) = in.load_or(i + 40, xl::Value<Record>());

    changed[i].position += given.position;
    changed[i].alive = !changed[i].alive;
  });
  const Record given = sample_record(99);
  const auto expected = tabulate<Record>(5 * count, [&](std::int64_t at) {
    const std::int64_t i = at % count;
    Record record = sample_record(i);
    switch (at / count) {
      case 0: return record.alive ? record : given;
      case 1: record.level = 5; return i % 2 == 0 ? sample_record(9) : record;
      case 2: return sample_record(i / size * size + size - 1 - i % size);
      case 3: return i % 2 == 0 ? record : constants[i % 3];
      default: return i + 40 < count ? sample_record(i + 40) : Record{};
    }
  });
  const auto records = tabulate<Record>(count, sample_record);
  const auto expected_changed = tabulate<Record>(count, [](std::int64_t i) {
    Record record = sample_record(i);
    record.position = sample_record(i + 99).position;
    record.alive = !record.alive;
    return record;
  });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<Record>(5 * count);
    const auto changed = device.buffer(records);
    device.launch(kernel, count, out.as_2d(count, 5), changed, device.buffer(records), given);
    CHECK_SAME(out.read(), expected);
    CHECK_SAME(changed.read(), expected_changed);
  });
}

TEST_CASE("structs: vectors compute by component") {
  using Float4 = xl::Vec<float, 4>;
  using Byte3 = xl::Vec<std::uint8_t, 3>;
  using Short2 = xl::Vec<std::int16_t, 2>;
  const xl::Kernel kernel("vectors", [](xl::InOut<Float4> a, xl::InOut<Byte3> pixels,
                                        xl::Out<Short2> pairs, xl::Value<Float4> b) {
    const auto i = xl::item();
    const xl::Value<Float4> old = a[i];
    a[i] = -(2.0F * old + b) / 4 - Float4{1, 2, 3, 4};
    a[i].w = xl::dot(old, b);
    pixels[i] *= Byte3{1, 2, 100};
    pairs[i] = xl::Value<Short2>(xl::cast<std::int16_t>(i), -3) * 1000;
  });
  constexpr int count = 37;
  const auto floats = tabulate<Float4>(count, [](float x) { return Float4{x, 2 * x, -x, 1}; });
  const auto byte = [](std::int64_t number) { return static_cast<std::uint8_t>(number); };
  for_each_device([&](const xl::Device& device) {
    const auto a = device.buffer(floats);
    const auto pixels = device.buffer(
        tabulate<Byte3>(count, [&](auto i) { return Byte3{byte(i), byte(5 * i), byte(i)}; }));
    const auto pairs = device.buffer<Short2>(count);
    device.launch(kernel, count, a, pixels, pairs, Float4{4, 8, 12, 16});
    CHECK_SAME(a.read(), tabulate<Float4>(count, [](float x) {
                 return Float4{-x / 2 - 2, -x - 4, x / 2 - 6, 8 * x + 16};
               }));
    CHECK_SAME(pixels.read(), tabulate<Byte3>(count, [&](auto i) {
                 return Byte3{byte(i), byte(10 * i), byte(100 * i)};
               }));
    CHECK_SAME(pairs.read(), tabulate<Short2>(count, [](auto i) {
                 return Short2{static_cast<std::int16_t>(1000 * i), -3000};
               }));
  });
}

TEST_CASE("structs: private arrays and tables take traced indices") {
  const std::vector<std::int8_t> steps{3, -128, 127, 0, -1};
  const std::vector<float> weights{0.1F, -0.0F, 3e38F};
  const xl::Kernel kernel("arrays", [&](xl::Out<int> counts, xl::Out<float> picked) {
    const auto i = xl::item();
    const xl::Table<std::int8_t> table(steps);
    const xl::Private<int> bins(7);
    for (auto k : xl::range(bins.size())) bins[k] = 0;
    for (auto k : xl::range(i)) bins[k * k % 7] += table[k % table.size()];
    counts[i] = bins[i % 7];
    picked[i] = xl::Table<float>(weights).load_or(i % 4, 9);
  });
  constexpr int count = 45;
  const auto expected = tabulate<int>(count, [&](auto i) {
    std::array<int, 7> bins{};
    for (int k = 0; k < i; ++k) bins[k * k % 7] += steps[k % 5];
    return bins[i % 7];
  });
  for_each_device([&](const xl::Device& device) {
    const auto counts = device.buffer<int>(count);
    const auto picked = device.buffer<float>(count);
    device.launch(kernel, count, counts, picked);
    CHECK_SAME(counts.read(), expected);
    CHECK_SAME(picked.read(),
               tabulate<float>(count, [&](auto i) { return i % 4 < 3 ? weights[i % 4] : 9; }));
  });
}

template <class... T>
void check_scalar_arguments(const xl::Device& device, T... numbers) {
  const xl::Kernel kernel("scalars", [=](xl::Out<std::uint8_t> equal, xl::Value<T>... given) {
    int position = 0;
    ((equal[position++] = xl::cast<std::uint8_t>(given == numbers)), ...);
  });
  const auto equal = device.buffer<std::uint8_t>(sizeof...(T));
  device.launch(kernel, 1, equal, numbers...);
  CHECK_SAME(equal.read(), std::vector<std::uint8_t>(sizeof...(T), 1));
}

TEST_CASE("structs: scalar arguments of every type arrive whole") {
  for_each_device([](const xl::Device& device) {
    check_scalar_arguments(device, true, std::int8_t{-128}, UINT64_MAX - 1, std::uint8_t{255}, 0.1F,
                           std::int16_t{-32768}, INT64_MIN, false, std::uint16_t{65535}, INT32_MIN,
                           UINT32_MAX);
    if (has_double(device)) check_scalar_arguments(device, std::int8_t{-1}, 0.1, 0.1F);
  });
}

}  // namespace
}  // namespace conformance
