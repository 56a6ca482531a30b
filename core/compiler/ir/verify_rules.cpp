#include "core/compiler/ir/kernel_error.hpp"
#include "core/compiler/ir/variance.hpp"
#include "core/compiler/ir/verify.hpp"

#include <fmt/core.h>

namespace crosslane::ir {
namespace {

constexpr std::int64_t max_private_bytes = std::int64_t{16} * 1024;
/// The least that OpenCL promises.
constexpr std::int64_t max_constant_bytes = std::int64_t{64} * 1024;

class CollectiveVerifier {
 public:
  CollectiveVerifier(const Function& function, const Traits& traits)
      : function_(function), traits_(traits), variance_(analyse_group(function)) {}

  void run() {
    for (const Statement& statement : function_.body) {
      const Statement* collective = nullptr;
      visit(statement, nullptr, collective);
      if (collective == nullptr || uneven_return_ == nullptr) continue;
      throw KernelError(
          uneven_return_->where,
          fmt::format("only some items of the group return here, but all must reach the {} at {}; "
                      "guard the work with xl::if_ instead",
                      noun(*collective), to_string(collective->where)));
    }
  }

 private:
  static std::string_view noun(const Statement& collective) {
    return collective.kind == Kind::barrier ? "barrier" : "subgroup operation";
  }

  void verify(const Statement& collective, const Statement* divergent) const {
    if (divergent != nullptr) {
      throw KernelError(
          collective.where,
          fmt::format("a {} needs group-uniform control flow, but the items may take different "
                      "paths through the {} at {}",
                      noun(collective), divergent->is_loop() ? "loop" : "branch",
                      to_string(divergent->where)));
    }
    const int items = function_.group.value_or(GroupShape{}).items();
    if (has(collective.kind, KindRow::in_subgroup) && items % traits_.subgroup_width != 0) {
      throw KernelError(collective.where,
                        fmt::format("the group size {} is no multiple of the subgroup width {}",
                                    items, traits_.subgroup_width));
    }
  }

  void visit(const Statement& statement, const Statement* divergent, const Statement*& collective) {
    if (statement.is_collective()) {
      verify(statement, divergent);
      collective = &statement;
    }
    if (statement.kind == Kind::exit_kernel && divergent != nullptr) uneven_return_ = &statement;
    if (variance_.diverges(statement)) divergent = &statement;
    for (const Region& region : statement.regions) {
      for (const Statement& inner : region) visit(inner, divergent, collective);
    }
  }

  const Function& function_;
  const Traits& traits_;
  Variance variance_;
  const Statement* uneven_return_ = nullptr;
};

void require_room(const Function& function, Space space, std::string_view what,
                  std::int64_t limit) {
  const std::int64_t bytes = bytes_in(function, space);
  if (bytes <= limit) return;
  throw KernelError(function.where, fmt::format("the kernel needs {} bytes of {}; the limit is {}",
                                                bytes, what, limit));
}

void require_types(const Function& function, const Statement& statement, const Traits& traits) {
  const auto lacks = [&](std::string_view feature) {
    throw UnavailableError(explain(statement.where, fmt::format("the device has no {}", feature)));
  };
  for (const std::vector<Id>* values : {&statement.operands, &statement.results}) {
    for (const Id value : *values) {
      if (function.type(value) == Type::f64 && !traits.has_double) lacks("double precision");
    }
  }
  if (statement.kind == Kind::atomic && size_of(function.accessed_type(statement)) == 8 &&
      !traits.has_64_bit_atomics) {
    lacks("64-bit atomics");
  }
}

}  // namespace

void verify_collectives(const Function& function, const Traits& traits) {
  if (function.group) CollectiveVerifier(function, traits).run();
}

void verify_resources(const Function& function, const Traits& traits) {
  require_room(function, Space::shared, "shared memory", traits.max_shared_bytes);
  require_room(function, Space::per_item, "private arrays", max_private_bytes);
  require_room(function, Space::constant, "constant tables", max_constant_bytes);
  for_each_statement(function.body, [&](const Statement& statement) {
    require_types(function, statement, traits);
  });
}

}  // namespace crosslane::ir
