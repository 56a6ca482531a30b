#include "core/compiler/passes/byte_runs.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>
#include <map>

namespace crosslane::passes {
namespace {

class ByteRunMerger : public Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  static constexpr int word_bytes = 4;
  /// A shorter run saves too few loads to pay for the shifts.
  static constexpr std::int64_t shortest_run = 6;

  /// Every word that is read holds a byte of the run, and so lies in the aligned memory.
  std::vector<ir::Id> load_in_fours(const ByteRun& run) {
    const ir::Statement& model = *run.loads.front();
    const ir::Id start = out.with_constant(ir::Op::add, operand(model, 0), run.first);
    const ir::Id first_word = out.with_constant(ir::Op::shift_right, start, 2);
    const auto load = [&](ir::Id index, std::int64_t offset) {
      const ir::Id word = out.append(
          {.kind = ir::Kind::load, .operands = {index}, .target = model.target, .offset = offset},
          ir::Type::u32);
      return out.convert(word, ir::Type::u64);
    };
    const std::int64_t count = (run.count + word_bytes - 1) / word_bytes;
    std::vector<ir::Id> loaded;
    loaded.reserve(count + 1);
    for (std::int64_t k = 0; k < count; ++k) loaded.push_back(load(first_word, k));
    const ir::Id end = out.with_constant(ir::Op::add, start, run.count - 1);
    const bool may_reach_further = run.count % word_bytes != 1;
    loaded.push_back(may_reach_further ? load(out.with_constant(ir::Op::shift_right, end, 2), 0)
                                       : loaded.back());

    const ir::Id skipped = out.with_constant(ir::Op::bit_and, start, word_bytes - 1);
    const ir::Id shift =
        out.convert(out.with_constant(ir::Op::multiply, skipped, 8), ir::Type::u64);
    std::vector<ir::Id> words;
    words.reserve(count);
    for (std::int64_t k = 0; k < count; ++k) {
      const ir::Id upper = out.with_constant(ir::Op::shift_left, loaded[k + 1], 32);
      const ir::Id both = out.binary(ir::Op::bit_or, upper, loaded[k]);
      words.push_back(out.convert(out.binary(ir::Op::shift_right, both, shift), ir::Type::u32));
    }
    return words;
  }

  void merge(const ByteRun& run) {
    const std::vector<ir::Id> words = load_in_fours(run);
    for (const ir::Statement* load : run.loads) {
      const std::int64_t place = load->offset - run.first;
      const ir::Id bits = out.with_constant(ir::Op::shift_right, words[place / word_bytes],
                                            ir::Int128{place % word_bytes} * 8);
      define(*load, out.convert(bits, in.accessed_type(*load)));
    }
  }

  void rewrite_region(const ir::Region& region) override {
    const std::vector<ByteRun> runs = find_byte_runs(in, region, shortest_run);
    std::map<const ir::Statement*, const ByteRun*> run_of;
    for (const ByteRun& run : runs) {
      if (!in.memories[run.loads.front()->target].aligned) continue;
      for (const ir::Statement* load : run.loads) run_of[load] = &run;
    }
    for (const ir::Statement& statement : region) {
      out.at(statement.where);
      const auto found = run_of.find(&statement);
      if (found == run_of.end()) {
        copy(statement);
      } else if (&statement == std::ranges::min(found->second->loads)) {
        merge(*found->second);
      }
    }
  }
};

}  // namespace

ir::Function merge_byte_runs(const ir::Function& function) { return ByteRunMerger(function).run(); }

}  // namespace crosslane::passes
