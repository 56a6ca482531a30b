#include "core/compiler/emit/statements.hpp"

#include "core/compiler/ir/variance.hpp"

#include <crosslane/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace crosslane::emit {
namespace {

/// Adds the outermost statements in which the items of a group take different paths.
void find_partings(const ir::Region& region, const ir::Variance& variance,
                   std::set<const ir::Statement*>& partings) {
  for (const ir::Statement& statement : region) {
    if (variance.diverges(statement) && !ir::has_barrier(statement)) {
      partings.insert(&statement);
      continue;
    }
    for (const ir::Region& inner : statement.regions) find_partings(inner, variance, partings);
  }
}

class StatementPrinter {
 public:
  StatementPrinter(const ir::Function& function, const ThreadDialect& dialect,
                   const Expressions& names, const PlaceOf& place_of, Writer& out)
      : function_(function), dialect_(dialect), names_(names), place_of_(place_of), out_(out) {
    if (!dialect.rejoin_marker.empty() && std::ranges::any_of(function.body, ir::has_barrier))
      find_partings(function.body, ir::analyse_group(function), before_marker_);
    if (dialect.own_copy != TypeNames{}) lanes_ = ir::analyse_lanes(function, 32);
  }

  void print(const ir::Region& region) {
    for (const ir::Statement& statement : region) {
      print(statement);
      if (before_marker_.contains(&statement)) out_.line("{};", dialect_.rejoin_marker);
    }
  }

 private:
  [[nodiscard]] std::string_view qualifier(ir::Type type) const {
    return dialect_.value_qualifiers[ir::is_float(type) ? 1 : 0];
  }

  void define(ir::Id result, std::string_view expression) {
    out_.line("{}{} {} = {};", qualifier(function_.type(result)), names_.type_of(result),
              names_.value(result), expression);
  }

  /// Between the type that holds a value and the one that stores it, where the two differ.
  [[nodiscard]] std::string converted(const ir::Statement& access, const std::string& value) const {
    const ir::Type type = function_.accessed_type(access);
    const std::string_view stored = dialect_.stored_types[static_cast<std::size_t>(type)];
    if (stored.empty()) return value;
    return fmt::format("{}({})", access.kind == ir::Kind::load ? names_.type(type) : stored, value);
  }

  void print_load(const ir::Statement& load) {
    if (load.results.size() == 1) return define(load.results[0], converted(load, place_of_(load)));
    const ir::Type type = function_.accessed_type(load);
    const std::string name = fmt::format("wide{}", load.results[0]);
    out_.line("{}{} {} = {};", qualifier(type), vector_type(dialect_, type, load.results.size()),
              name, place_of_(load));
    for (std::size_t i = 0; i < load.results.size(); ++i)
      define(load.results[i], fmt::format("{}.{}", name, "xyzw"[i]));
  }

  void print_store(const ir::Statement& store, std::span<const std::string> values) {
    if (values.size() == 1)
      return out_.line("{} = {};", place_of_(store), converted(store, values[0]));
    const std::string type = vector_type(dialect_, function_.accessed_type(store), values.size());
    const std::string components = fmt::format("{}", fmt::join(values, ", "));
    out_.line("{} = {};", place_of_(store),
              fmt::format(fmt::runtime(dialect_.vector_literal), type, components));
  }

  void print_atomic(const ir::Statement& atomic, std::vector<std::string> operands) {
    operands[0] = place_of_(atomic);
    define(atomic.results[0], names_.atomic(atomic, operands));
  }

  void print_block(std::string_view head, const ir::Region& region) {
    out_.block(head, [&] { print(region); });
  }

  /// Whether the statement's operands are among those of a choice that items make differently.
  [[nodiscard]] bool is_own_choice(const ir::Statement& statement) const {
    if (statement.kind == ir::Kind::declare || statement.kind == ir::Kind::write)
      return !lanes_->variables[statement.target].uniform();
    if (statement.kind != ir::Kind::compute) return false;
    if (statement.op == ir::Op::select) return !lanes_->values[statement.operands[0]].uniform();
    if (statement.op != ir::Op::min && statement.op != ir::Op::max) return false;
    // Those of 32-bit integers are instructions of their own, and no choice.
    const ir::Type type = function_.type(statement.results[0]);
    return type != ir::Type::i32 && type != ir::Type::u32 &&
           !lanes_->values[statement.results[0]].uniform();
  }

