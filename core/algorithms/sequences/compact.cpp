#include "core/algorithms/sequences/scan_passes.hpp"

#include <crosslane/algorithms/compact.hpp>

namespace crosslane::detail {
namespace {

/// The scan counts the elements that are kept, which tells each its place.
ScanAccess compacting_access(ParameterList& parameters, const RecordType& type,
                             const AnyCompaction::Keep& unbound_keep) {
  const auto count = parameters.next<Out<std::int64_t>>();
  const RecordArray out = parameters.next_array(Access::write, type);
  const RecordArray x = parameters.next_array(Access::read, type);
  const auto keep = unbound_keep(parameters.rest());
  return {[=](const Index& i) { return scalars_of(cast<std::int64_t>(keep(x.load(i)))); },
          [=](const Index& i, const Record& kept_before, const Record& kept_through) {
            const Index before(kept_before.front());
            const Index through(kept_through.front());
            if_((through != before) & (before < out.size()), [&] { out.store(before, x.load(i)); });
            if_(i == x.size() - 1, [&] { count[0] = through; });
          }};
}

class ScanningCompaction final : public AnyCompaction {
 public:
  ScanningCompaction(const Device& device, const std::string& name, const RecordType& type,
                     const Keep& keep, Location where)
      : passes_(device, name, monoid_of<std::int64_t>(0, std::plus<>{}), where),
        kernels_(passes_.kernels(name, [type, keep](ParameterList& parameters) {
          return compacting_access(parameters, type, keep);
        })) {}

  void enqueue(const Queue& queue, const RawView& count, const RawView& out, const RawView& x,
               const RawArguments& arguments) override {
    if (count.size() != 1) {
      throw UsageError(kernels_.scan.name() + ": the count must be a view of one element");
    }
    if (x.size() == 0) return clear_cells(queue, View<std::uint64_t>(count));
    passes_.enqueue(queue, kernels_, x.size(),
                    ArgumentList().add(count).add(out).add(x).add(arguments).raw());
  }

 private:
  ScanPasses passes_;
  ScanKernels kernels_;
};

}  // namespace

std::unique_ptr<AnyCompaction> AnyCompaction::make(const Device& device, const std::string& name,
                                                   const RecordType& type, const Keep& keep,
                                                   Location where) {
  return std::make_unique<ScanningCompaction>(device, name, type, keep, where);
}

}  // namespace crosslane::detail
