#pragma once

#include <crosslane/algorithms/detail/scan_passes.hpp>

namespace crosslane {

/// Copies the elements for which `keep(element, arguments...)` holds, in their order:
///
///     xl::Compaction<float, xl::Value<float>> above(
///         device, "above", [](xl::Value<float> x, xl::Value<float> limit) { return x > limit; });
///     const std::int64_t count = above(out, x, 0.5f);
///
/// T is a number or a struct, and P are further kernel parameters. An `out` that is too short gets
/// the first of those elements, and the count still tells how many there are.
///
/// A Compaction holds compiled kernels and scratch memory: keep it for further calls, and use it on
/// one queue at a time.
template <Storable T, class... P>
class Compaction {
 public:
  /// `keep` may run more than once for an element, and must give the same answer.
  template <class Keep>
  Compaction(const Device& device, const std::string& name, Keep keep,
             Location where = Location::current())
      : device_(device),
        passes_(device, name, {0, std::plus<>{}}, where),
        kernels_(passes_.kernels<Out<std::int64_t>, Out<T>, In<T>, P...>(
            name, [keep](const Out<std::int64_t>& count, const Out<T>& out, const In<T>& x,
                         const P&... arguments) {
              return detail::ScanAccess<std::int64_t>{
                  [=](const Index& i) {
                    return cast<std::int64_t>(Value<bool>(keep(x[i], arguments...)));
                  },
                  [=](const Index& i, const Index& before, const Index& through) {
                    if_((through != before) & (before < out.size()), [&] { out[before] = x[i]; });
                    if_(i == x.size() - 1, [&] { count[0] = through; });
                  }};
            })) {}

  /// Gives `queue` the work, which leaves the number of kept elements in `count`, a view of one
  /// element. `out` and `x` do not overlap.
  void enqueue(const Queue& queue, const View<std::int64_t>& count, const View<T>& out,
               const View<T>& x, const detail::HostType<P>&... arguments,
               Location where = Location::current()) {
    const builder::CalledFrom call(where);
    if (count.size() != 1) {
      throw UsageError(kernels_.scan.name() + ": the count must be a view of one element");
    }
    if (x.empty()) return detail::clear_cells(queue, View<std::uint64_t>(count.raw()));
    passes_.enqueue(queue, kernels_, x.size(), count, out, x, arguments...);
  }

  /// Runs on the device's own queue and waits for the count.
  std::int64_t operator()(const View<T>& out, const View<T>& x,
                          const detail::HostType<P>&... arguments,
                          Location where = Location::current()) {
    const builder::CalledFrom call(where);
    enqueue(device_.queue(), detail::at_least(device_, count_, 1), out, x, arguments...);
    return count_.read().front();
  }

 private:
  Device device_;
  detail::ScanPasses<std::int64_t> passes_;
  detail::ScanKernels<std::int64_t, Out<std::int64_t>, Out<T>, In<T>, P...> kernels_;
  Buffer<std::int64_t> count_;
};

}  // namespace crosslane
