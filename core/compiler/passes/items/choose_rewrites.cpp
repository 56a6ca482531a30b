#include "core/compiler/passes/choices.hpp"
#include "core/compiler/passes/items/plan.hpp"
#include "core/compiler/passes/items/split_borders.hpp"
#include "core/compiler/passes/passes.hpp"

#include <algorithm>
#include <bit>

namespace crosslane::passes {
namespace {

class RewriteChooser {
 public:
  RewriteChooser(ir::Function& function, const Request& request, bool has_lanes)
      : function_(function), request_(request), has_lanes_(has_lanes) {}

  void run() {
    const bool is_open = is_open_to_rewrites(function_);
    const bool is_free = is_open && request_.variant.small;
    const bool privatizes = is_free && wants_private_atomics();
    bool is_split = false;
    if (is_open) {
      const Preview preview(function_, is_free && wants_split());
      has_borders_ = preview.has_borders;
      choose_for(Survey(preview.interior), privatizes);
      // To a thread with one item, a few tests cost less than telling whether it needs them.
      is_split = preview.is_split &&
                 (has_lanes_ || plan_.count() > 1 || preview.saves_divisions ||
                  ir::any_statement(function_.body, std::mem_fn(&ir::Statement::is_loop)));
      if (preview.is_split && !is_split && plan_.columns != 8) plan_.columns = 0;
    }
    set(Choice::private_atomics, privatizes ? 1 : 0);
    set(Choice::split_borders, is_split && !is_single_ ? 1 : 0);
    // With 0, a kernel that has grown too long since it was traced gets none of the later passes.
    set(Choice::items_x, is_open ? plan_.items[0] : 0);
    set(Choice::items_y, is_open ? plan_.items[1] : 0);
    set(Choice::items_z, is_open ? plan_.items[2] : 0);
    set(Choice::loop_turns, is_open ? plan_.turns : 0);
    set(Choice::aligned_walks, plan_.aligns_walks && plan_.turns > 1 ? 1 : 0);
    set(Choice::items_apart, plan_.are_apart && plan_.items[0] > 1 ? 1 : 0);
    if (has_lanes_) return choose_vectors(privatizes);
    choose_groups(privatizes);
  }

 private:
  [[nodiscard]] int asked(Choice choice) const { return chosen(function_, choice); }
  void set(Choice choice, int value) { choose(function_, choice, value); }

  [[nodiscard]] bool wants_private_atomics() const {
    const auto is_small = [&](std::uint32_t memory) {
      return request_.variant.has_small_tally(memory);
    };
    const auto returns = [](const ir::Statement& s) { return s.kind == ir::Kind::exit_kernel; };
    return asked(Choice::private_atomics) != 0 && !ir::any_statement(function_.body, returns) &&
           std::ranges::any_of(tallied_memories(function_), is_small);
  }

  /// A small launch on a GPU lasts as long as its slowest tile.
  [[nodiscard]] bool wants_split() const {
    const bool is_tiled =
        asked(Choice::items_x) > 1 || asked(Choice::items_y) > 1 || asked(Choice::items_z) > 1;
    const bool has_interior =
        request_.variant.short_row == 0 || request_.variant.short_row > (has_lanes_ ? 32 : 64);
    return asked(Choice::split_borders) != 0 && has_interior &&
           (has_lanes_ || is_tiled || request_.variant.room >= 8);
  }

  void choose_for(const Survey& survey, bool privatizes) {
    has_loop_ = survey.has_loop;
    is_single_ =
        has_lanes_ && (asked(Choice::lanes) == 0 ? wants_no_lanes(survey, request_, privatizes)
                                                 : asked(Choice::lanes) == 1);
    if (is_single_) return;
    if (has_lanes_) {
      if (request_.variant.small) plan_ = plan_for_lanes(survey, request_);
    } else {
      plan_ = plan_for_threads(survey, request_, has_borders_);
    }
    // What lies outside the loops is copied too.
    if (survey.has_loop)
      plan_.shrink_to((has_lanes_ ? 512 : 2048) /
                      std::max(work_of(survey.function, survey.function.body), 1));
    // Atomics on global memory want many threads more than anything.
    if (!privatizes &&
        survey.any([](const Pattern& access) { return access.kind == ir::Kind::atomic; }))
      plan_.items = {1, 1, 1};
    if (request_.variant.few_rows) plan_.items[1] = 1;
    if (const int length = request_.variant.short_row; length != 0) {
      const int across = has_lanes_ ? request_.traits.vector_bytes / 4 : plan_.are_apart ? 32 : 2;
      plan_.items[0] = std::clamp(length / across, 1, plan_.items[0]);
    }
    if (asked(Choice::loop_turns) > 0) plan_.turns = asked(Choice::loop_turns);
    const auto unrolls = [&](const ir::Statement& loop) {
      return may_unroll(survey.function, loop);
    };
    if (!ir::any_statement(survey.function.body, unrolls)) plan_.turns = 1;
    // A border's own code may hold what the interior's does not.
    if (!Survey(function_).may_run_as_one) {
      plan_.items = {1, 1, 1};
      return;
    }
    if (asked(Choice::items_x) > 0) plan_.items[0] = asked(Choice::items_x);
    if (asked(Choice::items_y) > 0) plan_.items[1] = asked(Choice::items_y);
    if (asked(Choice::items_z) > 0) plan_.items[2] = asked(Choice::items_z);
  }

