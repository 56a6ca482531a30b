#include "core/compiler/passes/choices.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>

namespace crosslane::passes {
namespace {

ir::Signature with_wider_groups(ir::Signature signature) {
  if (signature.group) signature.group->covers[0] *= chosen_count(signature, Choice::tile_turns);
  return signature;
}

/// A few groups for each compute unit do the work of all, and the others end at once. Each group of
/// the result stands for `tile_turns` of the input's, along x.
class AtomicPrivatizer : public Rewriter {
 public:
  AtomicPrivatizer(const ir::Function& input, const Request& request)
      : Rewriter(input, with_wider_groups(input)),
        request_(request),
        threads_(input.group.value_or(ir::GroupShape{}).items()) {}

 private:
  using Id = ir::Id;
  using Op = ir::Op;
  static constexpr ir::Type i32 = ir::Type::i32;
  static constexpr std::size_t most_sums = 4;

  /// The private copy of a memory, and one of the operations on that.
  struct Copy {
    std::uint32_t shared = 0;
    const ir::Statement* model = nullptr;
  };

  /// One element that all items add into, which gets a variable in each thread.
  struct Sum {
    std::uint32_t variable = 0;
    const ir::Statement* model = nullptr;
  };

  Id rewrite_leaf(const ir::ValueInfo& leaf) override {
    if (leaf.origin == ir::Origin::group_id) return group_[leaf.payload];
    const bool is_first_group = leaf.origin == ir::Origin::scalar_argument &&
                                leaf.payload >= ir::slot::first_group &&
                                leaf.payload < ir::slot::first_free;
    return is_first_group ? out.integer(ir::Type::i64, 0) : Rewriter::rewrite_leaf(leaf);
  }

  [[nodiscard]] const Sum* sum_for(const ir::Statement& atomic) const {
    const auto found = std::ranges::find_if(sums_, [&](const Sum& sum) {
      return sum.model->target == atomic.target && sum.model->operands[0] == atomic.operands[0];
    });
    return found == sums_.end() ? nullptr : &*found;
  }

  static Op combination(const ir::Statement& atomic) {
    return ir::atomic_table[atomic.atomic].combine.value_or(Op::add);
  }

  Id identity(const ir::Statement& atomic) {
    const ir::Type type = in.accessed_type(atomic);
    switch (combination(atomic)) {
      case Op::min: return out.integer(type, ir::highest(type));
      case Op::max: return out.integer(type, ir::lowest(type));
      case Op::bit_and: return out.integer(type, -1);
      default: return ir::is_float(type) ? out.real(type, -0.0) : out.integer(type, 0);
    }
  }

  /// In scalars, with the gaps between its rows.
  Id span_of(const ir::Statement& atomic) {
    const ir::Memory& memory = in.memories[atomic.target];
    Id span = out.integer(ir::Type::i64, 1);
    Id is_empty = out.integer(ir::Type::boolean, 0);
    for (const ir::Axis& axis : memory.axes) {
      const Id last = out.with_constant(Op::add, out.amount(axis.extent), -1);
      span = out.binary(Op::add, span, out.binary(Op::multiply, last, out.amount(axis.stride)));
      is_empty = out.binary(Op::bit_or, is_empty, out.with_constant(Op::less, last, 0));
    }
    const int scalars = memory.element_bytes / ir::size_of(in.accessed_type(atomic));
    return out.select(is_empty, out.integer(i32, 0),
                      out.with_constant(Op::multiply, out.convert(span, i32), scalars));
  }

  template <class Body>
  void repeat(Id begin, Id end, int step, Body body) {
    body(out.open(
        {.kind = ir::Kind::counted_loop, .operands = {begin, end, out.integer(i32, step)}}));
    out.close();
  }

  /// What is still the identity may lie where no item would have gone.
  void hand_on(const ir::Statement& model, Id index, Id value) {
    const ir::Type type = out.type(value);
    const auto bits = [&](Id id) {
      return ir::is_float(type)
                 ? out.compute(Op::bit_cast, ir::unsigned_of_size(ir::size_of(type)), {id})
                 : id;
    };
    const Id own = bits(value);
    out.if_then(out.binary(Op::not_equal, own, bits(identity(model))), [&] {
      out.append({.kind = ir::Kind::atomic,
                  .operands = {index, value},
                  .target = model.target,
                  .atomic = model.atomic},
                 type);
    });
  }

  std::uint32_t add_shared(std::int64_t bytes) {
    return out.add_memory({.space = ir::Space::shared, .bytes = bytes, .aligned = true});
  }

  void make_copies() {
    const std::vector<std::uint32_t> tallied = tallied_memories(in);
    ir::for_each_statement(in.body, [&](const ir::Statement& atomic) {
      if (atomic.kind != ir::Kind::atomic || !request_.variant.has_small_tally(atomic.target) ||
          std::ranges::count(tallied, atomic.target) == 0 || sum_for(atomic) != nullptr)
        return;
      if (in.integer_constant(atomic.operands[0]) && sums_.size() < most_sums) {
        sums_.push_back({out.declare(identity(atomic)), &atomic});
      } else if (!copies_.contains(atomic.target)) {
        copies_[atomic.target] = {add_shared(request_.variant.tally_bytes), &atomic};
        repeat(out.local_id(), span_of(atomic), threads_, [&](Id index) {
          out.store(copies_[atomic.target].shared, index, identity(atomic));
        });
      }
    });
  }

