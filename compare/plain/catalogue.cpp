#include "compare/plain/catalogue.hpp"

#include "compare/peers/load_module.hpp"
#include "compare/plain/kernels/module.hpp"

namespace crosslane::plain {

std::span<const compare::Workload> catalogue() {
  constexpr std::string_view version =
#include "plain_version.inc"
      ;
  try {
    static const std::vector<compare::Workload> all =
        peers::load_module<KernelModule>("plain/kernels", "crosslane_plain_kernels", version,
                                         "the target crosslane_plain")
            .workloads();
    return all;
  } catch (const UnavailableError& error) {
    throw UsageError(std::string("--plain: ") + error.what());
  }
}

}  // namespace crosslane::plain
