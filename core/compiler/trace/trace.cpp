#include "core/compiler/trace/trace.hpp"

#include "core/compiler/ir/kernel_error.hpp"
#include "core/compiler/ir/verify.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"
#include "core/compiler/trace/host_state.hpp"
#include "core/support/warning.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::trace {
namespace {

constexpr std::size_t huge_trace = 100'000;

void warn_if_huge(const ir::Function& function) {
  std::size_t total = 0;
  std::map<std::pair<std::string_view, unsigned>, std::size_t> by_line;
  ir::for_each_statement(function.body, [&](const ir::Statement&) { ++total; });
  if (total <= huge_trace) return;
  ir::for_each_statement(function.body, [&](const ir::Statement& statement) {
    ++by_line[{statement.where.file_name(), statement.where.line()}];
  });
  const auto& [line, count] =
      *std::ranges::max_element(by_line, {}, [](const auto& entry) { return entry.second; });
  support::warn(
      fmt::format("kernel \"{}\" has {} statements, {} of them from {}:{}; if a host loop "
                  "unrolls that line, write it with xl::range",
                  function.name, total, count, line.first, line.second));
}

/// `xl::item` may be called before the Group is made, so it gets its meaning only now.
class GroupItemResolver : public passes::Rewriter {
 public:
  explicit GroupItemResolver(const ir::Function& input)
      : Rewriter(input, input, ir::Builder::Mode::literal) {}

 private:
  void rewrite_body() override {
    item_ = {out.global_index(0), out.global_index(1), out.global_index(2)};
    Rewriter::rewrite_body();
  }

  ir::Id rewrite_leaf(const ir::ValueInfo& leaf) override {
    return leaf.origin == ir::Origin::item ? item_[leaf.payload] : Rewriter::rewrite_leaf(leaf);
  }

  std::array<ir::Id, 3> item_{};
};

}  // namespace

TracedKernel trace_kernel(const detail::KernelDefinition& kernel, std::string_view fixed,
                          const Environment& environment, HostState host) {
  TracedKernel traced = record(kernel, fixed, environment);
  if (host == HostState::watched) {
    traced.transcript = Transcript(traced);
    require_no_host_assignment(kernel, fixed, environment, traced);
  }
  warn_if_huge(traced.function);
  if (traced.function.group) traced.function = GroupItemResolver(traced.function).run();
  // Indexing an InOut records a load even where the element is only assigned to.
  traced.function = passes::remove_dead_code(std::move(traced.function));
  if (environment.math == Math::exact) traced.function = passes::make_exact(traced.function);
  ir::verify_structure(traced.function);
  ir::verify_collectives(traced.function, environment.traits);
  ir::verify_resources(
      passes::reuse_shared_arrays(traced.function, environment.traits.max_shared_bytes),
      environment.traits);
  return traced;
}

}  // namespace crosslane::trace
