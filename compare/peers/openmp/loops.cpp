// Each math mode compiles the versions anew, so they lie in unnamed namespaces.

#include "compare/peers/openmp/loops.hpp"

#include <vector>

#include "compare/peers/openmp/versions/convolve.hpp"
#include "compare/peers/openmp/versions/dot.hpp"
#include "compare/peers/openmp/versions/elementwise.hpp"
#include "compare/peers/openmp/versions/heat.hpp"
#include "compare/peers/openmp/versions/jacobi.hpp"
#include "compare/peers/openmp/versions/nbody.hpp"

namespace crosslane::peers::openmp {
namespace {

template <class T>
void run_loops(const Arrays<T>& data, int threads) {
  if (data.operation == Operation::dot) return parallel_dot(data, threads);
  elementwise(data, threads);
}

template <class Data>
std::function<void()> bind_step(const Data& data, int threads) {
  return [=] { run_loops(data, threads); };
}

template <class Sample>
std::function<void()> bind_step(const Filter<Sample>& filter, int threads) {
  std::vector<Sample> scratch(filter.passes > 1 ? filter.image.size() : 0);
  return [=]() mutable {
    for_each_pass(filter.passes, filter.image.data(), scratch.data(), filter.filtered.data(),
                  [&](const Sample* from, Sample* to) { filter_pass(filter, from, to, threads); });
  };
}

}  // namespace

template <>
std::function<void()> bind_loops<Math::CROSSLANE_PEER_MATH>(const std::any& data, int threads) {
  std::function<void()> step;
  visit_any_data<Grid<float>, Grid<double>>(
      data, [&](const auto& typed) { step = bind_step(typed, threads); });
  return step;
}

}  // namespace crosslane::peers::openmp
