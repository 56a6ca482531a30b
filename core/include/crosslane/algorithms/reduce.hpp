#pragma once

#include <crosslane/algorithms/detail/grid_reduction.hpp>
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

template <class Signature, int Dimensions = 1>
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
class Reduction<T(P...), 1> {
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
      const int run = detail::order_tunable("run", detail::run_length<1, Q...>(), 1);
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

/// The same over rows or planes: `map(x, y, arguments...)` or `map(x, y, z, arguments...)` for each
/// position of an extent, into one T or along an axis.
template <Storable T, class... P, int Dimensions>
  requires(Dimensions == 2 || Dimensions == 3)
class Reduction<T(P...), Dimensions> {
 public:
  template <class Map, class Combine>
  Reduction(const Device& device, const std::string& name, const T& identity, Map map,
            Combine combine, Location where = Location::current())
      : device_(device) {
    const auto term = [map](const detail::AnyGridReduction::Point& at, const P&... arguments) {
      if constexpr (Dimensions == 2) {
        return detail::scalars_of(Value<T>(map(at[0], at[1], arguments...)));
      } else {
        return detail::scalars_of(Value<T>(map(at[0], at[1], at[2], arguments...)));
      }
    };
    const auto of_group = [combine](const Group& group, const detail::Record& share) {
      return detail::scalars_of(group.reduce(detail::from_scalars<T>(share), combine));
    };
    reduction_ = detail::AnyGridReduction::make(
        device, name,
        {Dimensions, detail::monoid_of(identity, combine), detail::unbound<P...>(term), of_group,
         detail::run_length<Dimensions, P...>, elements_per_access<T>},
        where);
  }

  /// Gives `queue` the work that leaves the result in `result`, a view of one element.
  void enqueue(const Queue& queue, Extent extent, const View<T>& result,
               const detail::HostType<P>&... arguments, Location where = Location::current()) {
    const builder::CalledFrom call(where);
    reduction_->enqueue(queue, extent, {}, result.raw(), detail::raw_arguments<P...>(arguments...));
  }

  /// The same along one axis. `result` has the other axes of `extent`, in their order.
  void enqueue(const Queue& queue, Extent extent, Axis axis, const View<T, Dimensions - 1>& result,
               const detail::HostType<P>&... arguments, Location where = Location::current()) {
    const builder::CalledFrom call(where);
    reduction_->enqueue(queue, extent, axis, result.raw(),
                        detail::raw_arguments<P...>(arguments...));
  }

  /// Runs on the device's own queue and waits for the result.
  T operator()(Extent extent, const detail::HostType<P>&... arguments,
               Location where = Location::current()) {
    const builder::CalledFrom call(where);
    if (result_.empty()) result_ = device_.buffer<T>(1);
    enqueue(device_.queue(), extent, result_, arguments...);
    return result_.read().front();
  }

 private:
  Device device_;
  detail::Owned<detail::AnyGridReduction> reduction_;
  Buffer<T> result_;
};

namespace detail {

/// Sums over one view of T, or over the products of two. Each number of dimensions has a reduction
/// of its own, which is made when first needed.
template <NumberOrReal16 T, int Factors>
class GridSums {
 public:
  GridSums(Device device, const char* name) : device_(std::move(device)), name_(name) {}

  template <int Dimensions>
  auto& of() {
    auto& kept = std::get<Dimensions - 2>(reductions_);
    if (!kept) kept.emplace(device_, name_, Computed<T>{}, Term{}, std::plus<>{});
    return *kept;
  }

 private:
  struct Term {
    template <class... Views>
    Value<Computed<T>> operator()(const Index& x, const Index& y, const In<T, 2>& first,
                                  const Views&... second) const {
      const Value left = first(x, y);
      return (left * ... * second(x, y));
    }
    template <class... Views>
    Value<Computed<T>> operator()(const Index& x, const Index& y, const Index& z,
                                  const In<T, 3>& first, const Views&... second) const {
      const Value left = first(x, y, z);
      return (left * ... * second(x, y, z));
    }
  };

  template <int D>
  using Kept = std::optional<Reduction<
      std::conditional_t<Factors == 1, Computed<T>(In<T, D>), Computed<T>(In<T, D>, In<T, D>)>, D>>;

