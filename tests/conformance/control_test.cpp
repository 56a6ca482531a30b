// Branches, loops and variables. Each case is one row of a kernel's output, beside plain C++.

#include <algorithm>

#include "tests/conformance/common.hpp"

namespace conformance {
namespace {

using Int = xl::Value<int>;

struct ControlCase {
  const char* name;
  /// `data[k]` is 3k for k below `data_size`, and must not be read beyond.
  Int (*on_device)(const Int& i, const xl::In<int>& data);
  int (*on_host)(int i);
};

constexpr int data_size = 20;

void check_control_cases(const std::vector<ControlCase>& cases) {
  constexpr int count = 67;
  const xl::Kernel kernel("control", [&](xl::Out<int, 2> out, xl::In<int> data) {
    const auto i = xl::item();
    for (std::size_t c = 0; c < cases.size(); ++c)
      out(i, c) = cases[c].on_device(xl::cast<int>(i), data);
  });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<int>(count * std::ssize(cases));
    const auto data = device.buffer(tabulate<int>(data_size, [](auto k) { return 3 * k; }));
    device.launch(kernel, count, out.as_2d(count, std::ssize(cases)), data);
    for (std::size_t c = 0; c < cases.size(); ++c) {
      INFO(std::string(cases[c].name));
      CHECK_SAME(out.slice(c * count, count).read(), tabulate<int>(count, cases[c].on_host));
    }
  });
}