  /// Without a rewrite that needs groups, it stays an item kernel.
  void choose_vectors(bool privatizes) {
    const int lanes = is_single_ ? 1 : request_.traits.vector_bytes / 4;
    if (is_single_ || is_declared(function_, Choice::lanes)) set(Choice::lanes, lanes);
    if (!privatizes && plan_.count() == 1 && asked(Choice::split_borders) == 0) return;
    set(Choice::group_threads, lanes);
    set(Choice::tile_threads, lanes);
    if (privatizes) set(Choice::tile_turns, has_loop_ ? 1 : 512 / lanes);
  }

  void choose_groups(bool privatizes) {
    int threads = request_.item_group_size;
    // More groups reach more compute units, and even out the last ones.
    if (has_loop_ && request_.may_shrink_groups && request_.variant.room < 2 * plan_.count())
      threads = std::min(threads, request_.variant.room == 0 ? 32 : 128);
    // A compiler would save registers for threads that are not there, and do less at a time.
    const bool has_few_threads = request_.variant.room < 4 * plan_.count();
    set(Choice::many_registers,
        has_loop_ && plan_.turns > 1 && (has_few_threads || (plan_.count() > 1 && !has_borders_))
            ? 1
            : 0);
    set(Choice::early_loads,
        plan_.turns > 1 && request_.traits.vector_bytes == 0 && request_.variant.small ? 1 : 0);
    if (privatizes) threads = std::min(threads, 256);
    const int staged =
        asked(Choice::staged_turns) > 0 ? asked(Choice::staged_turns) : plan_.staged_turns;
    const bool stages = staged > 1 && is_declared(function_, Choice::staged_turns) && !privatizes &&
                        asked(Choice::items_x) > 0 &&
                        std::has_single_bit(static_cast<unsigned>(threads));
    if (is_declared(function_, Choice::staged_turns))
      set(Choice::staged_turns, stages ? staged : 1);
    if (stages && request_.may_shrink_groups) threads = std::min(threads, 128);
    set(Choice::group_threads, threads);
    if (privatizes)
      set(Choice::tile_turns,
          has_loop_ || request_.variant.room < 64 || reads_item(function_, 1) ? 1 : 4);
    int columns = asked(Choice::group_columns);
    // Rows of 64 threads keep accesses coalesced, and several rows share what a stencil reads.
    const bool is_narrow = plan_.columns > 0 && request_.traits.vector_bytes == 0;
    if (columns == 0) {
      columns = is_narrow ? plan_.columns : 64;
      if (request_.variant.few_rows || stages) columns = threads;
      if (request_.variant.short_row != 0)
        columns = std::clamp(request_.variant.short_row / plan_.items[0], 1, columns);
    }
    columns = std::min(columns, threads);
    const bool has_rows = reads_item(function_, 1) &&
                          std::has_single_bit(static_cast<unsigned>(columns)) &&
                          threads % columns == 0;
    set(Choice::group_columns, has_rows ? columns : 0);
    if (asked(Choice::tile_columns) == 0) set(Choice::tile_columns, plan_.tile_columns);
    const bool goes_together =
        (asked(Choice::split_borders) != 0 && has_borders_) || asked(Choice::items_apart) != 0;
    if (goes_together && request_.traits.vector_bytes == 0)
      set(Choice::tile_threads, request_.traits.subgroup_width);
    if (!stages) return;
    // Its threads must all take the same way.
    set(Choice::tile_threads, threads);
    set(Choice::tile_columns, 0);
  }

  ir::Function& function_;
  const Request& request_;
  bool has_lanes_;
  Plan plan_;
  bool has_loop_ = false;
  bool has_borders_ = false;
  bool is_single_ = false;
};

}  // namespace

ir::Function choose_rewrites(ir::Function function, const Request& request, bool has_lanes) {
  if (!function.group) RewriteChooser(function, request, has_lanes).run();
  return function;
}

}  // namespace crosslane::passes
