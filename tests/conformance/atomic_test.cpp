#include <algorithm>

#include "tests/conformance/common.hpp"

namespace conformance {
namespace {

constexpr int contenders = 1003;

template <class T>
std::vector<T> sorted(std::vector<T> values) {
  std::sort(values.begin(), values.end());
  return values;
}

/// The cells of `contend`, and the rows in which it keeps what the operations returned.
constexpr int added = 0, exchanged = 1, swapped = 2, stored = 3;
constexpr int least = 4, most = 5, anded = 6, ored = 7, xored = 8;

template <class T>
void contend(xl::InOut<T> cells, xl::Out<T, 2> returned, xl::In<T> operands) {
  const auto i = xl::item();
  const auto mine = xl::cast<T>(i + 1);
  returned(i, added) = xl::Atomic(cells[added]).add(1);
  returned(i, exchanged) = xl::Atomic(cells[exchanged]).exchange(mine);
  returned(i, swapped) =
      xl::Atomic(cells[swapped], xl::Order::acquire_release).compare_exchange(0, mine);
  xl::Atomic(cells[stored], xl::Order::release).store(operands[1]);
  returned(i, stored) = xl::Atomic(cells[stored], xl::Order::acquire).load();
  if constexpr (xl::Integer<T>) {
    xl::if_(i % 3 != 0, [&] {
      xl::Atomic(cells[least]).min(operands[i]);
      xl::Atomic(cells[most]).max(operands[i]);
      xl::Atomic(cells[anded]).bit_and(operands[i] | 0x0FF0);
      xl::Atomic(cells[ored]).bit_or(operands[i] & ~T{0x0FF0});
      xl::Atomic(cells[xored]).bit_xor(operands[i]);
    });
  }
}

template <class T>
void check_integer_cells(const std::vector<T>& got, std::vector<T> cells,
                         const std::vector<T>& operands) {
  for (int i = 0; i < contenders; ++i) {
    if (i % 3 == 0) continue;
    cells[least] = std::min(cells[least], operands[i]);
    cells[most] = std::max(cells[most], operands[i]);
    cells[anded] &= operands[i] | 0x0FF0;
    cells[ored] |= operands[i] & ~T{0x0FF0};
    cells[xored] ^= operands[i];
  }
  std::copy(got.begin(), got.begin() + least, cells.begin());
  CHECK_SAME(got, cells);
}

template <class T>
void check_contention(const xl::Device& device) {
  INFO("bytes: ", sizeof(T), ", signed: ", std::is_signed_v<T>, ", real: ", xl::Real<T>);
  const std::vector<T> initial{0, 0, 0, 0, 5, 5, static_cast<T>(-1), 0, 0};
  const auto operands =
      tabulate<T>(contenders, [](std::uint64_t i) { return i * 0x9E37'79B9'7F4A'7C15; });
  const auto cells = device.buffer(initial);
  const auto returned = device.buffer<T>(4 * contenders);
  device.launch(xl::Kernel{"contend", &contend<T>}, contenders, cells,
                returned.as_2d(contenders, 4), device.buffer(operands));
  const auto got = cells.read();
  const auto row = [&](int cell) { return returned.slice(cell * contenders, contenders).read(); };

  CHECK_EQ(got[added], contenders);
  CHECK_SAME(sorted(row(added)), counting<T>(contenders));

  auto handed_on = row(exchanged);
  handed_on.push_back(got[exchanged]);
  CHECK_SAME(sorted(handed_on), counting<T>(contenders + 1));

  // One item found the zero, and all the others found that item's number.
  CHECK_SAME(row(swapped), tabulate<T>(contenders, [&](auto i) {
               return static_cast<T>(i + 1) == got[swapped] ? T{0} : got[swapped];
             }));
  CHECK_NE(got[swapped], 0);
  CHECK_SAME(row(stored), std::vector<T>(contenders, operands[1]));
  if constexpr (xl::Integer<T>) check_integer_cells(got, initial, operands);
}

TEST_CASE("atomics: every operation on every type, with all items contending") {
  for_each_device([](const xl::Device& device) {
    check_contention<std::int32_t>(device);
    check_contention<std::uint32_t>(device);
    check_contention<float>(device);
    if (!has(device, device.traits().has_64_bit_atomics, "64-bit atomics")) return;
    check_contention<std::int64_t>(device);
    check_contention<std::uint64_t>(device);
    if (has_double(device)) check_contention<double>(device);
  });
}

TEST_CASE("atomics: histograms in shared memory") {
  const xl::Kernel kernel(
      "histogram", [](xl::InOut<int> counts, xl::InOut<float> sums, xl::In<int> in) {
        const xl::Group group(48);
        const xl::Shared<int> group_counts(7);
        const xl::Shared<float> group_sums(7);
        const auto me = group.item();
        group_counts.store_if(me, 0);
        group_sums.store_if(me, 0);
        group.barrier();
        xl::if_(in.contains(xl::item()), [&] {
          const auto bin = in[xl::item()];
          xl::Atomic(group_counts[bin], xl::Order::relaxed, xl::Scope::group).add(1);
          xl::Atomic(group_sums[bin]).add(0.25);
        });
        group.barrier();
        xl::if_(me < 7, [&] {
          xl::Atomic(counts[me]).add(group_counts[me]);
          xl::Atomic(sums[me]).add(group_sums[me]);
        });
      });
  const auto in = tabulate<int>(5001, [](auto i) { return i * i % 7; });
  const auto expected =
      tabulate<int>(7, [&](auto bin) { return std::count(in.begin(), in.end(), bin); });
  for_each_device([&](const xl::Device& device) {
    const auto counts = device.buffer(std::vector<int>(7));
    const auto sums = device.buffer(std::vector<float>(7));
    device.launch(kernel, in.size(), counts, sums, device.buffer(in));
    CHECK_SAME(counts.read(), expected);
    CHECK_SAME(sums.read(), tabulate<float>(7, [&](auto bin) { return expected[bin] / 4.0; }));
  });
}

TEST_CASE("atomics: a compare-and-swap loop loses no update, and the last item sees them all") {
  const xl::Kernel kernel(
      "publish", [](xl::InOut<std::uint32_t> cells, xl::InOut<std::uint32_t> parts) {
        const auto i = xl::item();
        const xl::Atomic product(cells[0]);
        xl::Var seen = product.load();
        xl::loop([&] {
          const auto found = product.compare_exchange(seen, seen * 3);
          xl::if_(found == seen, [] { xl::break_(); });
          seen = found;
        });

        parts[i] = xl::cast<std::uint32_t>(i);
        xl::fence();
        const auto arrived = xl::Atomic(cells[1], xl::Order::acquire_release).add(1);
        xl::if_(arrived == xl::extent() - 1, [&] {
          for (auto k : xl::range(parts.size())) cells[2] += xl::Atomic(parts[k]).load();
        });
      });
  std::uint32_t power = 1;
  for (int i = 0; i < contenders; ++i) power *= 3;
  for_each_device([&](const xl::Device& device) {
    const auto cells = device.buffer(std::vector<std::uint32_t>{1, 0, 0});
    device.launch(kernel, contenders, cells, device.buffer(std::vector<std::uint32_t>(contenders)));
    CHECK_SAME(cells.read(),
               std::vector<std::uint32_t>{power, contenders, contenders * (contenders - 1) / 2});
  });
}

}  // namespace
}  // namespace conformance
