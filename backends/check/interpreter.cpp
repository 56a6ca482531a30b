#include "backends/check/interpreter.hpp"

#include "core/compiler/ir/kernel_error.hpp"
#include "core/compiler/ir/loop_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

namespace crosslane::check {
namespace {

using ir::Bits;

/// Launches from several threads may share the targets of their atomics.
std::mutex atomics_mutex;

class Interpreter {
 public:
  Interpreter(Frame& frame, const std::vector<Observer*>& observers)
      : frame_(frame),
        function_(frame.function),
        observers_(observers),
        variables_(function_.variables.size() * frame.size) {}

  void run() {
    for (std::uint64_t turn = 0; turn < frame_.group_count(); ++turn) {
      Items items = frame_.enter_group(turn);
      for (Observer* observer : observers_) observer->begin_group();
      Jumped jumped;
      run(function_.body, items, jumped);
    }
  }

 private:
  struct Jumped {
    Items broke;
    Items continued;
  };

  Bits& value(ir::Id id, std::size_t item) { return frame_.value(id, item); }
  Bits& variable(std::uint32_t id, std::size_t item) { return variables_[id * frame_.size + item]; }

  /// The bytes that an access of `width` elements touches. A wide load may reach past the end.
  std::span<std::byte> touched(const ir::Statement& access, std::size_t item, std::size_t width) {
    const auto size = static_cast<std::size_t>(ir::size_of(function_.accessed_type(access)));
    const std::span<std::byte> all = frame_.bytes(access.target, item);
    const Bits index = frame_.index(access, item);
    const std::size_t count = (all.size() + size - 1) / size;
    if (index >= count || (access.kind != ir::Kind::load && (index + width) * size > all.size())) {
      report(access.where, fmt::format("out of bounds: {} {} {}, which has {}",
                                       frame_.name_item(frame_.serial(item)), verb_for(access),
                                       frame_.name_element(access, index), count));
    }
    std::byte* const first = &all[index * size];
    if (reinterpret_cast<std::uintptr_t>(first) % (size * width) != 0) {
      throw InternalError(ir::to_string(access.where) + ": a misaligned access");
    }
    return {first, std::min(size * width, all.size() - index * size)};
  }

  void load(const ir::Statement& statement, std::size_t item) {
    const ir::Type type = function_.accessed_type(statement);
    std::span<std::byte> bytes = touched(statement, item, statement.results.size());
    for (const ir::Id result : statement.results) {
      Bits bits = 0;
      const std::size_t size = std::min(bytes.size(), static_cast<std::size_t>(ir::size_of(type)));
      std::memcpy(&bits, bytes.data(), size);
      value(result, item) = ir::normalize(type, bits);
      bytes = bytes.subspan(size);
    }
  }

  void store(const ir::Statement& statement, std::size_t item) {
    const std::size_t width = statement.stored().size();
    const std::span<std::byte> bytes = touched(statement, item, width);
    const std::size_t size = bytes.size() / width;
    for (std::size_t k = 0; k < width; ++k)
      std::memcpy(&bytes[k * size], &value(statement.stored()[k], item), size);
  }

  void atomic(const ir::Statement& statement, std::size_t item) {
    const std::scoped_lock lock(atomics_mutex);
    const std::span<std::byte> bytes = touched(statement, item, 1);
    load(statement, item);
    std::array<Bits, 2> given{};
    std::ranges::transform(statement.stored(), given.begin(),
                           [&](ir::Id id) { return value(id, item); });
    const Bits updated = ir::evaluate_atomic(statement.atomic, function_.accessed_type(statement),
                                             value(statement.results[0], item), given[0], given[1]);
    std::memcpy(bytes.data(), &updated, bytes.size());
  }

  Bits exchange(const ir::Statement& statement, std::size_t item) {
    const std::size_t first = item - item % frame_.subgroup_width;
    if (statement.kind == ir::Kind::shuffle)
      return value(statement.operands[0], first + value(statement.operands[1], item));
    Bits votes = 0;
    for (std::size_t lane = 0; lane < frame_.subgroup_width; ++lane)
      votes |= value(statement.operands[0], first + lane) << lane;
    return votes;
  }

  // Most statements are these, so what their items have in common is looked up once.
  void compute(const ir::Statement& statement, const Items& items) {
    const ir::Type result_type = function_.type(statement.results[0]);
    const ir::Type operand_type = function_.type(statement.operands[0]);
    Bits* const results = &value(statement.results[0], 0);
    std::array<const Bits*, 3> columns{};
    for (std::size_t k = 0; k < columns.size(); ++k)
      columns[k] = &value(statement.operands[std::min(k, statement.operands.size() - 1)], 0);
    std::array<Bits, 3> operands{};
    Bits result = 0;
    for (const std::size_t item : items) {
      const Bits a = columns[0][item];
      const Bits b = columns[1][item];
      const Bits c = columns[2][item];
      // Neighbours often have the same operands.
      if (item == items.front() || a != operands[0] || b != operands[1] || c != operands[2]) {
        operands = {a, b, c};
        result = ir::evaluate(statement.op, result_type, operand_type, operands);
      }
      results[item] = result;
    }
  }

