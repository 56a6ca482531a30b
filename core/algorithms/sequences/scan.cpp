#include "core/algorithms/sequences/scan_passes.hpp"

#include <crosslane/algorithms/scan.hpp>

namespace crosslane::detail {
namespace {

class PrefixScan final : public AnyScan {
 public:
  PrefixScan(const Device& device, const std::string& name, const Monoid& monoid, Location where)
      : passes_(device, name, monoid, where),
        apart_(passes_.kernels(name,
                               [type = monoid.type](ParameterList& parameters) {
                                 const RecordArray out = parameters.next_array(Access::write, type);
                                 const RecordArray x = parameters.next_array(Access::read, type);
                                 return prefix_access(out, x, parameters.next<Fixed<bool>>());
                               })),
        in_place_(passes_.kernels(name, [type = monoid.type](ParameterList& parameters) {
          const RecordArray x = parameters.next_array(Access::read_write, type);
          return prefix_access(x, x, parameters.next<Fixed<bool>>());
        })) {}

  void enqueue(const Queue& queue, const RawView& out, const RawView& x, bool inclusive) override {
    require_same_size(apart_.scan.name(), "the output and the input", out.size(), x.size());
    const bool is_in_place = same_view(out, x);
    ArgumentList arguments;
    if (!is_in_place) arguments.add(out);
    arguments.add(x).add<Fixed<bool>>(inclusive);
    passes_.enqueue(queue, is_in_place ? in_place_ : apart_, x.size(), arguments.raw());
  }

 private:
  ScanPasses passes_;
  ScanKernels apart_, in_place_;
};

}  // namespace

std::unique_ptr<AnyScan> AnyScan::make(const Device& device, const std::string& name,
                                       const Monoid& monoid, Location where) {
  return std::make_unique<PrefixScan>(device, name, monoid, where);
}

}  // namespace crosslane::detail