  Device device_;
  const char* name_;
  std::tuple<Kept<2>, Kept<3>> reductions_;
};

}  // namespace detail

/// The sum of an array's elements; see `Reduction`.
template <detail::NumberOrReal16 T>
class Sum {
 public:
  explicit Sum(const Device& device)
      : reduction_(
            device, "sum", Computed<T>{}, [](const Index& i, const In<T>& x) { return x[i]; },
            std::plus<>{}),
        grids_(device, "sum") {}

  void enqueue(const Queue& queue, const View<Computed<T>>& result, const View<T>& x,
               Location where = Location::current()) {
    const builder::CalledFrom call(where);
    reduction_.enqueue(queue, x.size(), result, x);
  }

  Computed<T> operator()(const View<T>& x, Location where = Location::current()) {
    const builder::CalledFrom call(where);
    return reduction_(x.size(), x);
  }

  template <int D>
    requires(D > 1)
  void enqueue(const Queue& queue, const View<Computed<T>>& result, const View<T, D>& x,
               Location where = Location::current()) {
    const builder::CalledFrom call(where);
    grids_.template of<D>().enqueue(queue, x.extent(), result, x);
  }

  template <int D>
    requires(D > 1)
  void enqueue(const Queue& queue, const std::type_identity_t<View<Computed<T>, D - 1>>& result,
               const View<T, D>& x, Axis axis, Location where = Location::current()) {
    const builder::CalledFrom call(where);
    grids_.template of<D>().enqueue(queue, x.extent(), axis, result, x);
  }

  template <int D>
    requires(D > 1)
  Computed<T> operator()(const View<T, D>& x, Location where = Location::current()) {
    const builder::CalledFrom call(where);
    return grids_.template of<D>()(x.extent(), x);
  }

 private:
  Reduction<Computed<T>(In<T>)> reduction_;
  detail::GridSums<T, 1> grids_;
};

/// The sum of the products of two arrays' elements; see `Reduction`.
template <detail::NumberOrReal16 T>
class Dot {
 public:
  explicit Dot(const Device& device)
      : reduction_(
            device, "dot", Computed<T>{},
            [](const Index& i, const In<T>& x, const In<T>& y) {
              const Value left = x[i];
              return left * y[i];
            },
            std::plus<>{}),
        grids_(device, "dot") {}

  void enqueue(const Queue& queue, const View<Computed<T>>& result, const View<T>& x,
               const View<T>& y, Location where = Location::current()) {
    const builder::CalledFrom call(where);
    reduction_.enqueue(queue, common_size(x, y), result, x, y);
  }

  Computed<T> operator()(const View<T>& x, const View<T>& y, Location where = Location::current()) {
    const builder::CalledFrom call(where);
    return reduction_(common_size(x, y), x, y);
  }

  template <int D>
    requires(D > 1)
  void enqueue(const Queue& queue, const View<Computed<T>>& result, const View<T, D>& x,
               const View<T, D>& y, Location where = Location::current()) {
    const builder::CalledFrom call(where);
    grids_.template of<D>().enqueue(queue, common_extent(x, y), result, x, y);
  }

  template <int D>
    requires(D > 1)
  void enqueue(const Queue& queue, const std::type_identity_t<View<Computed<T>, D - 1>>& result,
               const View<T, D>& x, const View<T, D>& y, Axis axis,
               Location where = Location::current()) {
    const builder::CalledFrom call(where);
    grids_.template of<D>().enqueue(queue, common_extent(x, y), axis, result, x, y);
  }

  template <int D>
    requires(D > 1)
  Computed<T> operator()(const View<T, D>& x, const View<T, D>& y,
                         Location where = Location::current()) {
    const builder::CalledFrom call(where);
    return grids_.template of<D>()(common_extent(x, y), x, y);
  }

 private:
  template <int D>
  static Extent common_extent(const View<T, D>& x, const View<T, D>& y) {
    if (x.raw().extents == y.raw().extents) return x.extent();
    const auto text = [](const View<T, D>& view) {
      return std::to_string(view.width()) + 'x' + std::to_string(view.height()) +
             (D == 3 ? 'x' + std::to_string(view.depth()) : "");
    };
    throw UsageError("dot: the arrays have " + text(x) + " and " + text(y) + " elements");
  }

  static std::int64_t common_size(const View<T>& x, const View<T>& y) {
    if (x.size() != y.size()) {
      throw UsageError("dot: the arrays have " + std::to_string(x.size()) + " and " +
                       std::to_string(y.size()) + " elements");
    }
    return x.size();
  }

  Reduction<Computed<T>(In<T>, In<T>)> reduction_;
  detail::GridSums<T, 2> grids_;
};

}  // namespace crosslane
