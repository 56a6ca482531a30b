#include "backends/vulkan/glsl/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>

namespace crosslane::vulkan {
namespace {

class LoopUnroller : public passes::Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  void rewrite(const ir::Statement& loop) override {
    if (loop.kind != ir::Kind::counted_loop || loop.unroll < 2 ||
        std::ranges::any_of(loop.regions[0], ir::jumps_out)) {
      return copy(loop);
    }
    const auto begin = in.integer_constant(loop.operands[0]);
    const auto end = in.integer_constant(loop.operands[1]);
    const auto step = in.integer_constant(loop.operands[2]);
    if (!begin || !end || !step || *step <= 0 || *end <= *begin) return copy(loop);
    const ir::Type type = in.type(loop.results[0]);
    constexpr int most_copies = 64;
    const auto copies =
        static_cast<int>(std::min<ir::Int128>({loop.unroll, most_copies, (*end - *begin) / *step}));
    if (copies < 2) return copy(loop);
    const ir::Int128 stride = *step * copies;
    if (*end + stride > ir::highest(type)) return copy(loop);

    const auto turn = [&](ir::Id counter) {
      define(loop, counter);
      rewrite_region(loop.regions[0]);
    };
    const ir::Int128 rest = *end - (*end - *begin) % stride;
    const ir::Id first = out.open({.kind = ir::Kind::counted_loop,
                                   .operands = {out.integer(type, *begin), out.integer(type, rest),
                                                out.integer(type, stride)},
                                   .unroll = 1});
    for (int k = 0; k < copies; ++k) turn(out.with_constant(ir::Op::add, first, *step * k));
    out.close();
    for (ir::Int128 counter = rest; counter < *end; counter += *step)
      turn(out.integer(type, counter));
  }
};

}  // namespace

ir::Function unroll_loops(const ir::Function& function) { return LoopUnroller(function).run(); }

}  // namespace crosslane::vulkan