TEST_CASE("control: a branch runs only in the items that take it") {
  check_control_cases({
      {"nested if and else",
       [](const Int& i, const xl::In<int>&) -> Int {
         xl::Var result = -1;
         xl::if_(i % 2 == 0, [&] {
           xl::if_(i % 3 == 0, [&] { result = 6; }).else_([&] { result = 2; });
         }).else_([&] { xl::if_(i > 40, [&] { result = i; }); });
         return result;
       },
       [](int i) { return i % 2 == 0 ? (i % 3 == 0 ? 6 : 2) : (i > 40 ? i : -1); }},
      {"a load that would fault, in a branch that nobody takes",
       [](const Int& i, const xl::In<int>& data) -> Int {
         xl::Var result = 5;
         xl::if_(i < 0, [&] { result = data[data.size() * 50'000'000'000]; });
         xl::if_(i < data_size, [&] { result += data[i]; });
         return result;
       },
       [](int i) { return i < data_size ? 5 + 3 * i : 5; }},
      {"short circuits",
       [](const Int& i, const xl::In<int>& data) -> Int {
         const auto both = i < data_size && [&] { return data[i] > 9; };
         const auto either = i >= data_size || [&] { return data[i] == 6; };
         return xl::cast<int>(both) + 2 * xl::cast<int>(either);
       },
       [](int i) { return (i < data_size && i > 3 ? 1 : 0) + (i >= data_size || i == 2 ? 2 : 0); }},
      {"a branch that changes its own condition",
       [](const Int& i, const xl::In<int>&) -> Int {
         xl::Var<bool> odd = i % 2 == 1;
         xl::Var result = 0;
         xl::if_(odd, [&] { odd = false; }).else_([&] { result = 7; });
         return result + xl::cast<int>(odd);
       },
       [](int i) { return i % 2 == 1 ? 0 : 7; }},
      {"a constant assigned in a varying branch",
       [](const Int& i, const xl::In<int>& data) -> Int {
         xl::Var index = 1;
         xl::if_(i % 5 == 2, [&] { index = 4; });
         return data[index];
       },
       [](int i) { return i % 5 == 2 ? 12 : 3; }},
      {"load_or on both sides, and far away",
       [](const Int& i, const xl::In<int>& data) -> Int {
         return data.load_or(i - 5, -1) + data.load_or(xl::Index(i) + 0x1'0000'0000, 1000);
       },
       [](int i) { return (i >= 5 && i < data_size + 5 ? 3 * (i - 5) : -1) + 1000; }},
  });
}

TEST_CASE("control: counted loops") {
  check_control_cases({
      {"varying bounds, some empty",
       [](const Int& i, const xl::In<int>&) -> Int {
         xl::Var sum = 0;
         for (auto k : xl::range(10, i)) sum += k;
         return sum;
       },
       [](int i) { return i > 10 ? (i - 10) * (i + 9) / 2 : 0; }},
      {"downwards",
       [](const Int& i, const xl::In<int>&) -> Int {
         xl::Var last = 99;
         for (auto k : xl::range(i, -1, -3)) last = k;
         return last;
       },
       [](int i) { return i % 3; }},
      {"a traced step",
       [](const Int& i, const xl::In<int>&) -> Int {
         xl::Var turns = 0;
         for ([[maybe_unused]] auto k : xl::range(0, 50, i + 1)) turns += 1;
         return turns;
       },
       [](int i) { return (50 + i) / (i + 1); }},
      {"unrolled by a factor that does not divide the count",
       [](const Int& i, const xl::In<int>& data) -> Int {
         xl::Var sum = i;
         for (auto k : xl::range(data.size()).unroll(3)) sum += data[k];
         return sum;
       },
       [](int i) { return i + 570; }},
      {"the end is read once",
       [](const Int& i, const xl::In<int>&) -> Int {
         xl::Var end = i % 4;
         for ([[maybe_unused]] auto k : xl::range(end)) end += 1;
         return end;
       },
       [](int i) { return 2 * (i % 4); }},
      {"the counter at which each item left a uniform loop",
       [](const Int& i, const xl::In<int>& data) -> Int {
         xl::Var found = -1;
         for (auto k : xl::range(data_size)) {
           found = k;
           xl::if_(data[k] >= i, [] { xl::break_(); });
         }
         return found;
       },
       [](int i) { return std::min((i + 2) / 3, data_size - 1); }},
      {"break and continue concern the innermost loop",
       [](const Int& i, const xl::In<int>&) -> Int {
         xl::Var count = 0;
         for (auto outer : xl::range(4)) {
           xl::if_(outer == i % 5, [] { xl::continue_(); });
           for (auto inner : xl::range(9)) {
             xl::if_(inner == i % 7, [] { xl::break_(); }).else_([&] { count += 1; });
           }
           count += 100;
         }
         return count;
       },
       [](int i) { return (i % 5 == 4 ? 4 : 3) * (i % 7 + 100); }},
  });
}

TEST_CASE("control: while loops and the meaning of names") {
  check_control_cases({
      {"while",
       [](const Int& i, const xl::In<int>&) -> Int {
         xl::Var rest = i;
         xl::Var steps = 0;
         xl::while_([&] { return rest > 0; },
                    [&] {
                      rest >>= 1;
                      steps += 1;
                    });
         return steps;
       },
       [](int i) { return static_cast<int>(std::bit_width(static_cast<unsigned>(i))); }},
      {"loop with continue",
       [](const Int& i, const xl::In<int>&) -> Int {
         xl::Var next = i;
         xl::loop([&] {
           next += 1;
           xl::if_(next % 7 != 0, [] { xl::continue_(); });
           xl::break_();
         });
         return next;
       },
       [](int i) { return (i / 7 + 1) * 7; }},
      {"a variable of a loop's body starts anew each turn",
       [](const Int& i, const xl::In<int>&) -> Int {
         xl::Var total = 0;
         for (auto k : xl::range(3)) {
           xl::Var<int> fresh;
           xl::if_(k == i % 3, [&] { fresh = 10; });
           total += fresh;
         }
         return total;
       },
       [](int) { return 10; }},
      {"copies do not follow their source",
       [](const Int& i, const xl::In<int>&) -> Int {
         xl::Var a = i;
         xl::Var b = a;
         const Int before = a;
         a = 1000;
         b *= 2;
         return a + b + before;
       },
       [](int i) { return 1000 + 3 * i; }},
      {"variables swap in a loop",
       [](const Int& i, const xl::In<int>&) -> Int {
         xl::Var a = 1;
         xl::Var b = 2;
         for ([[maybe_unused]] auto k : xl::range(i)) {
           const Int kept = a;
           a = b;
           b = kept;
         }
         return 10 * a + b;
       },
       [](int i) { return i % 2 == 0 ? 12 : 21; }},
      {"a host loop rebinds a value, and a vector of variables grows",
       [](const Int& i, const xl::In<int>&) -> Int {
         std::vector<xl::Var<int>> terms;
         // NOLINTNEXTLINE(performance-inefficient-vector-operation): the growth is under test.
         for (int k = 0; k < 5; ++k) terms.emplace_back(i * k);
         xl::if_(i > 9, [&] { terms[0] = 1; });
         Int sum;
         for (const auto& term : terms) sum += term;
         return sum;
       },
       [](int i) { return 10 * i + (i > 9 ? 1 : 0); }},
      {"compound assignments",
       [](const Int& i, const xl::In<int>&) -> Int {
         xl::Var x = i;
         x -= 9, x *= 37, x /= 2, x %= 500, x <<= 3, x |= 5, x ^= 64, x &= ~16, x >>= 1;
         return x;
       },
       [](int i) { return ((((((i - 9) * 37 / 2 % 500) << 3) | 5) ^ 64) & ~16) >> 1; }},
  });
}

TEST_CASE("control: a host loop of thousands of turns, with values that outlive it") {
  constexpr unsigned turns = 1100;
  const auto work = [](auto& sum, auto first, auto stop_if, auto add_if) {
    auto value = first;
    for (unsigned k = 1; k <= turns; ++k) {
      value = (value ^ k) * 3 + (value >> 7U);
      if (k == turns - 30) stop_if(first == 5U);
      if (k % 100 == 0) add_if((value & 1U) == 0U, value);
    }
    sum += value + first;
  };
  const xl::Kernel kernel("unrolled", [&](xl::InOut<unsigned> x) {
    xl::Var<unsigned> sum = 0;
    work(
        sum, xl::Value<unsigned>(x[xl::item()]),
        [](auto holds) { xl::if_(holds, [] { xl::return_(); }); },
        [&](auto holds, auto value) { xl::if_(holds, [&] { sum += value; }); });
    x[xl::item()] = sum;
  });
  const auto expected = tabulate<unsigned>(11, [&](std::int64_t first) {
    unsigned sum = 0;
    work(
        sum, static_cast<unsigned>(first), [](bool) {},
        [&](bool holds, unsigned value) { sum += holds ? value : 0; });
    return first == 5 ? 5 : sum;
  });
  for_each_device([&](const xl::Device& device) {
    const auto x = device.buffer(counting<unsigned>(11));
    device.launch(kernel, x.size(), x);
    CHECK_SAME(x.read(), expected);
  });
}

TEST_CASE("control: return ends the item, from inside loops too") {
  const xl::Kernel kernel("returns", [](xl::InOut<int> out) {
    const auto i = xl::item();
    xl::if_(i % 4 == 0, [] { xl::return_(); });
    for (auto outer : xl::range(3)) {
      for (auto inner : xl::range(3)) {
        xl::if_(3 * outer + inner == i % 11, [] { xl::return_(); });
        out[i] += 1;
      }
    }
    out[i] += 100;
  });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer(std::vector<int>(67));
    device.launch(kernel, out.size(), out);
    CHECK_SAME(out.read(), tabulate<int>(67, [](auto i) {
                 if (i % 4 == 0) return std::int64_t{0};
                 return i % 11 < 9 ? i % 11 : 109;
               }));
  });
}

}  // namespace
}  // namespace conformance
