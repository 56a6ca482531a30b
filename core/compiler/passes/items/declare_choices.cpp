#include "core/compiler/passes/choices.hpp"
#include "core/compiler/passes/items/border_tests.hpp"
#include "core/compiler/passes/items/plan.hpp"
#include "core/compiler/passes/items/shapes.hpp"
#include "core/compiler/passes/items/split_borders.hpp"
#include "core/compiler/passes/passes.hpp"

#include <algorithm>
#include <bit>

namespace crosslane::passes {
namespace {

/// Looks at a copy of the kernel as the most promising launch would leave it.
class ChoiceDeclarer {
 public:
  ChoiceDeclarer(ir::Function& function, const Traits& traits)
      : function_(function), traits_(traits), linear_(linearize_accesses(function)) {}

  void run() {
    promise_of_loops_and_rows(forward_variables(linear_));
    const ir::Function tidy = at_its_best();
    const Preview preview(tidy, true);
    const Survey survey(preview.interior);
    promise_of_windows(survey);
    promise_of_strides(survey);
    if (preview.is_split) declare(function_, Choice::split_borders, {0, 1});
    if (!tallied_memories(tidy).empty()) declare(function_, Choice::private_atomics, {0, 1});
    declare_counts(survey);
    if (!items_are_lanes(traits_) && Shapes(survey).only_share_loads()) declare_staging(survey);
  }

 private:
  [[nodiscard]] ir::Function at_its_best() const {
    ir::Function best = linear_;
    best.variants = function_.variants;
    Variant variant{.small = true, .aligned = true};
    variant.promises.fill(1);
    best = assume_variant(best, variant);
    for (const Pass& pass : tidying()) best = pass.run(std::move(best));
    return best;
  }

  void promise(const ir::Function& seen, ir::Id value, std::string_view name, ir::Facts facts) {
    const ir::ValueInfo& leaf = seen.values[value];
    if (leaf.origin != ir::Origin::scalar_argument || !ir::is_integer(leaf.type) ||
        ir::size_of(leaf.type) < 4)
      return;
    promise(static_cast<std::uint32_t>(leaf.payload), name, facts);
  }

  void promise(std::uint32_t slot, std::string_view name, ir::Facts facts) {
    const ir::ScalarArgument& scalar = function_.scalars[slot];
    facts.min = std::max(facts.min, ir::lowest(scalar.type));
    facts.max = std::min(facts.max, ir::highest(scalar.type));
    const ir::SizeVariant variant{std::string(name), slot, facts};
    std::vector<ir::SizeVariant>& all = function_.variants;
    if (scalar.role != ir::Role::pitch && all.size() < Variant::most_promises &&
        std::ranges::count(all, variant) == 0)
      all.push_back(variant);
  }

  /// Bounds that cannot wrap around, and divisors that are the length of a row.
  void promise_of_loops_and_rows(const ir::Function& seen) {
    constexpr ir::Int128 modest = 1 << 24;
    const std::vector<ir::Polynomial> polynomials = ir::polynomials_of(seen);
    const Dependence dependence(seen, any_tile);
    const auto of_each_atom = [&](ir::Id value, std::string_view name, const ir::Facts& facts) {
      for (const auto& [product, factor] : polynomials[value].terms()) {
        for (const ir::Id atom : product) {
          const ir::ValueInfo& leaf = seen.values[atom];
          const bool is_size = leaf.origin == ir::Origin::scalar_argument &&
                               seen.scalars[leaf.payload].role != ir::Role::user;
          if (!is_size || facts.min > 0) promise(seen, atom, name, facts);
        }
      }
    };
    ir::for_each_statement(seen.body, [&](const ir::Statement& statement) {
      if (statement.kind == ir::Kind::compute && dependence.values[statement.operands[0]] != 0 &&
          (statement.op == ir::Op::divide || statement.op == ir::Op::remainder))
        of_each_atom(statement.operands[1], "long", {shortest_row, small_limit});
      if (statement.kind == ir::Kind::counted_loop) {
        for (const ir::Id bound : statement.operands)
          of_each_atom(bound, "modest", {-modest, modest});
      }
      if (statement.kind != ir::Kind::loop) return;
      for (const ir::Statement& test : statement.regions[0]) {
        if (test.kind != ir::Kind::compute) {
          if (!test.regions.empty()) break;
        } else if (ir::is_comparison(test.op)) {
          for (const ir::Id side : test.operands) of_each_atom(side, "modest", {-modest, modest});
        }
      }
    });
  }

