// Every operation that has one right result, on every type, at every pair of edge values.

#include <cmath>
#include <functional>

#include "tests/conformance/common.hpp"
#include "tests/conformance/model/term.hpp"

namespace conformance {
namespace {

template <class X>
using Operands = std::array<X, 3>;

/// One expression over three operands, as the device and as the host compute it.
struct Probe {
  std::string name;
  std::function<Term(const Operands<Term>&)> on_device;
  std::function<Datum(const Operands<Datum>&)> on_host;
  /// Backends have separate code for operands that all items share.
  bool also_uniform = false;
};

/// `expression(operands, lift)` works on both sides; `lift` turns a Datum into an operand.
template <class Expression>
Probe probe(std::string name, Expression expression, bool also_uniform = false) {
  return {std::move(name), [=](const Operands<Term>& x) { return expression(x, constant); },
          [=](const Operands<Datum>& x) { return expression(x, std::identity{}); }, also_uniform};
}

/// The literals that a printer may misspell and a simplifier may think it knows.
std::vector<Datum> telling_literals(Kind kind) {
  std::vector<Datum> literals;
  for (const double number : {0.0, 1.0, -1.0, 8.0, -1e300, 1e300}) {
    literals.push_back(convert(Datum::of(number), kind));
  }
  if (is_real(kind)) literals[3] = convert(Datum::of(-0.0), kind);
  return literals;
}

bool invites_simplifying(Operation operation) {
  return operation == Operation::add || operation == Operation::multiply ||
         operation == Operation::divide || operation == Operation::shift_right;
}

void add_operation(const Signature& signature, Kind kind, std::vector<Probe>& probes) {
  const std::string name = signature.name;
  const Operation operation = signature.operation;
  probes.push_back(probe(
      name,
      [=](const auto& x, auto) {
        return evaluate(operation, std::span(x).first(signature.operands));
      },
      true));
  if (!invites_simplifying(operation) && !(operation == Operation::remainder && !is_real(kind))) {
    return;
  }
  for (const Datum literal : telling_literals(kind)) {
    probes.push_back(
        probe(name + " with the literal " + describe(literal), [=](const auto& x, auto lift) {
          return evaluate(operation, std::array{x[0], lift(literal)});
        }));
  }
}

std::vector<Probe> probes_of(Kind kind, bool with_double) {
  std::vector<Probe> probes;
  for (const Signature& signature : operations_on(kind)) add_operation(signature, kind, probes);
  for (const Kind to : all_kinds(with_double)) {
    probes.push_back(probe(
        "cast to " + name_of(to), [=](const auto& x, auto) { return convert(x[0], to); }, true));
  }
  probes.push_back(
      {"select",
       [](const Operands<Term>& x) { return choose(convert(x[0], Kind::boolean), x[1], x[2]); },
       [](const Operands<Datum>& x) {
         return convert(x[0], Kind::boolean).bits != 0 ? x[1] : x[2];
       },
       true});
  // The edge values as literals, picked by the first operand so that they take one store.
  const std::vector<Datum> edges = edge_values(kind);
  probes.push_back({"literal",
                    [=](const Operands<Term>& x) {
                      Term result = constant(edges.front());
                      for (const Datum edge : edges) {
                        result = choose(to_bits(x[0]) == edge.bits, constant(edge), result);
                      }
                      return result;
                    },
                    [](const Operands<Datum>& x) { return x[0]; }});
  return probes;
}

std::vector<Operands<Datum>> edge_cases(Kind kind) {
  const std::vector<Datum> edges = edge_values(kind);
  std::vector<Operands<Datum>> cases;
  for (std::size_t a = 0; a < edges.size(); ++a) {
    for (std::size_t b = 0; b < edges.size(); ++b) {
      cases.push_back({edges[a], edges[b], edges[(a + 5 * b + 1) % edges.size()]});
    }
  }
  return cases;
}

/// Element (case, probe, 0) is computed by the case's own item, and (case, probe, 1) in a loop.
auto probing_kernel(Kind kind, const std::vector<Probe>& probes) {
  const auto body = [&probes, kind](xl::Out<std::uint64_t, 3> out, xl::In<std::uint64_t, 2> in) {
    const auto run = [&](const xl::Index& at, bool uniform) {
      const Operands<Term> x{from_bits(in(0, at), kind), from_bits(in(1, at), kind),
                             from_bits(in(2, at), kind)};
      for (std::size_t p = 0; p < probes.size(); ++p) {
        if (uniform && !probes[p].also_uniform) continue;
        out(at, p, uniform ? 1 : 0) = to_bits(probes[p].on_device(x));
      }
    };
    run(xl::item(), false);
    xl::if_(xl::item() == 0, [&] {
      for (auto at : xl::range(in.height())) run(at, true);
    });
  };
  return xl::Kernel{"operations_" + name_of(kind), body};
}

std::string first_wrong(const Probe& tried, const std::vector<Operands<Datum>>& cases,
                        const std::uint64_t* results) {
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Datum expected = tried.on_host(cases[i]);
    const Datum got{expected.kind, results[i]};
    if (same(got, expected)) continue;
    return tried.name + " at (" + describe(cases[i][0]) + ", " + describe(cases[i][1]) + ", " +
           describe(cases[i][2]) + ") is " + describe(got) + ", not " + describe(expected);
  }
  return {};
}

void check_operations(const xl::Device& device, Kind kind) {
  INFO("type: ", name_of(kind));
  const auto probes = probes_of(kind, device.traits().has_double);
  const auto cases = edge_cases(kind);
  const auto count = std::ssize(cases);
  const auto in = device.buffer(
      tabulate<std::uint64_t>(3 * count, [&](auto i) { return cases[i / 3][i % 3].bits; }));
  const auto out = device.buffer(std::vector<std::uint64_t>(2 * count * probes.size(), 0xBAD));
  device.launch(probing_kernel(kind, probes), count, out.as_3d({count, probes.size(), 2}),
                in.as_2d(3, count));

  const auto results = out.read();
  for (std::size_t p = 0; p < probes.size(); ++p) {
    const std::string varying = first_wrong(probes[p], cases, &results[p * count]);
    CHECK_EQ(varying, "");
    if (!probes[p].also_uniform) continue;
    const std::string uniform =
        first_wrong(probes[p], cases, &results[(probes.size() + p) * count]);
    CHECK_EQ(uniform, "");
  }
}

TEST_CASE("operations: every type agrees with the host at its edge values") {
  xl::testing::for_each_lenient_device([](const xl::Device& device) {
    for (const Kind kind : all_kinds(has_double(device))) check_operations(device, kind);
  });
}

TEST_CASE("operations: signs, widening and 64-bit indices have one meaning") {
  const xl::Kernel kernel(
      "arithmetic", [](xl::Out<std::int64_t> out, xl::Out<float> real, xl::Value<int> a,
                       xl::Value<int> b, xl::Value<float> x, xl::Value<std::uint8_t> byte) {
        const auto one = b - 1;
        const xl::Index i = xl::item() + 3;
        const std::vector<xl::Index> results{a / b,
                                             a % b,
                                             a >> one,
                                             byte + byte,
                                             byte + a,
                                             byte << (i + 6),
                                             i * 3'000'000'000,
                                             (i << 40) >> 39,
                                             (i * 0x7FFF'FFFF) % 1000,
                                             xl::bit_cast<std::int8_t>(byte),
                                             xl::Value<int>(-7) / 2,
                                             xl::Value<int>(7) / 0,
                                             xl::Value<int>(INT32_MIN) / -1,
                                             xl::Value<int>(1) << 33,
                                             xl::cast<int>(xl::Value<float>(1e30))};
        for (std::size_t k = 0; k < results.size(); ++k) out[k] = results[k];
        real[0] = xl::fmod(x, xl::cast<float>(one));
      });
  const std::vector<std::int64_t> expected{-3,  -1,  -4, 144, 193,       144, 9'000'000'000, 6,
                                           941, -56, -3, 0,   INT32_MIN, 2,   INT32_MAX};
  xl::testing::for_each_lenient_device([&](const xl::Device& device) {
    const auto out = device.buffer<std::int64_t>(std::ssize(expected));
    const auto real = device.buffer<float>(1);
    device.launch(kernel, 1, out, real, -7, 2, -1.25F, 200);
    CHECK_SAME(out.read(), expected);
    CHECK_EQ(real.read()[0], -0.25F);
  });
}

TEST_CASE("operations: a negative short that was made unsigned becomes a large real") {
  const xl::Kernel kernel("unsigned", [](xl::Out<float> out, xl::In<int> x) {
    out[xl::item()] =
        xl::cast<float>(xl::cast<std::uint32_t>(xl::cast<std::int16_t>(x[xl::item()])));
  });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<float>(3);
    device.launch(kernel, 3, out, device.buffer(std::vector{5, -256, 0x18000}));
    CHECK_SAME(out.read(), std::vector<float>{5, 0x1p32F - 256, 0x1p32F - 32768});
  });
}

