#include "core/compiler/trace/trace.hpp"

#include "core/compiler/ir/kernel_error.hpp"
#include "core/compiler/ir/verify.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/trace/host_state.hpp"
#include "core/compiler/trace/tunables.hpp"
#include "core/support/warning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace crosslane::trace {
namespace {

constexpr std::size_t huge_trace = 100'000;

void warn_if_huge(const ir::Function& function) {
  std::size_t total = 0;
  std::map<std::pair<std::string_view, unsigned>, std::size_t> by_line;
  ir::for_each_statement(function.body, [&](const ir::Statement&) { ++total; });
  if (total <= huge_trace) return;
  ir::for_each_statement(function.body, [&](const ir::Statement& statement) {
    const ir::Location line = statement.where.blamed();
    ++by_line[{line.file(), line.line()}];
  });
  const auto& [line, count] =
      *std::ranges::max_element(by_line, {}, [](const auto& entry) { return entry.second; });
  support::warn(
      fmt::format("kernel \"{}\" has {} statements, {} of them from {}:{}; if a host loop "
                  "unrolls that line, write it with xl::range",
                  function.name, total, count, line.first, line.second));
}

void verify_rules(const ir::Function& function, const Traits& traits) {
  ir::verify_collectives(function, traits);
  if (ir::bytes_in(function, ir::Space::shared) <= traits.max_shared_bytes)
    return ir::verify_resources(function, traits);
  ir::verify_resources(passes::reuse_shared_arrays(function, traits.preferred_shared_bytes()),
                       traits);
}

}  // namespace

TracedKernel trace_kernel(const detail::KernelDefinition& kernel, std::string_view fixed,
                          const Environment& environment, HostState host) {
  TracedKernel traced = record(kernel, fixed, environment);
  if (host == HostState::watched) {
    traced.transcript = Transcript(traced);
    require_no_host_assignment(kernel, fixed, environment, traced);
  }
  warn_if_huge(traced.function);
  traced.function = passes::run(passes::after_tracing(environment.traits, environment.math),
                                std::move(traced.function));
  read_choices(traced, environment);
  verify_rules(traced.function, environment.traits);
  return traced;
}

}  // namespace crosslane::trace