  /// A window that slides over memory, or a short row of each item, is worth compiling for each of
  /// its few sizes.
  void promise_of_windows(const Survey& survey) {
    const std::vector<ir::Polynomial> polynomials = ir::polynomials_of(survey.function);
    for (const Pattern& access : survey.hot) {
      if (access.loop == nullptr || access.loop->results.empty()) continue;
      if (!access.slides_along(0) && !access.walks_own_row()) continue;
      const int widest = access.slides_along(0) ? 31 : 16;
      const ir::Polynomial turns =
          polynomials[access.loop->operands[1]] - polynomials[access.loop->operands[0]];
      if (turns.without_constant().terms().size() != 1) continue;
      const auto& [product, factor] = *turns.terms().rbegin();
      if (product.size() == 1 && factor > 0 && factor <= 2)
        promise(survey.function, product[0], Variant::known_value, {1, widest / factor});
    }
  }

  /// Lengths of rows that keep them aligned, and extents that leave no tile half empty.
  void promise_of_strides(const Survey& survey) {
    const auto multiples_of = [](int count) {
      return ir::Facts{INT64_MIN, UINT64_MAX, std::countr_zero(static_cast<unsigned>(count))};
    };
    for (const Pattern& access : survey.accesses) {
      const int block = ir::widest_access / access.bytes;
      if (access.stride(0) != 1 && access.stride(1) != 1 && access.turn_stride() != 1) continue;
      for (const auto& [product, factor] : access.index.terms()) {
        if (factor % block == 0) continue;
        for (const ir::Id atom : product)
          promise(survey.function, atom, "round", multiples_of(block));
      }
    }
    if (!survey.has_loop || !survey.may_run_as_one || items_are_lanes(traits_)) return;
    promise(ir::slot::extent, "round", multiples_of(4));
    if (survey.reads_y) promise(ir::slot::extent + 1, "round", multiples_of(8));
  }

  void declare_staging(const Survey& survey) {
    declare(function_, Choice::staged_turns, {0, 1, 64, 256});
    if (!traits_.real_shared_memory) return;
    promise(ir::slot::extent, "long", {least_staged_items, INT64_MAX});
    if (const auto slot = slot_of_turns(survey))
      promise(*slot, "long", {least_staged_turns, INT64_MAX});
  }

  void declare_counts(const Survey& survey) {
    const bool has_lanes = items_are_lanes(traits_);
    if (survey.may_run_as_one &&
        (survey.has_loop || !has_lanes || Shapes(survey).is_one_long_chain()))
      declare(function_, Choice::items_x, {0, 1, 2, 4, 8});
    if (survey.may_run_as_one && survey.reads_y)
      declare(function_, Choice::items_y, {0, 1, 2, 4, 8});
    if (survey.may_run_as_one && survey.reads_z) declare(function_, Choice::items_z, {0, 1, 2, 4});
    const auto unrolls = [&](const ir::Statement& loop) {
      return may_unroll(survey.function, loop);
    };
    if (ir::any_statement(survey.function.body, unrolls))
      declare(function_, Choice::loop_turns, {0, 1, 4, 8, 16, 32});
    if (survey.reads_y && !has_lanes) {
      declare(function_, Choice::group_columns, {0, 8, 16, 32, 64, 128});
      if (is_declared(function_, Choice::split_borders))
        declare(function_, Choice::tile_columns, {0, 4, 8, 16, 32});
    }
    const bool is_irregular = survey.any([](const Pattern& access) {
      return access.kind == ir::Kind::atomic || access.stride(0).value_or(2) > 1;
    });
    if (has_lanes && (survey.has_loop || is_irregular))
      declare(function_, Choice::lanes, {0, 1, traits_.vector_bytes / 4});
  }

  ir::Function& function_;
  const Traits& traits_;
  ir::Function linear_;
};

}  // namespace

ir::Function declare_choices(ir::Function function, const Traits& traits) {
  if (is_open_to_rewrites(function)) ChoiceDeclarer(function, traits).run();
  return function;
}

}  // namespace crosslane::passes