template <class Real>
void check_rounded_constants(const xl::Device& device) {
  const xl::Kernel kernel("rounded", [](xl::Out<Real> out) {
    int next = 0;
    for (const double x : {0.0, 0.25, -0.25, 2.5})
      out[next++] = xl::rint(xl::Value<Real>(static_cast<Real>(x)));
  });
  const auto out = device.buffer<Real>(4);
  device.launch(kernel, 1, out);
  const std::vector<Real> got = out.read();
  CHECK_SAME(got, std::vector<Real>{0, 0, 0, 2});
  CHECK_SAME(tabulate<int>(4, [&](auto i) { return std::signbit(got[i]); }),
             std::vector{0, 0, 1, 0});
}

TEST_CASE("operations: a constant that rounds to zero keeps its sign") {
  for_each_device([](const xl::Device& device) {
    check_rounded_constants<float>(device);
    if (has_double(device)) check_rounded_constants<double>(device);
  });
}

TEST_CASE("operations: the bits of a byte are counted alone, also beside a long division") {
  const xl::Kernel kernel("count", [](xl::Out<int> counts, xl::Out<std::int64_t> quotients,
                                      xl::In<std::uint8_t> bytes, xl::In<std::int64_t> divisors) {
    quotients[xl::item()] = 23 / divisors[1];
    counts[xl::item()] = xl::popcount(xl::cast<int>(bytes[1]));
  });
  for_each_device([&](const xl::Device& device) {
    const auto counts = device.buffer<int>(7);
    const auto quotients = device.buffer<std::int64_t>(7);
    device.launch(kernel, 7, counts, quotients, device.buffer(std::vector<std::uint8_t>{0, 0x83}),
                  device.buffer(std::vector<std::int64_t>{1, -5}));
    CHECK_SAME(counts.read(), std::vector<int>(7, 3));
    CHECK_SAME(quotients.read(), std::vector<std::int64_t>(7, -4));
  });
}

