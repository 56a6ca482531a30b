#include "core/compiler/passes/items/survey.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

namespace crosslane::passes {
namespace {

class PatternFinder {
 public:
  explicit PatternFinder(Survey& survey)
      : survey_(survey),
        function_(survey.function),
        polynomials_(ir::polynomials_of(function_)),
        items_{item_leaf(function_, 0), item_leaf(function_, 1), item_leaf(function_, 2)} {
    walk(function_.body, {}, std::vector<bool>(function_.values.size()));
  }

 private:
  void add(const ir::Statement& access, Pattern pattern, const std::vector<bool>& changing) {
    const std::vector<Axes>& axes = survey_.dependence.values;
    pattern.kind = access.kind;
    pattern.memory = access.target;
    pattern.bytes = ir::size_of(function_.accessed_type(access));
    pattern.is_aligned = function_.memories[access.target].aligned;
    pattern.index = polynomials_[access.operands[0]];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      pattern.slopes[axis] = pattern.index.slope(
          items_[axis], [&](ir::Id atom) { return includes(axes[atom], axis); });
      if (pattern.stride(axis) != 0) pattern.axes |= 1U << axis;
    }
    const bool is_counted = pattern.loop != nullptr && !pattern.loop->results.empty();
    pattern.turn =
        pattern.index.slope(is_counted ? std::optional(pattern.loop->results[0]) : std::nullopt,
                            [&](ir::Id atom) { return changing[atom]; });
    survey_.accesses.push_back(std::move(pattern));
  }

  /// `around` says where the region lies.
  void walk(const ir::Region& region, const Pattern& around, const std::vector<bool>& changing) {
    for (const ir::Statement& statement : region) {
      if (statement.is_access() && function_.memories[statement.target].space == ir::Space::global)
        add(statement, around, changing);
      if (statement.regions.empty()) continue;
      Pattern within = around;
      within.control = survey_.dependence.control.at(&statement);
      if (!statement.is_loop()) {
        for (const ir::Region& arm : statement.regions) walk(arm, within, changing);
        continue;
      }
      within.loop = &statement;
      ++within.depth;
      walk(statement.regions[0], within, changing_in(function_, statement));
    }
  }

  Survey& survey_;
  const ir::Function& function_;
  std::vector<ir::Polynomial> polynomials_;
  std::array<std::optional<ir::Id>, 3> items_;
};

int work_of_one(const ir::Function& function, const ir::Statement& statement) {
  if (statement.kind != ir::Kind::compute)
    return ir::has(statement.kind, ir::KindRow::local) ? 0 : 1;
  const ir::Op op = ir::accurate_form(statement.op);
  if (ir::has(op, ir::OpRow::elementary)) return 20;
  if (op == ir::Op::divide || op == ir::Op::remainder || op == ir::Op::sqrt) return 6;
  const bool is_on_indices = ir::is_integer(function.type(statement.results[0])) &&
                             (op == ir::Op::add || op == ir::Op::subtract ||
                              op == ir::Op::multiply || op == ir::Op::convert);
  return is_on_indices ? 0 : 1;
}

}  // namespace

std::optional<int> Pattern::stride(std::size_t axis) const {
  const std::optional<ir::Polynomial>& slope = slopes[axis];
  return slope ? slope->number() : std::nullopt;
}

std::optional<int> Pattern::turn_stride() const { return turn ? turn->number() : std::nullopt; }

bool Pattern::walks_own_row() const {
  constexpr int near = 8;
  const std::int64_t step = turn_stride().value_or(0);
  return step > 0 && step <= 4 && std::abs(std::int64_t{stride(0).value_or(near + 1)}) > near;
}

bool Pattern::slides_along(std::size_t axis) const {
  const std::optional<ir::Polynomial>& slope = slopes[axis];
  return includes(axes, axis) && slope && (slope == turn || ir::Polynomial() - *slope == turn);
}