  [[nodiscard]] std::vector<std::string> operands_of(const ir::Statement& statement) const {
    std::vector<std::string> operands = names_.operands(statement);
    if (!lanes_ || !is_own_choice(statement)) return operands;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const ir::Id id = statement.operands[i];
      const std::string_view copy = dialect_.own_copy[static_cast<std::size_t>(function_.type(id))];
      if (copy.empty() || function_.values[id].is_leaf() || !lanes_->values[id].uniform()) continue;
      operands[i] = fmt::format("({}){}({})", names_.type_of(id), copy, operands[i]);
    }
    return operands;
  }

  void print(const ir::Statement& statement) {
    const std::vector<std::string> operands = operands_of(statement);
    const std::string variable = Expressions::variable(statement.target);
    const auto define_as = [&](std::string_view pattern) {
      define(statement.results[0],
             names_.spell(pattern, function_.type(statement.results[0]), operands));
    };
    switch (statement.kind) {
      case ir::Kind::compute:
        return define(statement.results[0], names_.computation(statement, operands));
      case ir::Kind::declare:
        return out_.line("{} {} = {};", names_.type_of(statement.operands[0]), variable,
                         operands[0]);
      case ir::Kind::read: return define(statement.results[0], variable);
      case ir::Kind::write: return out_.line("{} = {};", variable, operands[0]);
      case ir::Kind::load: return print_load(statement);
      case ir::Kind::store: return print_store(statement, std::span(operands).subspan(1));
      case ir::Kind::atomic: return print_atomic(statement, operands);
      case ir::Kind::fence:
        return out_.line("{};", dialect_.fences[static_cast<std::size_t>(statement.scope)]);
      case ir::Kind::barrier: return out_.line("{};", dialect_.barrier);
      case ir::Kind::shuffle: return define_as(dialect_.shuffle);
      case ir::Kind::ballot: return define_as(dialect_.ballot);
      case ir::Kind::branch:
        print_block(fmt::format("if ({})", operands[0]), statement.regions[0]);
        if (!statement.regions[1].empty()) print_block("else", statement.regions[1]);
        return;
      case ir::Kind::loop:
        if (!dialect_.open_loop_hint.empty()) out_.line("{}", dialect_.open_loop_hint);
        return print_block("for (;;)", statement.regions[0]);
      case ir::Kind::counted_loop:
        if (statement.unroll > 0)
          out_.line(fmt::runtime(dialect_.unroll_hints[statement.unroll > 1 ? 1 : 0]),
                    statement.unroll);
        return print_block(names_.loop_head(statement, operands), statement.regions[0]);
      case ir::Kind::break_loop: return out_.line("break;");
      case ir::Kind::continue_loop: return out_.line("continue;");
      case ir::Kind::exit_kernel: return out_.line("return;");
      case ir::Kind::subgroup_barrier:
      case ir::Kind::tile_product: throw InternalError("a statement that no dialect has");
    }
  }

  const ir::Function& function_;
  const ThreadDialect& dialect_;
  const Expressions& names_;
  const PlaceOf& place_of_;
  Writer& out_;
  std::set<const ir::Statement*> before_marker_;
  std::optional<ir::Variance> lanes_;
};

}  // namespace

std::size_t elements_of(const ir::Statement& access) {
  return access.kind == ir::Kind::store ? access.operands.size() - 1 : access.results.size();
}

std::string vector_type(const ThreadDialect& dialect, ir::Type type, std::size_t count) {
  return fmt::format("{}{}", dialect.vector_stems[static_cast<std::size_t>(type)], count);
}

void print_statements(const ir::Function& function, const ThreadDialect& dialect,
                      const Expressions& names, const PlaceOf& place_of, Writer& out) {
  StatementPrinter(function, dialect, names, place_of, out).print(function.body);
}

}  // namespace crosslane::emit
