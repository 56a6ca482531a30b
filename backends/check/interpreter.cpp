#include "backends/check/interpreter.hpp"

#include "core/ir/evaluate.hpp"
#include "core/ir/kernel_error.hpp"
#include "core/runtime/host_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <numeric>

namespace crosslane::check {
namespace {

using ir::Bits;
using Position = std::array<std::int64_t, 3>;
/// The items of the group that run the present statement.
using Items = std::vector<std::size_t>;

/// Items of an item kernel that run together.
constexpr int batch_size = 64;
/// Fills arrays at first, so that reading an unwritten element does not pass for zero.
constexpr std::byte unwritten{0xa5};

/// Launches from several threads may share the targets of their atomics.
std::mutex atomics_mutex;

class Interpreter {
 public:
  Interpreter(const ir::Function& function, const backend::Dispatch& dispatch, int subgroup_width)
      : function_(function),
        dispatch_(dispatch),
        subgroup_width_(static_cast<std::size_t>(subgroup_width)),
        size_(static_cast<std::size_t>(function.group ? function.group->items() : batch_size)),
        values_(function.values.size() * size_),
        variables_(function.variables.size() * size_),
        arrays_(function.memories.size()) {}

  void run() {
    const std::int64_t step = function_.group ? 1 : batch_size;
    for (place_[2] = 0; place_[2] < dispatch_.count[2]; ++place_[2]) {
      for (place_[1] = 0; place_[1] < dispatch_.count[1]; ++place_[1]) {
        for (place_[0] = 0; place_[0] < dispatch_.count[0]; place_[0] += step) run_group();
      }
    }
  }

 private:
  struct Jumped {
    Items broke;
    Items continued;
  };

  Bits& value(ir::Id id, std::size_t item) { return values_[id * size_ + item]; }
  Bits& variable(std::uint32_t id, std::size_t item) { return variables_[id * size_ + item]; }

  [[nodiscard]] Bits leaf_value(const ir::ValueInfo& leaf, std::size_t item) const {
    switch (leaf.origin) {
      case ir::Origin::constant: return leaf.payload;
      case ir::Origin::scalar_argument:
        return ir::normalize(leaf.type, dispatch_.scalars[leaf.payload]);
      case ir::Origin::local_id: return item;
      case ir::Origin::item:
        return static_cast<Bits>(place_[leaf.payload]) + (leaf.payload == 0 ? item : 0);
      default: return static_cast<Bits>(place_[leaf.payload]);
    }
  }

  void run_group() {
    for (ir::Id id = 0; id < function_.values.size(); ++id) {
      if (!function_.values[id].is_leaf()) continue;
      for (std::size_t item = 0; item < size_; ++item)
        value(id, item) = leaf_value(function_.values[id], item);
    }
    for (std::size_t index = 0; index < arrays_.size(); ++index) {
      const ir::Memory& memory = function_.memories[index];
      const std::size_t copies = memory.space == ir::Space::per_item ? size_ : 1;
      arrays_[index].assign(copies * static_cast<std::size_t>(memory.bytes), unwritten);
      std::ranges::copy(std::as_bytes(std::span(memory.contents)), arrays_[index].begin());
    }
    Items items(function_.group
                    ? size_
                    : std::min(size_, static_cast<std::size_t>(dispatch_.count[0] - place_[0])));
    std::iota(items.begin(), items.end(), 0);
    Jumped jumped;
    run(function_.body, items, jumped);
  }

  std::span<std::byte> bytes_of(std::uint32_t index, std::size_t item) {
    const ir::Memory& memory = function_.memories[index];
    if (memory.space == ir::Space::global) {
      const backend::BufferArgument& buffer = dispatch_.buffers[memory.argument];
      return {runtime::host_address(buffer), static_cast<std::size_t>(buffer.bytes)};
    }
    const auto bytes = static_cast<std::size_t>(memory.bytes);
    return std::span(arrays_[index])
        .subspan(memory.space == ir::Space::per_item ? item * bytes : 0, bytes);
  }

  [[noreturn]] void report_out_of_bounds(const ir::Statement& access, std::size_t item,
                                         std::int64_t index, std::size_t count) const {
    const ir::Memory& memory = function_.memories[access.target];
    constexpr std::array spaces{"", "a shared array", "a private array", "a table"};
    const std::string what = memory.space == ir::Space::global
                                 ? fmt::format("buffer argument {}", memory.argument + 1)
                                 : spaces[static_cast<std::size_t>(memory.space)];
    const std::string who =
        function_.group
            ? fmt::format("item {} of group ({}, {}, {})", item, place_[0], place_[1], place_[2])
            : fmt::format("item ({}, {}, {})", place_[0] + static_cast<std::int64_t>(item),
                          place_[1], place_[2]);
    throw ir::KernelError(
        access.where,
        fmt::format("out of bounds: {} {} {} number {} of {}, which has {}", who,
                    access.kind == ir::Kind::load ? "reads" : "writes",
                    ir::name_of(function_.accessed_type(access)), index, what, count));
  }