Survey::Survey(const ir::Function& surveyed)
    : function(surveyed),
      dependence(surveyed, any_tile),
      has_loop(ir::any_statement(surveyed.body, std::mem_fn(&ir::Statement::is_loop))),
      reads_y(reads_item(surveyed, 1)),
      reads_z(reads_item(surveyed, 2)) {
  const PatternFinder finder(*this);
  int deepest = 0;
  for (const Pattern& access : accesses) deepest = std::max(deepest, access.depth);
  std::ranges::copy_if(accesses, std::back_inserter(hot),
                       [&](const Pattern& access) { return access.depth == deepest; });
  const std::vector<bool> used = ir::used_values(function);
  may_run_as_one = !ir::any_statement(function.body, [&](const ir::Statement& statement) {
    // An item that looks at the result may be waiting for another.
    if (statement.kind == ir::Kind::atomic)
      return statement.order != Order::relaxed || used[statement.results[0]];
    return statement.kind == ir::Kind::exit_kernel ||
           ir::has(statement.kind, ir::KindRow::communicates) ||
           (statement.is_access() &&
            function.memories[statement.target].space == ir::Space::per_item);
  });
}

bool Survey::any(const std::function<bool(const Pattern&)>& predicate) const {
  return std::ranges::any_of(hot, predicate);
}

int Survey::zero_bits(const Pattern& access, std::size_t axis) const {
  int least = 32;
  for (const auto& [product, factor] : access.index.terms()) {
    const bool is_counter = access.loop != nullptr && product == access.loop->results;
    const bool is_item = product.size() == 1 && product[0] == item_leaf(function, axis);
    if (product.empty() || is_counter || is_item) continue;
    int bits = std::countr_zero(static_cast<std::uint32_t>(factor));
    for (const ir::Id atom : product) bits += function.facts(atom).zero_bits;
    least = std::min(least, bits);
  }
  return least;
}

int work_of(const ir::Function& function, std::span<const ir::Statement> statements) {
  int work = 0;
  ir::for_each_statement(statements, [&](const ir::Statement& statement) {
    work += work_of_one(function, statement);
  });
  return work;
}

bool may_unroll(const ir::Function& function, const ir::Statement& loop) {
  if (loop.kind != ir::Kind::counted_loop || loop.unroll != 0) return false;
  const auto stands_in_the_way = [](const ir::Statement& s) { return s.is_loop() || s.is_jump(); };
  const auto waits_for_memory = [&](const ir::Statement& statement) {
    if (!statement.is_access()) return false;
    const ir::Space space = function.memories[statement.target].space;
    return space == ir::Space::global ||
           (space == ir::Space::shared && statement.kind == ir::Kind::load);
  };
  return function.integer_constant(loop.operands[2]) == 1 &&
         ir::size_of(function.type(loop.results[0])) >= 4 &&
         !ir::any_statement(loop.regions[0], stands_in_the_way) &&
         ir::any_statement(loop.regions[0], waits_for_memory);
}

std::vector<const ir::Statement*> ahead_of_their_turn(const ir::Function& function,
                                                      const ir::Statement& loop) {
  std::vector<const ir::Statement*> early;
  std::set<ir::Id> late;
  for (const ir::Statement& statement : loop.regions[0]) {
    const bool may_move = statement.kind == ir::Kind::load
                              ? function.memories[statement.target].access == ir::Access::read &&
                                    !statement.is_volatile
                              : statement.kind == ir::Kind::compute &&
                                    ir::is_integer(function.type(statement.results[0]));
    if (may_move &&
        std::ranges::none_of(statement.operands, [&](ir::Id id) { return late.contains(id); })) {
      early.push_back(&statement);
    } else {
      late.insert(statement.results.begin(), statement.results.end());
    }
  }
  return early;
}

int widening_factor(const Survey& survey) {
  int factor = 0;
  for (const Pattern& access : survey.hot) {
    if (!includes(access.axes, 0) || access.kind == ir::Kind::atomic) continue;
    if (includes(access.control, 0) || !access.is_aligned) return 1;
    const std::optional<int> stride = access.stride(0);
    if (!stride && access.kind == ir::Kind::load) continue;  // A gather is no worse off.
    if (!stride || *stride < 0) return 1;
    std::int64_t item_bytes = std::int64_t{*stride} * access.bytes;
    // Small elements with an odd stride, as in RGB, take several loads to end on a whole one.
    if (access.bytes < 4 && access.kind == ir::Kind::load && *stride < 4)
      item_bytes = std::gcd(item_bytes, ir::widest_access);
    const auto wanted =
        static_cast<unsigned>(std::max<std::int64_t>(ir::widest_access / item_bytes, 1));
    const auto allowed = static_cast<int>(
        std::min(std::bit_floor(wanted), 1U << std::min(survey.zero_bits(access), 4)));
    factor = factor == 0 ? allowed : std::min(factor, allowed);
  }
  return std::max(factor, 1);
}

}  // namespace crosslane::passes
