#include "workloads/arrays/scan/reference.hpp"

#include "workloads/arrays/reduce/totals.hpp"

namespace crosslane::workloads::scan {
namespace {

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

}  // namespace

template <class T>
void scan_serially(const Data<T>& data, Progress& progress) {
  scan_stretch(data, 0, data.x.size(), T{}, progress);
}

template <class T>
Verdict check_sums(const Data<T>& data) {
  using reduce::total_piece;
  const auto totals = reduce::totals_before_pieces(data.x);
  // 1e-5 in f32, and as many roundings in f64; integers have none.
  const double bound = 1e-5 * unit_roundoff<T> / unit_roundoff<float>;
  return worst_error(totals.size() - 1, 1, bound, [&](std::size_t piece) {
    reduce::Total<T> total = totals[piece];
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

template void scan_serially(const Data<float>&, Progress&);
template void scan_serially(const Data<double>&, Progress&);
template void scan_serially(const Data<std::uint64_t>&, Progress&);
template Verdict check_sums(const Data<std::uint64_t>&);
template Verdict check_sums(const Data<float>&);
template Verdict check_sums(const Data<double>&);

}  // namespace crosslane::workloads::scan