  void hand_on_copies() {
    std::vector<std::uint32_t> parts;
    for (const auto& [variable, atomic] : sums_) {
      parts.push_back(add_shared(std::int64_t{threads_} * ir::size_of(in.accessed_type(*atomic))));
      out.store(parts.back(), out.local_id(), out.read(variable));
    }
    out.append({.kind = ir::Kind::barrier});
    for (const auto& entry : copies_) {
      const Copy& copy = entry.second;
      repeat(out.local_id(), span_of(*copy.model), threads_, [&](Id index) {
        hand_on(*copy.model, index, out.load(copy.shared, index, in.accessed_type(*copy.model)));
      });
    }
    for (std::size_t k = 0; k < sums_.size(); ++k) {
      const ir::Statement& atomic = *sums_[k].model;
      out.if_then(out.with_constant(Op::equal, out.local_id(), 0), [&] {
        const std::uint32_t total = out.declare(identity(atomic));
        repeat(out.integer(i32, 0), out.integer(i32, threads_), 1, [&](Id thread) {
          const Id part = out.load(parts[k], thread, in.accessed_type(atomic));
          out.write(total, out.binary(combination(atomic), out.read(total), part));
        });
        hand_on(atomic, operand(atomic, 0), out.read(total));
      });
    }
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.kind != ir::Kind::atomic) return copy(statement);
    if (const Sum* const sum = sum_for(statement)) {
      const Id earlier = out.read(sum->variable);
      return out.write(sum->variable,
                       out.binary(combination(statement), earlier, operand(statement, 1)));
    }
    if (!copies_.contains(statement.target)) return copy(statement);
    ir::Statement header = header_of(statement);
    header.target = copies_.at(statement.target).shared;
    header.scope = Scope::group;
    emit(statement, std::move(header));
  }

  Id groups(std::uint32_t axis) {
    return out.convert(out.argument(ir::slot::group_count + axis), i32);
  }

  void run_tile(Id tile) {
    const Id row = out.binary(Op::divide, tile, groups(0));
    const std::array place{out.binary(Op::remainder, tile, groups(0)),
                           out.binary(Op::remainder, row, groups(1)),
                           out.binary(Op::divide, row, groups(1))};
    const int turns = chosen_count(in, Choice::tile_turns);
    repeat(out.integer(i32, 0), out.integer(i32, turns), 1, [&](Id turn) {
      const Id across = out.binary(Op::add, out.with_constant(Op::multiply, place[0], turns), turn);
      for (std::size_t axis = 0; axis < 3; ++axis)
        group_[axis] = out.convert(axis == 0 ? across : place[axis], ir::Type::i64);
      rewrite_region(in.body);
    });
  }

  void rewrite_body() override {
    Id own = out.integer(i32, 0);
    Id tiles = out.integer(i32, 1);
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      const Id group = out.convert(out.group_index(axis), i32);
      own = out.binary(Op::add, own, out.binary(Op::multiply, group, tiles));
      tiles = out.binary(Op::multiply, tiles, groups(axis));
    }
    const int working =
        request_.traits.compute_units * (request_.traits.real_shared_memory ? 6 : 4);
    const Id share = out.with_constant(
        Op::add, out.with_constant(Op::divide, out.with_constant(Op::add, tiles, -1), working), 1);
    out.if_then(out.with_constant(Op::not_equal, out.binary(Op::remainder, own, share), 0),
                [&] { out.append({.kind = ir::Kind::exit_kernel}); });
    make_copies();
    out.append({.kind = ir::Kind::barrier});
    repeat(own, out.binary(Op::min, out.binary(Op::add, own, share), tiles), 1,
           [&](Id tile) { run_tile(tile); });
    hand_on_copies();
  }

  const Request& request_;
  int threads_;
  std::array<Id, 3> group_{};
  std::map<std::uint32_t, Copy> copies_;
  std::vector<Sum> sums_;
};

}  // namespace

std::vector<std::uint32_t> tallied_memories(const ir::Function& function) {
  const std::vector<bool> used = ir::used_values(function);
  std::map<std::uint32_t, const ir::Statement*> first;
  std::vector<bool> has_other_use(function.memories.size());
  ir::for_each_statement(function.body, [&](const ir::Statement& access) {
    if (!access.is_access()) return;
    const ir::Statement& model = *first.try_emplace(access.target, &access).first->second;
    const bool only_accumulates = access.kind == ir::Kind::atomic &&
                                  ir::atomic_table[access.atomic].combine &&
                                  access.order == Order::relaxed && !used[access.results[0]] &&
                                  access.atomic == model.atomic &&
                                  function.accessed_type(access) == function.accessed_type(model);
    if (!only_accumulates) has_other_use[access.target] = true;
  });
  std::vector<std::uint32_t> tallied;
  for (const auto& [memory, model] : first) {
    const ir::Memory& declared = function.memories[memory];
    if (!has_other_use[memory] && declared.space == ir::Space::global && !declared.axes.empty())
      tallied.push_back(memory);
  }
  return tallied;
}

ir::Function privatize_atomics(ir::Function function, const Request& request) {
  if (chosen(function, Choice::private_atomics) != 0)
    function = AtomicPrivatizer(function, request).run();
  return function;
}

}  // namespace crosslane::passes
