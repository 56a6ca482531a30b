#include "core/compiler/passes/choices.hpp"
#include "core/compiler/passes/items/plan.hpp"
#include "core/compiler/passes/items/shapes.hpp"

namespace crosslane::passes {
namespace {

/// Where a thread's items fill a CPU's vector, it takes more of them.
int filling_vectors(int items, const Traits& traits) {
  const bool has_room = traits.item_fills_vector && traits.vector_bytes > ir::widest_access;
  return has_room && (items == 2 || items == 4) ? 2 * items : items;
}

/// Narrow tiles leave few items in those at a border.
void narrow_the_tiles(Plan& plan) {
  plan.tile_columns = plan.are_apart ? 32 : std::max(32 / plan.items[0], 8);
  plan.columns = plan.items[2] > 1 ? std::max(plan.tile_columns, 16) : 32;
}

Plan plan_without_loops(const Survey& survey, const Request& request, bool has_borders) {
  const Shapes shapes(survey);
  Plan plan;
  const Pattern* const transposed = shapes.transposed();
  if (survey.may_run_as_one && request.traits.access_bytes >= ir::widest_access &&
      !(has_borders && shapes.has_many_streams() && request.traits.vector_bytes == 0)) {
    plan.items[0] = std::min(filling_vectors(widening_factor(survey), request.traits),
                             most_copies(shapes, 1024));
    // A tile at a border takes its items one after the other, which must not outlast all the rest.
    const int most =
        std::max(std::min(request.variant.room / 4, most_copies(shapes, 512)) / plan.items[0], 1);
    const bool is_straight =
        survey.reads_y && !survey.any([](const Pattern& access) { return access.control != 0; });
    if (is_straight && transposed != nullptr) {
      if (shapes.is_aligned(*transposed, 1))
        plan.items[1] = std::min(ir::widest_access / transposed->bytes, most);
    } else if (is_straight && shapes.overlaps_along(2) && request.traits.vector_bytes == 0) {
      // A group's rows share the cache nearest to them, and its planes would not.
      plan.items[2] = std::min(most, has_borders ? 2 : 4);
    } else if (is_straight && plan.items[0] == 1 && !shapes.has_many_streams()) {
      // Where loads cannot grow, more of them must be under way.
      plan.items[1] = std::min(most, 4);
    } else if (is_straight && shapes.overlaps_along(1) && request.traits.vector_bytes == 0 &&
               most >= 4) {
      plan.items[1] = 2;
    }
  }
  if (plan.items[2] > 1) plan.columns = 32;
  if (has_borders) narrow_the_tiles(plan);
  if (transposed != nullptr) plan.columns = plan.tile_columns = 8;
  return plan;
}

/// How many items a thread may take, and leave enough threads.
int most_items(const Survey& survey, const Request& request, const Plan& plan, bool has_borders) {
  const auto divides = [&](std::uint32_t axis) {
    return survey.function.scalars[ir::slot::extent + axis].facts.zero_bits >= 2 ||
           plan.items[axis] == 1;
  };
  // Memory needs more threads to keep it busy than arithmetic does.
  if (has_borders || Shapes(survey).streams_in_loops()) return request.variant.room / 8;
  return request.variant.room / (plan.are_apart || !divides(0) || !divides(1) ? 4 : 1);
}

int bytes_of_a_turn(const Survey& survey) {
  int bytes = 0;
  for (const Pattern& load : survey.hot) bytes += load.bytes;
  return bytes;
}

bool pays_to_stage(const Survey& survey, const Request& request) {
  const Shapes shapes(survey);
  if (!request.traits.real_shared_memory || request.variant.room < 8 ||
      !shapes.only_share_loads() || shapes.share_loads(1) ||
      bytes_of_a_turn(survey) > most_staged_bytes / 64)
    return false;
  const std::vector<ir::ScalarArgument>& scalars = survey.function.scalars;
  const std::optional<std::uint32_t> turns = slot_of_turns(survey);
  return turns && scalars[*turns].facts.min >= least_staged_turns &&
         scalars[ir::slot::extent].facts.min >= least_staged_items;
}

/// Arithmetic is all that is left to wait for, so few threads with many items each will do.
Plan plan_with_stages(const Survey& survey, const Request& request) {
  const Shapes shapes(survey);
  const bool is_wide = survey.any([](const Pattern& load) { return load.bytes > 4; });
  Plan plan{.items = {is_wide ? 2 : 8, 1, 1},
            .are_apart = true,
            .staged_turns = bytes_of_a_turn(survey) > most_staged_bytes / 256 ? 64 : 256};
  plan.shrink_to(
      std::min({request.variant.room / 4, 48 / shapes.registers(), most_copies(shapes, 256)}));
  plan.turns = std::clamp(most_copies(shapes, 4096) / plan.count(), 1, 16);
  return plan;
}

Plan plan_with_loops(const Survey& survey, const Request& request, bool has_borders) {
  const Shapes shapes(survey);
  const bool is_wide = request.traits.access_bytes >= ir::widest_access;
  const Pattern* const walk = shapes.even_walk();
  const bool has_gaps = survey.any([&](const Pattern& access) {
    return access.stride(0) == 1 && !access.slides_along(0) && !shapes.is_aligned(access);
  });
  Plan plan{.are_apart = (has_gaps || !is_wide) && !request.traits.item_fills_vector};
  if (shapes.share_loads(1)) plan.items[1] = 4;
  if (shapes.share_loads(0) && (walk == nullptr || plan.items[1] > 1)) {
    plan.items[0] = 4;
  } else if (shapes.share_loops(0) && !shapes.gathers() && walk == nullptr && !has_gaps) {
    plan.items[0] = std::min(widening_factor(survey), 4);
  }
  plan.items[0] = filling_vectors(plan.items[0], request.traits);
  plan.shrink_to(std::min({most_items(survey, request, plan, has_borders), 32 / shapes.registers(),
                           most_copies(shapes, 256)}));

  const int turns = most_copies(shapes, 768) / plan.count();
  const bool merges_a_row =
      walk != nullptr && walk->is_aligned && plan.count() == 1 && is_wide && turns >= 4;
  plan.aligns_walks = merges_a_row && !shapes.is_aligned(*walk);
  // Few threads must each keep many loads under way.
  const bool waits =
      request.variant.room < 4 && shapes.share_loops(0) &&
      !survey.any([](const Pattern& access) { return access.kind != ir::Kind::load; });
  plan.turns = std::clamp(turns, 1, merges_a_row || waits ? 16 : 4);

  if (plan.items[1] > 1) plan.columns = plan.are_apart ? 32 : 16;
  if (has_borders) narrow_the_tiles(plan);
  const bool parts_ways = std::ranges::any_of(survey.dependence.control, [](const auto& entry) {
    return entry.first->is_loop() && includes(entry.second, 0) && includes(entry.second, 1);
  });
  // Items that lie close together make similar turns.
  if (parts_ways && !survey.any([](const Pattern& access) { return access.loop != nullptr; }))
    plan.columns = 8;
  return plan;
}

}  // namespace

std::optional<std::uint32_t> slot_of_turns(const Survey& survey) {
  const ir::Function& function = survey.function;
  const Pattern& load = survey.hot.front();
  if (!load.loop->results.empty()) {
    const ir::Polynomial end =
        ir::polynomials_of(function)[load.loop->operands[1]].without_constant();
    if (end.terms().size() == 1) {
      const ir::ValueInfo& atom = function.values[end.terms().begin()->first.front()];
      if (atom.origin == ir::Origin::scalar_argument)
        return static_cast<std::uint32_t>(atom.payload);
    }
  }
  // A loop goes along the last axis, also where an element is a short row.
  const std::vector<ir::Axis>& axes = function.memories[load.memory].axes;
  return axes.empty() ? std::nullopt : axes.back().extent.slot;
}

Plan plan_for_threads(const Survey& survey, const Request& request, bool has_borders) {
  if (!survey.has_loop) return plan_without_loops(survey, request, has_borders);
  if (!request.variant.small) return {};
  return pays_to_stage(survey, request) ? plan_with_stages(survey, request)
                                        : plan_with_loops(survey, request, has_borders);
}

}  // namespace crosslane::passes
