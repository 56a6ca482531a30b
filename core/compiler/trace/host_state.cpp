#include "core/compiler/trace/host_state.hpp"

#include "core/compiler/ir/kernel_error.hpp"
#include "core/compiler/trace/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::trace {
namespace {

/// Each site takes a run of the function; together they record about so many statements at most.
constexpr std::size_t probing_budget = 100'000;

}  // namespace

TracedKernel record(const detail::KernelDefinition& kernel, std::string_view fixed,
                    const Environment& environment, std::optional<Site> left_out) {
  Recorder recorder(kernel, environment, left_out);
  kernel.trace(fixed);
  return recorder.finish();
}

void require_unchanged(const detail::KernelDefinition& kernel, std::string_view fixed,
                       const Environment& environment, const Transcript& earlier) {
  const Transcript now(record(kernel, fixed, environment));
  if (const std::optional<ir::Location> line = now.first_difference(earlier)) {
    throw ir::KernelError(
        *line,
        "this line depends on a value of the host, a capture or a global, that has changed since "
        "the kernel was compiled; make that a parameter, as xl::Value or xl::Fixed");
  }
}

void require_no_host_assignment(const detail::KernelDefinition& kernel, std::string_view fixed,
                                const Environment& environment, const TracedKernel& recorded) {
  const std::size_t count =
      std::min(recorded.sites.size(), probing_budget / recorded.transcript.size());
  for (const Site& site : std::span(recorded.sites).first(count)) {
    std::optional<ir::Location> line;
    try {
      const Transcript without(record(kernel, fixed, environment, site), site);
      line = Transcript(recorded, site).first_difference(without);
    } catch (const std::exception&) {
      line = kernel.where;  // It cannot do without what the body left on the host.
    }
    if (!line) continue;
    require_unchanged(kernel, fixed, environment, recorded.transcript);
    throw ir::KernelError(
        site.where,
        fmt::format("this traced {} assigns to a variable of the host, on which {} depends; that "
                    "happens once, for all items alike, so declare the variable as an xl::Var",
                    site.is_loop ? "loop" : "branch", ir::to_string(*line)));
  }
}

}  // namespace crosslane::trace
