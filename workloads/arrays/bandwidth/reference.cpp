#include "workloads/arrays/bandwidth/reference.hpp"

#include <algorithm>
#include <vector>

#include <crosslane/compare/parallel.hpp>

namespace crosslane::workloads::bandwidth {
namespace {

constexpr std::size_t piece_elements = std::size_t{1} << 18;

template <class T, class Formula>
void fill_serially(std::span<T> out, Progress& progress, Formula formula) {
  for (std::size_t begin = 0; begin < out.size(); begin += piece_elements) {
    const std::size_t end = std::min(out.size(), begin + piece_elements);
    for (std::size_t i = begin; i < end; ++i) out[i] = formula(i);
    progress.report(end, out.size());
  }
}

// Pairwise, because one running sum would miss the error bound.
template <class T>
T serial_dot(const Data<T>& data, std::size_t begin, std::size_t end, Progress& progress) {
  const std::size_t count = end - begin;
  if (count <= 32) {
    T sum = 0;
    for (std::size_t i = begin; i < end; ++i) sum += data.a[i] * data.b[i];
    return sum;
  }
  const std::size_t middle = begin + count / 2;
  const T left = serial_dot(data, begin, middle, progress);
  if (count > piece_elements) progress.report(middle, data.a.size());
  return left + serial_dot(data, middle, end, progress);
}

/// A sum in higher precision, and the sum of its terms' magnitudes.
template <class T>
struct Terms {
  Wider<T> sum = 0;
  Wider<T> magnitude = 0;

  void add(Wider<T> term) {
    sum += term;
    magnitude += std::abs(term);
  }
};

template <class T>
Verdict check_dot(const Data<T>& data) {
  std::vector<Terms<T>> parts(data.a.size() / piece_elements + 1);
  for_each_piece(data.a.size(), piece_elements, [&](std::size_t begin, std::size_t end) {
    Terms<T> part;
    for (std::size_t i = begin; i < end; ++i) part.add(Wider<T>{data.a[i]} * data.b[i]);
    parts[begin / piece_elements] = part;
  });
  Terms<T> all;
  for (const Terms<T>& part : parts) {
    all.sum += part.sum;
    all.magnitude += part.magnitude;
  }
  return {relative_error(data.out[0], all.sum, all.magnitude), sum_bound<T>(data.a.size())};
}

template <class T>
Terms<T> terms_of_element(const Data<T>& data, std::size_t i) {
  const Wider<T> constant = data.constant;
  Terms<T> terms;
  terms.add(data.operation == Operation::scale ? constant * data.a[i] : data.a[i]);
  if (data.operation == Operation::add) terms.add(data.b[i]);
  if (data.operation == Operation::add_constant) terms.add(constant);
  if (data.operation == Operation::triad) terms.add(constant * data.b[i]);
  return terms;
}

}  // namespace

template <class T>
void compute_serially(const Data<T>& data, Progress& progress) {
  const T* a = data.a.data();
  const T* b = data.b.data();
  const T constant = data.constant;
  const auto fill = [&](auto formula) { fill_serially(data.out, progress, formula); };
  switch (data.operation) {
    case Operation::copy: return fill([=](std::size_t i) { return a[i]; });
    case Operation::scale: return fill([=](std::size_t i) { return constant * a[i]; });
    case Operation::add: return fill([=](std::size_t i) { return a[i] + b[i]; });
    case Operation::add_constant: return fill([=](std::size_t i) { return a[i] + constant; });
    case Operation::triad: return fill([=](std::size_t i) { return a[i] + constant * b[i]; });
    case Operation::dot: data.out[0] = serial_dot(data, 0, data.a.size(), progress);
  }
}

template <class T>
Verdict check_output(const Data<T>& data) {
  if (data.operation == Operation::dot) return check_dot(data);
  // A copy is exact. The others round twice at most, and a third unit covers the second order.
  const double bound = data.operation == Operation::copy ? 0 : 3 * unit_roundoff<T>;
  return worst_error(data.out.size(), piece_elements, bound, [&](std::size_t i) {
    const Terms<T> terms = terms_of_element(data, i);
    return relative_error(data.out[i], terms.sum, terms.magnitude);
  });
}

template void compute_serially(const Data<float>&, Progress&);
template void compute_serially(const Data<double>&, Progress&);
template Verdict check_output(const Data<float>&);
template Verdict check_output(const Data<double>&);

}  // namespace crosslane::workloads::bandwidth
