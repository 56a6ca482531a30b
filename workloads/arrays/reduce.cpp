#include <crosslane/algorithms/reduce.hpp>

#include "workloads/arrays/data.hpp"
#include "workloads/arrays/sums.hpp"
#include "workloads/catalogue.hpp"

CROSSLANE_STRUCT(crosslane::workloads::reduce::Extreme<float>, number, index);
CROSSLANE_STRUCT(crosslane::workloads::reduce::Extreme<double>, number, index);
CROSSLANE_STRUCT(crosslane::workloads::reduce::Extreme<std::uint64_t>, number, index);

namespace crosslane::workloads {
namespace reduce {

template <class T>
Reduction<Extreme<T>(In<T>)> extreme_finder(const Device& device, bool least) {
  using Found = Value<Extreme<T>>;
  using Limits = std::numeric_limits<T>;
  constexpr T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  constexpr T lowest = Limits::has_infinity ? -Limits::infinity() : 0;
  const auto holds_off = [least](const Found& earlier, const Found& later) {
    const Value<bool> as_good =
        least ? earlier.number <= later.number : earlier.number >= later.number;
    if constexpr (Limits::has_quiet_NaN) {
      return as_good | isnan(earlier.number);
    } else {
      return as_good;
    }
  };
  return {device,
          least ? "min" : "max",
          {least ? highest : lowest, std::numeric_limits<std::int64_t>::max()},
          [](const Index& i, const In<T>& x) { return Found(x[i], i); },
          [=](const Found& a, const Found& b) {
            const Value<bool> a_first = a.index < b.index;
            const Value<bool> a_stays = a_first & holds_off(a, b);
            return select(a_stays | !(a_first | holds_off(b, a)), a, b);
          }};
}

template <class T>
std::int64_t index_of_extreme(std::span<const T> x, bool least, Progress& progress) {
  std::int64_t index = 0;
  T best = x[0];
  for (std::int64_t i = 0; i < std::ssize(x); ++i) {
    if (i % (1 << 19) == 0) progress.report(i, x.size());
    if (std::isnan(x[i])) return i;
    if (least ? x[i] < best : x[i] > best) {
      best = x[i];
      index = i;
    }
  }
  return index;
}

template <class T>
void set_up_extreme(Setup& setup, Array<T> x, const Elements& elements, bool least) {
  const Array found = setup.output<Extreme<T>>("extreme", 1);
  setup.plain_data(Data<T>{least ? Operator::min : Operator::max, x, {}, found});
  setup.step([=](const Buffers& on) {
    return [find = extreme_finder<T>(on.device(), least), queue = on.device().queue(), in = on[x],
            out = on[found]]() mutable { find.enqueue(queue, in.size(), out, in); };
  });
  setup.reference([=](Progress& progress) {
    found[0].index = index_of_extreme<T>(x, least, progress);
    found[0].number = x[found[0].index];
  });
  setup.check([=] {
    Progress unheard;
    const std::int64_t index = index_of_extreme<T>(x, least, unheard);
    const auto [got, got_index] = found[0];
    const bool is_same = got == x[index] || (std::isnan(got) && std::isnan(x[index]));
    return Verdict{.error = got_index == index && is_same ? 0.0 : 1.0};
  });
  setup.report([=](Result& result, Warnings&) {
    result.fields.emplace_back("value", elements.field(found[0].number));
    result.fields.emplace_back("index", found[0].index);
  });
  setup.write([=](const std::string& path, Warnings&) {
    elements.write(path, Array(&found[0].number, 1), {1});
  });
}

template <class T>
void set_up_sum(Setup& setup, Array<T> x, const Elements& elements, const io::Array& file) {
  const Array total = setup.output<T>("sum", 1);
  const auto term = [terms = x.data()](std::size_t i) { return terms[i]; };
  setup.plain_data(Data<T>{Operator::sum, x, total, {}});
  setup.step([=](const Buffers& on) {
    return [sum = Sum<T>(on.device()), queue = on.device().queue(), in = on[x],
            out = on[total]]() mutable { sum.enqueue(queue, out, in); };
  });
  setup.reference(
      [=](Progress& progress) { total[0] = pairwise_sum<16>(x.size(), term, progress); });
  if constexpr (Real<T>) {
    setup.check([=] { return check_sum(total[0], x.size(), term); });
  } else {
    Whole sum = 0;
    for (const Word word : x) sum += elements.value_of(word);
    require_fit(elements.widest(), sum, x.size(), file);
    write_sums(setup, elements, total);
  }
  setup.report([=](Result& result, Warnings& warnings) {
    warn_of_overflow(warnings, total[0], x);
    result.fields.emplace_back("value", elements.field(total[0]));
  });
}

template <class T>
void set_up(Setup& setup, io::Array& file, const Elements& given) {
  if (has_unlike_columns(file)) warn_of_pooling(file, setup.warnings());
  const std::string op = setup.text("op");
  const Elements elements = op == "sum" ? given : given.ordered();
  const Array x = elements.take<T>(setup, "X", file, sizeof(T));
  setup.cost({.bytes = 1.0 * x.size() * sizeof(T), .operations = 1.0 * x.size()});
  setup.field("elements", x.size());
  if (op == "sum") return set_up_sum(setup, x, elements, file);
  if (x.empty()) {
    throw UsageError((setup.has_files() ? file.source : "--size 0") + ": no data, so no " + op);
  }
  set_up_extreme(setup, x, elements, op == "min");
}

}  // namespace reduce

Workload reduce_workload() {
  return {.name = "reduce",
          .setup =
              by_elements("X", reduce::set_up<float>, reduce::set_up<double>, reduce::set_up<Word>),
          .summary = "The sum, the least or the greatest of an array's elements",
          .size = "16M",
          .files = {"X"},
          .options = {{"op", "OP", "sum", "What to find", {"sum", "min", "max"}}},
          .check_output = io::check_array_output,
          .by_default = false};
}

}  // namespace crosslane::workloads