  /// The bytes that an access of `width` elements touches. A wide load may reach past the end.
  std::span<std::byte> touched(const ir::Statement& access, std::size_t item, std::size_t width) {
    const auto size = static_cast<std::size_t>(ir::size_of(function_.accessed_type(access)));
    const std::span<std::byte> all = bytes_of(access.target, item);
    const Bits index = value(access.operands[0], item) + static_cast<Bits>(access.offset);
    const std::size_t count = (all.size() + size - 1) / size;
    if (index >= count || (access.kind != ir::Kind::load && (index + width) * size > all.size())) {
      report_out_of_bounds(access, item, static_cast<std::int64_t>(index), count);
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
    const std::size_t width = statement.operands.size() - 1;
    const std::span<std::byte> bytes = touched(statement, item, width);
    const std::size_t size = bytes.size() / width;
    for (std::size_t k = 0; k < width; ++k)
      std::memcpy(&bytes[k * size], &value(statement.operands[k + 1], item), size);
  }

  std::array<Bits, 3> operand_values(const ir::Statement& statement, std::size_t item) {
    std::array<Bits, 3> bits{};
    for (std::size_t k = 0; k < statement.operands.size(); ++k)
      bits[k] = value(statement.operands[k], item);
    return bits;
  }

  void atomic(const ir::Statement& statement, std::size_t item) {
    const std::scoped_lock lock(atomics_mutex);
    const std::span<std::byte> bytes = touched(statement, item, 1);
    load(statement, item);
    const std::array<Bits, 3> operands = operand_values(statement, item);
    const Bits updated =
        ir::evaluate_atomic(statement.atomic, function_.accessed_type(statement),
                            value(statement.results[0], item), operands[1], operands[2]);
    std::memcpy(bytes.data(), &updated, bytes.size());
  }

  Bits exchange(const ir::Statement& statement, std::size_t item) {
    const std::size_t first = item - item % subgroup_width_;
    if (statement.kind == ir::Kind::shuffle)
      return value(statement.operands[0], first + value(statement.operands[1], item));
    Bits votes = 0;
    for (std::size_t lane = 0; lane < subgroup_width_; ++lane)
      votes |= value(statement.operands[0], first + lane) << lane;
    return votes;
  }

  void run_simple(const ir::Statement& statement, std::size_t item) {
    switch (statement.kind) {
      case ir::Kind::compute:
        value(statement.results[0], item) =
            ir::evaluate(statement.op, function_.type(statement.results[0]),
                         function_.type(statement.operands[0]), operand_values(statement, item));
        break;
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
    items.insert(items.end(), more.begin(), more.end());
    more.clear();
  }

  /// Moves the items for which `leaves` holds from `items` to the end of `left`.
  template <class Predicate>
  static void split_off(Items& items, Items& left, Predicate leaves) {
    std::ranges::copy_if(items, std::back_inserter(left), leaves);
    std::erase_if(items, leaves);
  }

  void run_branch(const ir::Statement& branch, Items& items, Jumped& jumped) {
    Items others;
    split_off(items, others,
              [&](std::size_t item) { return value(branch.operands[0], item) == 0; });
    run(branch.regions[0], items, jumped);
    run(branch.regions[1], others, jumped);
    join(items, others);
  }

  /// Starts or advances the counters, and moves the items that have finished to `done`.
  void count(const ir::Statement& loop, bool first_turn, Items& items, Items& done) {
    const ir::Id counter = loop.results[0];
    const ir::Type type = function_.type(counter);
    for (const std::size_t item : items) {
      value(counter, item) =
          first_turn ? value(loop.operands[0], item)
                     : ir::normalize(type, value(counter, item) + value(loop.operands[2], item));
    }
    const bool counts_down = function_.counts_down(loop);
    split_off(items, done, [&](std::size_t item) {
      const ir::Int128 at = ir::integer_value(type, value(counter, item));
      const ir::Int128 end = ir::integer_value(type, value(loop.operands[1], item));
      return counts_down ? at <= end : at >= end;
    });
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
      switch (statement.kind) {
        case ir::Kind::branch: run_branch(statement, items, jumped); break;
        case ir::Kind::loop:
        case ir::Kind::counted_loop: run_loop(statement, items); break;
        case ir::Kind::break_loop: join(jumped.broke, items); break;
        case ir::Kind::continue_loop: join(jumped.continued, items); break;
        case ir::Kind::exit_kernel: items.clear(); break;
        default:
          for (const std::size_t item : items) run_simple(statement, item);
      }
    }
  }

  const ir::Function& function_;
  const backend::Dispatch& dispatch_;
  std::size_t subgroup_width_;
  std::size_t size_;
  /// The group's place in the dispatch, or that of the batch's first item.
  Position place_{};
  std::vector<Bits> values_;
  std::vector<Bits> variables_;
  std::vector<std::vector<std::byte>> arrays_;
};

}  // namespace

void interpret(const ir::Function& function, const backend::Dispatch& dispatch,
               int subgroup_width) {
  Interpreter(function, dispatch, subgroup_width).run();
}

}  // namespace crosslane::check
