#include <crosslane/algorithms/scan.hpp>

#include "workloads/arrays/data.hpp"
#include "workloads/arrays/sums.hpp"
#include "workloads/catalogue.hpp"

namespace crosslane::workloads {
namespace scan {

/// Scans a stretch that `carry` precedes, and gives its total. It works in halves, because one
/// running sum would miss the error bound.
template <class T>
T scan_stretch(const Data<T>& data, std::size_t begin, std::size_t end, T carry,
               Progress& progress) {
  if (end - begin > 64) {
    if (end - begin > std::size_t{1} << 19) progress.report(begin, data.x.size());
    const std::size_t middle = (begin + end) / 2;
    const T first_half = scan_stretch(data, begin, middle, carry, progress);
    return first_half + scan_stretch(data, middle, end, carry + first_half, progress);
  }
  T total = 0;
  for (std::size_t i = begin; i < end; ++i) {
    const T before = total;
    total += data.x[i];
    data.sums[i] = carry + (data.exclusive ? before : total);
  }
  return total;
}

template <class T>
Verdict check(const Data<T>& data) {
  const auto totals =
      totals_before_pieces<T>(data.x.size(), [&](std::size_t i) { return data.x[i]; });
  // 1e-5 in f32, and as many roundings in f64.
  const double bound = 1e-5 * unit_roundoff<T> / unit_roundoff<float>;
  return worst_error(totals.size() - 1, 1, bound, [&](std::size_t piece) {
    Total<T> total = totals[piece];
    Verdict worst;
    const std::size_t end = std::min(data.x.size(), (piece + 1) * total_piece);
    for (std::size_t i = piece * total_piece; i < end; ++i) {
      if (!data.exclusive) total.add(data.x[i]);
      worst.include(total.error_of(data.sums[i]));
      if (data.exclusive) total.add(data.x[i]);
    }
    return worst.error;
  });
}

template <class T>
void set_up(Setup& setup, io::Array& file, const Elements& elements) {
  warn_of_pooling(file, setup.warnings());
  const bool exclusive = setup.has("exclusive");
  const Array x = elements.take<T>(setup, "X", file, 2 * sizeof(T));
  const Array sums = setup.output<T>("sums", x.size());
  const Data<T> data{exclusive, x, sums};
  setup.cost({.operations = 1.0 * x.size()});
  setup.field("elements", x.size());

  setup.plain_data(data);
  setup.step([=](const Buffers& on) {
    return [exclusive, scanner = Scan<T>(on.device()), queue = on.device().queue(), in = on[x],
            out = on[sums]]() mutable {
      exclusive ? scanner.exclusive(queue, out, in) : scanner.inclusive(queue, out, in);
    };
  });
  setup.reference([=](Progress& progress) { scan_stretch(data, 0, x.size(), T{}, progress); });
  if constexpr (Real<T>) {
    setup.check([=] { return check(data); });
    setup.report([=](Result&, Warnings& warnings) {
      const std::int64_t first = std::ranges::find_if_not(sums, is_finite) - sums.begin();
      if (first == sums.size()) return;
      warn_of_overflow(warnings, sums[first], data.x.first(first + (exclusive ? 0 : 1)));
    });
  } else {
    const Elements widest = elements.widest();
    Whole sum = 0;
    for (std::int64_t i = 0; i + (exclusive ? 1 : 0) < x.size(); ++i) {
      sum += elements.value_of(x[i]);
      require_fit(widest, sum, i + 1, file);
    }
    write_sums(setup, elements, sums);
  }
}

}  // namespace scan

Workload scan_workload() {
  return {.name = "scan",
          .setup = by_elements("X", scan::set_up<float>, scan::set_up<double>, scan::set_up<Word>),
          .summary = "Prefix sums",
          .size = "16M",
          .files = {"X"},
          .options = {{"exclusive", "", "", "Leaves each element out of its own sum"}},
          .check_output = io::check_array_output,
          .by_default = false};
}

}  // namespace crosslane::workloads
