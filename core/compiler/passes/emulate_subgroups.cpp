#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

namespace crosslane::passes {
namespace {

class SubgroupEmulator : public Rewriter {
 public:
  SubgroupEmulator(const ir::Function& input, int width) : Rewriter(input), width_(width) {}

 private:
  /// One array for each type serves the whole kernel.
  std::uint32_t exchange_array(ir::Type type) {
    const auto [entry, is_new] = arrays_.try_emplace(type);
    if (is_new) {
      const std::int64_t items = in.group.value_or(ir::GroupShape{}).items();
      entry->second = out.add_memory(
          {.space = ir::Space::shared, .bytes = items * ir::size_of(type), .aligned = true});
    }
    return entry->second;
  }

  ir::Id read_lane(ir::Type type, ir::Id lane) {
    const ir::Id first = out.with_constant(ir::Op::bit_and, out.local_id(), -width_);
    return out.load(exchange_array(type), out.binary(ir::Op::add, first, lane), type);
  }

  void publish(ir::Id value) {
    out.store(exchange_array(out.type(value)), out.local_id(), value);
    out.append({.kind = ir::Kind::barrier});
  }

  ir::Id gather_ballot() {
    const std::uint32_t bits = out.declare(out.integer(ir::Type::u64, 0));
    const auto number = [&](int value) { return out.integer(ir::Type::i32, value); };
    const ir::Id lane = out.open(
        {.kind = ir::Kind::counted_loop, .operands = {number(0), number(width_), number(1)}});
    const ir::Id vote = out.convert(read_lane(ir::Type::u32, lane), ir::Type::u64);
    const ir::Id bit = out.binary(ir::Op::shift_left, vote, out.convert(lane, ir::Type::u64));
    out.write(bits, out.binary(ir::Op::bit_or, out.read(bits), bit));
    out.close();
    return out.read(bits);
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.kind == ir::Kind::shuffle) {
      publish(operand(statement, 0));
      define(statement, read_lane(in.type(statement.results[0]), operand(statement, 1)));
    } else if (statement.kind == ir::Kind::ballot) {
      publish(out.convert(operand(statement, 0), ir::Type::u32));
      define(statement, gather_ballot());
    } else {
      return copy(statement);
    }
    out.append({.kind = ir::Kind::barrier});  // The next exchange reuses the array.
  }

  int width_;
  std::map<ir::Type, std::uint32_t> arrays_;
};

}  // namespace

ir::Function emulate_subgroups(const ir::Function& function, int width) {
  return SubgroupEmulator(function, width).run();
}

}  // namespace crosslane::passes
