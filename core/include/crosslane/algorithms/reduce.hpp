#pragma once

#include <crosslane/algorithms/detail/parameters.hpp>
#include <crosslane/algorithms/detail/tree_fold.hpp>
#include <crosslane/crosslane.hpp>

#include <functional>

namespace crosslane {

/// The most positions that `reduce_tile` takes.
inline constexpr std::int64_t reduction_tile = detail::fold_tile;

/// Inside a kernel: `map(i)` for i from `first` up to `end`, or for the first `reduction_tile` of
/// those, combined as a `Reduction` does. Every item of the group gets it, and must make the call.
/// In one step, an item takes `loads` runs of `run` consecutive positions.
template <Storable T, class Map, class Combine>
Value<T> reduce_tile(const Group& group, const Index& first, const Index& end, const T& identity,
                     Map map, Combine combine, int run = 1, int loads = 1,
                     Location where = Location::current()) {
  if (run < 1 || loads < 1) builder::refuse(where, "reduce_tile: run and loads must be at least 1");
  const builder::CalledFrom call(where);
  const auto term = [&](const Index& i) { return detail::scalars_of(Value<T>(map(i))); };
  const detail::TreeFold fold(group, run, loads, detail::scalars_of<T>(identity), term,
                              detail::on_records<T>(combine));
  return group.reduce(detail::from_scalars<T>(fold(first, end)), combine);
}

template <class Signature>
class Reduction;

/// Combines `map(i, arguments...)` for i from 0 to a count into one T, on the device:
///
///     xl::Reduction<float(xl::In<float>)> largest(
///         device, "largest", 0.0f, [](xl::Index i, xl::In<float> x) { return xl::abs(x[i]); },
///         [](auto a, auto b) { return xl::max(a, b); });
///     const float value = largest(x.size(), x);
///
/// T is a number or a struct, and P are kernel parameters. A sum of n terms is within
/// (log2(n) + 16) unit roundoffs of exact, relative to the sum of the terms' magnitudes.
///
/// A Reduction holds compiled kernels and scratch memory: keep it for further calls, and use it on
/// one queue at a time.
template <Storable T, class... P>
class Reduction<T(P...)> {
 public:
  /// `combine` must be commutative and associative, and leave a value as it is when the other is
  /// `identity`. `map` runs once for each i.
  template <class Map, class Combine>
  Reduction(Device device, const std::string& name, const T& identity, Map map, Combine combine,
            Location where = Location::current())
      : device_(std::move(device)),
        first_pass_(pass<P...>(name, identity, std::move(map), combine, where)),
        later_pass_(pass<In<T>>(
            name + "_partials", identity,
            [](const Index& i, const In<T>& partials) { return partials[i]; }, combine, where)) {}

  Reduction(Reduction&&) noexcept = default;
  Reduction& operator=(Reduction&&) noexcept = default;

  /// Gives `queue` the work that leaves the result in `result`, a view of one element.
  void enqueue(const Queue& queue, std::int64_t count, const View<T>& result,
               const detail::HostType<P>&... arguments, Location where = Location::current()) {
    const builder::CalledFrom call(where);
    if (count < 0) throw UsageError(first_pass_.name() + ": the count is negative");
    if (result.size() != 1) {
      throw UsageError(first_pass_.name() + ": the result must be a view of one element");
    }
    std::size_t level = 0;
    View<T> partials = target(level, count, result);
    queue.launch(first_pass_, Groups{partials.size()}, partials, count, arguments...);
    while (partials.size() > 1) {
      const View<T> fewer = target(++level, partials.size(), result);
      queue.launch(later_pass_, Groups{fewer.size()}, fewer, partials.size(), partials);
      partials = fewer;
    }
  }

  /// Runs on the device's own queue and waits for the result.
  T operator()(std::int64_t count, const detail::HostType<P>&... arguments,
               Location where = Location::current()) {
    const builder::CalledFrom call(where);
    if (result_.empty()) result_ = device_.buffer<T>(1);
    enqueue(device_.queue(), count, result_, arguments...);
    return result_.read().front();
  }

 private:
  template <class... Q>
  using Pass = Kernel<void(Out<T>, Index, Q...)>;

  /// A kernel that leaves one result for each tile of positions.
  template <class... Q, class Map, class Combine>
  static Pass<Q...> pass(std::string name, const T& identity, Map map, Combine combine,
                         Location where) {
    const auto body = [=](const Out<T>& results, const Index& count, const Q&... arguments) {
      const Group group(streaming_group_size<T>(256));
      const int run = detail::order_tunable("run", detail::run_length<Q...>(), 1);
      const int loads = detail::order_tunable("loads", traits().vector_bytes > 0 ? 8 : 4, 8);
      const Value<T> total = reduce_tile(
          group, group.index() * reduction_tile, count, identity,
          [&](const Index& i) { return map(i, arguments...); }, combine, run, loads);
      if_(group.item() == 0, [&] { results[group.index()] = total; });
    };
    return {std::move(name), body, {}, where};
  }

  /// Where the pass of that `level` leaves what it makes of `count` values.
  View<T> target(std::size_t level, std::int64_t count, const View<T>& result) {
    if (count <= reduction_tile) return result;
    const std::int64_t tiles = (count - 1) / reduction_tile + 1;
    if (scratch_.size() <= level) scratch_.resize(level + 1);
    if (scratch_[level].size() < tiles) scratch_[level] = device_.buffer<T>(tiles);
    return scratch_[level].slice(0, tiles);
  }

  Device device_;
  Pass<P...> first_pass_;
  Pass<In<T>> later_pass_;
  std::vector<Buffer<T>> scratch_;
  Buffer<T> result_;
};

/// The sum of an array's elements; see `Reduction`.
template <Number T>
class Sum {
 public:
  explicit Sum(const Device& device)
      : reduction_(
            device, "sum", T{}, [](const Index& i, const In<T>& x) { return x[i]; },
            std::plus<>{}) {}

  void enqueue(const Queue& queue, const View<T>& result, const View<T>& x,
               Location where = Location::current()) {
    const builder::CalledFrom call(where);
    reduction_.enqueue(queue, x.size(), result, x);
  }

  T operator()(const View<T>& x, Location where = Location::current()) {
    const builder::CalledFrom call(where);
    return reduction_(x.size(), x);
  }

 private:
  Reduction<T(In<T>)> reduction_;
};

/// The sum of the products of two arrays' elements; see `Reduction`.
template <Number T>
class Dot {
 public:
  explicit Dot(const Device& device)
      : reduction_(
            device, "dot", T{},
            [](const Index& i, const In<T>& x, const In<T>& y) {
              const Value<T> left = x[i];
              return left * y[i];
            },
            std::plus<>{}) {}

  void enqueue(const Queue& queue, const View<T>& result, const View<T>& x, const View<T>& y,
               Location where = Location::current()) {
    const builder::CalledFrom call(where);
    reduction_.enqueue(queue, common_size(x, y), result, x, y);
  }

  T operator()(const View<T>& x, const View<T>& y, Location where = Location::current()) {
    const builder::CalledFrom call(where);
    return reduction_(common_size(x, y), x, y);
  }

 private:
  static std::int64_t common_size(const View<T>& x, const View<T>& y) {
    if (x.size() != y.size()) {
      throw UsageError("dot: the arrays have " + std::to_string(x.size()) + " and " +
                       std::to_string(y.size()) + " elements");
    }
    return x.size();
  }

  Reduction<T(In<T>, In<T>)> reduction_;
};

}  // namespace crosslane