  void run_simple(const ir::Statement& statement, std::size_t item) {
    switch (statement.kind) {
      case ir::Kind::declare:
      case ir::Kind::write:
        variable(statement.target, item) = value(statement.operands[0], item);
        break;
      case ir::Kind::read:
        value(statement.results[0], item) = variable(statement.target, item);
        break;
      case ir::Kind::load: load(statement, item); break;
      case ir::Kind::store: store(statement, item); break;
      case ir::Kind::atomic: atomic(statement, item); break;
      case ir::Kind::shuffle:
      case ir::Kind::ballot: value(statement.results[0], item) = exchange(statement, item); break;
      default: break;  // In lockstep, barriers and fences hold by themselves.
    }
  }

  static void join(Items& items, Items& more) {
    const auto added = items.insert(items.end(), more.begin(), more.end());
    std::inplace_merge(items.begin(), added, items.end());
    more.clear();
  }

  /// Takes the items for which `leaves` holds out of `items`.
  template <class Predicate>
  Items split_off(const ir::Statement& statement, Items& items, Predicate leaves) {
    Items left;
    std::ranges::copy_if(items, std::back_inserter(left), leaves);
    std::erase_if(items, leaves);
    for (Observer* observer : observers_) observer->parted(statement, items, left);
    return left;
  }

  void run_branch(const ir::Statement& branch, Items& items, Jumped& jumped) {
    Items others = split_off(
        branch, items, [&](std::size_t item) { return value(branch.operands[0], item) == 0; });
    run(branch.regions[0], items, jumped);
    run(branch.regions[1], others, jumped);
    join(items, others);
  }

  void require_sound_bounds(const ir::Statement& loop, const Items& items) {
    const ir::LoopRules& rules = loop_rules_.try_emplace(&loop, function_, loop).first->second;
    const std::vector<ir::Id>& bounds = loop.operands;
    for (const std::size_t item : items) {
      const std::string fault =
          rules.fault({value(bounds[0], item), value(bounds[1], item), value(bounds[2], item)});
      if (!fault.empty()) report(loop.where, "bad loop: " + fault);
    }
  }

  /// Starts or advances the counters, and moves the items that have finished to `done`.
  void count(const ir::Statement& loop, bool first_turn, Items& items, Items& done) {
    const ir::Id counter = loop.results[0];
    const ir::Type type = function_.type(counter);
    if (first_turn) require_sound_bounds(loop, items);
    for (const std::size_t item : items) {
      value(counter, item) =
          first_turn ? value(loop.operands[0], item)
                     : ir::normalize(type, value(counter, item) + value(loop.operands[2], item));
    }
    const bool counts_down = function_.counts_down(loop);
    Items finished = split_off(loop, items, [&](std::size_t item) {
      const ir::Int128 at = ir::integer_value(type, value(counter, item));
      const ir::Int128 end = ir::integer_value(type, value(loop.operands[1], item));
      return counts_down ? at <= end : at >= end;
    });
    join(done, finished);
  }

  void run_loop(const ir::Statement& loop, Items& items) {
    Jumped jumped;
    for (bool first_turn = true; !items.empty(); first_turn = false) {
      if (loop.kind == ir::Kind::counted_loop) count(loop, first_turn, items, jumped.broke);
      run(loop.regions[0], items, jumped);
      join(items, jumped.continued);
    }
    items = std::move(jumped.broke);
  }

  /// Leaves in `items` those that reach the region's end.
  void run(const ir::Region& region, Items& items, Jumped& jumped) {
    for (const ir::Statement& statement : region) {
      if (items.empty()) return;
      for (Observer* observer : observers_) observer->before(statement, items);
      switch (statement.kind) {
        case ir::Kind::compute: compute(statement, items); break;
        case ir::Kind::branch: run_branch(statement, items, jumped); break;
        case ir::Kind::loop:
        case ir::Kind::counted_loop: run_loop(statement, items); break;
        case ir::Kind::break_loop: join(jumped.broke, items); break;
        case ir::Kind::continue_loop: join(jumped.continued, items); break;
        case ir::Kind::exit_kernel: items.clear(); break;
        default: frame_.in_turns(items, [&](std::size_t item) { run_simple(statement, item); });
      }
    }
  }

  Frame& frame_;
  const ir::Function& function_;
  const std::vector<Observer*>& observers_;
  std::vector<Bits> variables_;
  std::map<const ir::Statement*, ir::LoopRules> loop_rules_;
};

}  // namespace

void interpret(Frame& frame, const std::vector<Observer*>& observers) {
  Interpreter(frame, observers).run();
}

}  // namespace crosslane::check
