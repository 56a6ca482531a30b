#include "backends/check/suspects.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::check {

void Suspects::begin_group() {
  if (origins_.empty()) return;
  origins_.clear();
  std::ranges::fill(values_, Suspicion{});
  std::ranges::fill(variables_, Suspicion{});
}

// The IR has no structs. One `x[i]` leaves loads of one memory from one place in the source, with
// nothing but their indices and conversions between them.
void Suspects::find_struct_loads(const ir::Region& region) {
  std::shared_ptr<Loads> loads;
  const auto continues = [&](const ir::Statement& load) {
    const ir::Statement& last = *loads->back();
    return last.target == load.target && last.where == load.where;
  };
  for (const ir::Statement& statement : region) {
    for (const ir::Region& inner : statement.regions) find_struct_loads(inner);
    if (statement.kind == ir::Kind::load) {
      if (!loads || !continues(statement)) loads = std::make_shared<Loads>();
      loads->push_back(&statement);
      struct_loads_[&statement] = loads;
    } else if (statement.kind != ir::Kind::compute) {
      loads.reset();
    }
  }
}

void Suspects::add(const ir::Statement& origin, std::size_t item) {
  if (values_.empty()) {
    values_.resize(frame_.function.values.size() * frame_.size);
    variables_.resize(frame_.function.variables.size() * frame_.size);
    find_struct_loads(frame_.function.body);
  }
  if (is_suspect(origin.results[0], item)) return;  // An operand's fault came first.
  const bool is_load = origin.kind == ir::Kind::load;
  origins_.push_back({&origin, item, origin.is_access() ? frame_.index(origin, item) : 0});
  of(origin.results[0], item) = {static_cast<std::uint32_t>(origins_.size()), is_load};
  if (!is_load) return;

  const Loads& fields = *struct_loads_.at(&origin);
  const auto is_unwritten = [&](const ir::Statement* field) {
    return is_suspect(field->results[0], item);
  };
  if (fields.back() != &origin || !std::ranges::all_of(fields, is_unwritten)) return;
  for (const ir::Statement* field : fields) of(field->results[0], item).may_be_stored = false;
}

void Suspects::report_unwritten(const ir::Statement& access, std::size_t item,
                                ir::Bits index) const {
  report(access.where,
         fmt::format("unwritten memory: {} reads {}, which nothing has written",
                     frame_.name_item(frame_.serial(item)), frame_.name_element(access, index)));
}

void Suspects::require_sound(const Suspicion& suspicion) const {
  if (suspicion.origin == 0) return;
  const auto& [statement, item, index] = origins_[suspicion.origin - 1];
  if (statement->is_access()) report_unwritten(*statement, item, index);
  report(statement->where, fmt::format("division by zero: {} divides an integer by 0",
                                       frame_.name_item(frame_.serial(item))));
}

Suspects::Suspicion Suspects::computed(const ir::Statement& statement, std::size_t item) {
  const std::vector<ir::Id>& operands = statement.operands;
  if (statement.op == ir::Op::select && !is_suspect(operands[0], item)) {
    return of(operands[frame_.value(operands[0], item) != 0 ? 1 : 2], item);
  }
  // A struct's truth values are converted as they are loaded and stored.
  const bool gives_truth = frame_.function.type(statement.results[0]) == ir::Type::boolean;
  if (statement.op == ir::Op::convert &&
      (gives_truth || frame_.function.type(operands[0]) == ir::Type::boolean)) {
    return of(operands[0], item);
  }
  const auto decides_alone = [&](ir::Id operand) {
    const ir::Op decided = frame_.value(operand, item) == 0 ? ir::Op::bit_and : ir::Op::bit_or;
    return statement.op == decided && !is_suspect(operand, item);
  };
  if (gives_truth && std::ranges::any_of(operands, decides_alone)) return {};
  for (const ir::Id operand : operands) {
    if (is_suspect(operand, item)) return {of(operand, item).origin};
  }
  return {};
}

void Suspects::follow(const ir::Statement& statement, std::size_t item) {
  const std::vector<ir::Id>& operands = statement.operands;
  const auto variable = [&]() -> Suspicion& {
    return variables_[statement.target * frame_.size + item];
  };
  switch (statement.kind) {
    case ir::Kind::compute: of(statement.results[0], item) = computed(statement, item); break;
    case ir::Kind::declare:
    case ir::Kind::write: variable() = of(operands[0], item); break;
    case ir::Kind::read: of(statement.results[0], item) = variable(); break;
    case ir::Kind::shuffle: {
      require_sound(of(operands[1], item));
      const std::size_t first = item - item % frame_.subgroup_width;
      of(statement.results[0], item) = of(operands[0], first + frame_.value(operands[1], item));
      break;
    }
    case ir::Kind::store:
      for (const ir::Id index : statement.address()) require_sound(of(index, item));
      if (!of(operands.back(), item).may_be_stored) require_sound(of(operands.back(), item));
      break;
    default:
      for (const ir::Id operand : operands) require_sound(of(operand, item));
      for (const ir::Id result : statement.results) of(result, item) = {};
  }
}

void Suspects::follow(const ir::Statement& statement, const Items& items) {
  if (origins_.empty()) return;
  for (const std::size_t item : items) follow(statement, item);
}

}  // namespace crosslane::check
