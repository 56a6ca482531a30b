#include "core/compiler/passes/choices.hpp"
#include "core/compiler/passes/items/plan.hpp"
#include "core/compiler/passes/items/shapes.hpp"

namespace crosslane::passes {

Plan plan_for_lanes(const Survey& survey, const Request& request) {
  const Shapes shapes(survey);
  constexpr int line_bytes = 64;
  Plan plan{.are_apart = true};
  if (!survey.has_loop) {
    const Pattern* const transposed = shapes.transposed();
    if (transposed != nullptr && transposed->bytes >= 4 && survey.may_run_as_one &&
        request.variant.room >= 64)
      plan.items[1] = std::min(line_bytes / transposed->bytes, most_copies(shapes, 128));
    if (plan.count() == 1 && shapes.is_one_long_chain())
      plan.items[0] = std::min(4, most_copies(shapes, 768));
    return plan;
  }
  const Pattern* const walk = shapes.even_walk();
  if (shapes.share_loads(1)) plan.items[1] = 4;
  if (shapes.share_loops(0) && walk == nullptr && !shapes.gathers())
    plan.items[0] = plan.items[1] > 1 ? 2 : 4;
  plan.shrink_to(
      std::min({request.variant.room / 16, request.traits.vector_registers / 2 / shapes.registers(),
                most_copies(shapes, 48)}));
  if (walk != nullptr && walk->bytes >= 4) {
    const int turns = std::min(line_bytes / walk->bytes, most_copies(shapes, 128) / plan.count());
    plan.turns = std::max(turns, 4);
  }
  return plan;
}

bool wants_no_lanes(const Survey& survey, const Request& request, bool privatizes) {
  const Shapes shapes(survey);
  // Atomics go lane by lane, so little arithmetic does not pay for taking vectors apart.
  const auto atomics = std::ranges::count(survey.hot, ir::Kind::atomic, &Pattern::kind);
  const bool only_sums = privatizes && !survey.any([](const Pattern& access) {
    return access.kind == ir::Kind::atomic && !access.index.number();
  });
  if (!only_sums && shapes.work() < (privatizes ? 8 : 20) * atomics) return true;
  const int short_row = request.variant.short_row;
  if (short_row != 0 && short_row <= request.traits.vector_bytes / 16 && shapes.work() < 20)
    return true;
  // The same holds for gathers.
  const auto gathers =
      std::ranges::count_if(survey.hot, [](const Pattern& access) { return !access.slopes[0]; });
  if (!survey.has_loop) return shapes.work() < 4 * gathers;
  if (request.variant.room == 0) return true;
  const auto walks = [](const Pattern& access) { return access.walks_own_row(); };
  if (!survey.any(walks)) return false;
  const bool has_lanes_along_rows = !survey.any([&](const Pattern& access) {
    return access.walks_own_row() &&
           !sums_of_independent_turns(survey.function, *access.loop, request.math);
  });
  const Pattern* const walk = shapes.even_walk();
  if (request.variant.room < 4) return true;
  // Writing a row for each lane is more than a core's caches keep up with.
  const bool writes_rows = survey.any([](const Pattern& access) {
    return access.kind == ir::Kind::store && access.walks_own_row();
  });
  if (walk != nullptr && walk->bytes >= 4)
    return has_lanes_along_rows ? shapes.work() < 20 : writes_rows && shapes.work() < 8;
  // Each lane would be loaded by itself, and would wait for the longest row.
  return shapes.work() < 4 * std::ssize(survey.hot);
}

}  // namespace crosslane::passes
