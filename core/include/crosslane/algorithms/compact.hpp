#pragma once

#include <crosslane/algorithms/detail/parameters.hpp>
#include <crosslane/algorithms/detail/records.hpp>
#include <crosslane/crosslane.hpp>

namespace crosslane {

namespace detail {

/// A `Compaction` without its types.
class AnyCompaction {
 public:
  using Keep = Unbound<Value<bool>(const Record&)>;

  static std::unique_ptr<AnyCompaction> make(const Device& device, const std::string& name,
                                             const RecordType& type, const Keep& keep,
                                             Location where);
  virtual ~AnyCompaction() = default;

  virtual void enqueue(const Queue& queue, const RawView& count, const RawView& out,
                       const RawView& x, const RawArguments& arguments) = 0;
};

}  // namespace detail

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
      : device_(device) {
    const auto on_record = [keep](const detail::Record& x, const P&... arguments) {
      return Value<bool>(keep(detail::from_scalars<T>(x), arguments...));
    };
    compaction_ = detail::AnyCompaction::make(device, name, detail::record_type<T>(),
                                              detail::unbound<P...>(on_record), where);
  }

  /// Gives `queue` the work, which leaves the number of kept elements in `count`, a view of one
  /// element. `out` and `x` do not overlap.
  void enqueue(const Queue& queue, const View<std::int64_t>& count, const View<T>& out,
               const View<T>& x, const detail::HostType<P>&... arguments,
               Location where = Location::current()) {
    const builder::CalledFrom call(where);
    compaction_->enqueue(queue, count.raw(), out.raw(), x.raw(),
                         detail::raw_arguments<P...>(arguments...));
  }

  /// Runs on the device's own queue and waits for the count.
  std::int64_t operator()(const View<T>& out, const View<T>& x,
                          const detail::HostType<P>&... arguments,
                          Location where = Location::current()) {
    const builder::CalledFrom call(where);
    if (count_.empty()) count_ = device_.buffer<std::int64_t>(1);
    enqueue(device_.queue(), count_, out, x, arguments...);
    return count_.read().front();
  }

 private:
  Device device_;
  detail::Owned<detail::AnyCompaction> compaction_;
  Buffer<std::int64_t> count_;
};

}  // namespace crosslane
