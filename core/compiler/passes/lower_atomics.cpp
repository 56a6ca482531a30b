#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

namespace crosslane::passes {
namespace {

class AtomicLowerer : public Rewriter {
 public:
  AtomicLowerer(const ir::Function& input, Instructions instructions)
      : Rewriter(input), instructions_(instructions) {}

 private:
  ir::Id as(ir::Type type, ir::Id value) { return out.compute(ir::Op::bit_cast, type, {value}); }

  ir::Id add_by_swapping(ir::Statement access, ir::Type real, ir::Type bits) {
    const ir::Id index = access.operands[0];
    const ir::Id addend = access.operands[1];
    access.atomic = ir::AtomicOp::load;
    access.operands = {index};
    const std::uint32_t seen = out.declare(out.append(access, bits));

    out.open({.kind = ir::Kind::loop});
    const ir::Id expected = out.read(seen);
    access.atomic = ir::AtomicOp::compare_exchange;
    access.operands = {index, expected,
                       as(bits, out.binary(ir::Op::add, as(real, expected), addend))};
    const ir::Id found = out.append(access, bits);
    out.if_then(out.binary(ir::Op::equal, found, expected),
                [&] { out.append({.kind = ir::Kind::break_loop}); });
    out.write(seen, found);
    out.close();
    return out.read(seen);
  }

  ir::Id relaxed(ir::Statement access, ir::Type type) {
    access.order = Order::relaxed;
    if (access.atomic == ir::AtomicOp::store) access.atomic = ir::AtomicOp::exchange;
    const bool adds = access.atomic == ir::AtomicOp::add;
    const bool is_shared = in.memories[access.target].space == ir::Space::shared;
    const bool is_native =
        is_shared ? instructions_.adds_shared_floats : instructions_.adds_global_floats;
    if (!ir::is_float(type) || (adds && is_native)) return out.append(access, type);

    const ir::Type bits = ir::unsigned_of_size(ir::size_of(type));
    if (adds) return as(type, add_by_swapping(access, type, bits));
    for (ir::Id& value : std::span(access.operands).subspan(1)) value = as(bits, value);
    return as(type, out.append(access, bits));
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.kind != ir::Kind::atomic) return copy(statement);
    const auto fence_for = [&](Order order) {
      if (statement.order != order && statement.order != Order::acquire_release) return;
      out.append({.kind = ir::Kind::fence, .scope = statement.scope});
    };
    fence_for(Order::release);
    define(statement, relaxed(header_of(statement), in.accessed_type(statement)));
    fence_for(Order::acquire);
  }

  Instructions instructions_;
};

}  // namespace

ir::Function lower_atomics(const ir::Function& function, Instructions instructions) {
  return AtomicLowerer(function, instructions).run();
}

}  // namespace crosslane::passes
