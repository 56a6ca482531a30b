#include "workloads/arrays/reduce/reference.hpp"

#include <numeric>

#include "workloads/arrays/reduce/totals.hpp"

namespace crosslane::workloads::reduce {
namespace {

constexpr std::size_t between_reports = std::size_t{1} << 19;

/// In halves, because one running sum would miss the error bound.
template <class T>
T sum_of(std::span<const T> part, std::span<const T> all, Progress& progress) {
  if (part.size() <= 16) return std::accumulate(part.begin(), part.end(), T{});
  if (part.size() > between_reports) progress.report(part.data() - all.data(), all.size());
  const T first_half = sum_of(part.first(part.size() / 2), all, progress);
  return first_half + sum_of(part.subspan(part.size() / 2), all, progress);
}

template <class T>
std::size_t index_of_extreme(const Data<T>& data, Progress& progress) {
  const bool least = data.op == Operator::min;
  std::size_t index = 0;
  T best = data.x[0];
  for (std::size_t i = 0; i < data.x.size(); ++i) {
    if (i % between_reports == 0) progress.report(i, data.x.size());
    if (std::isnan(data.x[i])) return i;
    if (least ? data.x[i] < best : data.x[i] > best) {
      best = data.x[i];
      index = i;
    }
  }
  return index;
}

}  // namespace

template <class T>
void reduce_serially(const Data<T>& data, Progress& progress) {
  if (data.op == Operator::sum) {
    data.sum[0] = sum_of(data.x, data.x, progress);
  } else {
    data.extreme[0].index = static_cast<std::int64_t>(index_of_extreme(data, progress));
    data.extreme[0].number = data.x[data.extreme[0].index];
  }
}

template <class T>
Verdict check_reduced(const Data<T>& data) {
  if (data.op == Operator::sum) {
    return {totals_before_pieces(data.x).back().error_of(data.sum[0]),
            std::is_integral_v<T> ? 0 : sum_bound<T>(data.x.size())};
  }
  Progress unheard;
  const std::size_t index = index_of_extreme(data, unheard);
  if (data.extreme[0].index != static_cast<std::int64_t>(index)) return {.error = 1};
  Total<T> right;
  right.add(data.x[index]);
  return {.error = right.error_of(data.extreme[0].number)};
}

template void reduce_serially(const Data<float>&, Progress&);
template void reduce_serially(const Data<double>&, Progress&);
template void reduce_serially(const Data<std::uint64_t>&, Progress&);
template Verdict check_reduced(const Data<std::uint64_t>&);
template Verdict check_reduced(const Data<float>&);
template Verdict check_reduced(const Data<double>&);

}  // namespace crosslane::workloads::reduce