TEST_CASE("operations: a negated byte keeps its sign when it widens") {
  const xl::Kernel kernel("negate", [](xl::Out<std::int16_t> out) {
    out[xl::item()] = -xl::cast<std::int8_t>(xl::item());
  });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<std::int16_t>(256);
    device.launch(kernel, 256, out);
    CHECK_SAME(out.read(),
               tabulate<std::int16_t>(256, [](auto i) { return static_cast<std::int8_t>(-i); }));
  });
}

using LongValue = xl::Value<std::uint64_t>;

/// `form` is traced alone, so that a compiler may take it for one instruction.
void check_saturating(const char* name, const std::function<LongValue(LongValue, LongValue)>& form,
                      const std::function<std::uint64_t(std::uint64_t, std::uint64_t)>& on_host) {
  INFO("form: ", std::string(name));
  const std::vector<std::uint64_t> edges{
      0, 1, 7, UINT32_MAX, 1ULL << 32, 0x5'0000'0003, INT64_MAX, UINT64_MAX};
  const xl::Kernel kernel("saturate", [&](xl::Out<std::uint64_t> out, xl::In<std::uint64_t> x) {
    out[xl::item()] = form(x[xl::item() / 8], x[xl::item() % 8]);
  });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<std::uint64_t>(64);
    device.launch(kernel, 64, out, device.buffer(edges));
    CHECK_SAME(out.read(), tabulate<std::uint64_t>(
                               64, [&](auto i) { return on_host(edges[i / 8], edges[i % 8]); }));
  });
}

TEST_CASE("operations: a negation lasts through several minima and maxima") {
  const xl::Kernel kernel("extremes", [](xl::Out<int> out, xl::In<int> x, xl::Value<int> n) {
    const auto i = xl::item();
    const xl::Value<int> a = x[i], b = x[i + 1], c = x[i + 2];
    xl::Var<int> largest = -1000;
    for (auto k : xl::range(n)) largest = xl::max(largest, -x[i + k]);
    out[4 * i] = xl::max(xl::max(-a, b), c);
    out[4 * i + 1] = xl::min(xl::min(n * -1, b), c);
    out[4 * i + 2] = xl::max(xl::select(0 - b > a, 0 - b, a), c);
    out[4 * i + 3] = largest;
  });
  constexpr int items = 64;
  constexpr int turns = 21;
  const auto x = tabulate<int>(items + turns, [](std::int64_t i) { return i * 37 % 101 - 50; });
  std::vector<int> expected;
  for (int i = 0; i < items; ++i) {
    expected.insert(
        expected.end(),
        {std::max({-x[i], x[i + 1], x[i + 2]}), std::min({-turns, x[i + 1], x[i + 2]}),
         std::max({x[i], -x[i + 1], x[i + 2]}), -*std::min_element(&x[i], &x[i + turns])});
  }
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<int>(4 * items);
    device.launch(kernel, items, out, device.buffer(x), turns);
    CHECK_SAME(out.read(), expected);
  });
}

TEST_CASE("operations: saturating sums and differences have 64 bits, however they are written") {
  const auto excess = [](std::uint64_t a, std::uint64_t b) { return a > b ? a - b : 0; };
  const auto sum = [](std::uint64_t a, std::uint64_t b) { return a + b < a ? UINT64_MAX : a + b; };
  check_saturating(
      "less one", [](LongValue a, LongValue) { return xl::max(a, 1) - 1; },
      [&](std::uint64_t a, std::uint64_t) { return excess(a, 1); });
  check_saturating("max", [](LongValue a, LongValue b) { return xl::max(a, b) - b; }, excess);
  check_saturating(
      "select", [](LongValue a, LongValue b) { return xl::select(a > b, a - b, 0); }, excess);
  check_saturating(
      "branch",
      [](LongValue a, LongValue b) -> LongValue {
        xl::Var<std::uint64_t> rest = 0;
        xl::if_(a > b, [&] { rest = a - b; });
        return rest;
      },
      excess);
  check_saturating("sum by min", [](LongValue a, LongValue b) { return xl::min(a, ~b) + b; }, sum);
  check_saturating(
      "sum by select",
      [](LongValue a, LongValue b) { return xl::select(a + b < a, UINT64_MAX, a + b); }, sum);
}

}  // namespace
}  // namespace conformance
