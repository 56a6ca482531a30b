#include "core/compiler/ir/variance.hpp"
#include "core/compiler/passes/access_bundles.hpp"
#include "core/compiler/passes/choices.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>
#include <bit>
#include <set>

namespace crosslane::passes {
namespace {

constexpr int word_bytes = 4;

class AccessMerger : public Rewriter {
 public:
  using FindBundles = std::function<std::vector<Bundle>(const ir::Region&)>;

  AccessMerger(const ir::Function& input, FindBundles find)
      : Rewriter(input), find_(std::move(find)) {}

 private:
  using ByOffset = std::map<std::int64_t, const ir::Statement*>;

  /// How many elements of a small type make a 32-bit word; 1 for the other types.
  static int per_word(ir::Type type) { return std::max(word_bytes / ir::size_of(type), 1); }

  /// An access like `model` without values, from `first` on, that counts in words if need be.
  ir::Statement wide_header(const ir::Statement& model, std::int64_t first) {
    const int packed = per_word(in.accessed_type(model));
    const ir::Id index = out.with_constant(ir::Op::shift_right, operand(model, 0),
                                           std::countr_zero(static_cast<unsigned>(packed)));
    return {
        .kind = model.kind, .operands = {index}, .target = model.target, .offset = first / packed};
  }

  void merge_loads(const Bundle& bundle) {
    const ir::Statement& model = *bundle.accesses.front();
    const ir::Type type = in.accessed_type(model);
    const int packed = per_word(type);
    // The smallest aligned block that holds them all. Its gaps are safe to read.
    std::int64_t length = packed;
    const auto outside = [&](const ir::Statement* load) {
      return (load->offset & -length) != (model.offset & -length);
    };
    while (std::ranges::any_of(bundle.accesses, outside)) length *= 2;
    const std::int64_t first = model.offset & -length;

    out.append(wide_header(model, first), packed > 1 ? ir::Type::u32 : type,
               static_cast<std::size_t>(length / packed));
    const std::vector<ir::Id> loaded = out.last_results();
    for (const ir::Statement* load : bundle.accesses) {
      const std::int64_t place = load->offset - first;
      ir::Id value = loaded[static_cast<std::size_t>(place / packed)];
      if (packed > 1) {
        value = out.with_constant(ir::Op::shift_right, value,
                                  ir::Int128{place % packed} * ir::bits_of(type));
      }
      define(*load, out.convert(value, type));
    }
  }

  ir::Id pack_word(const ByOffset& stores, std::int64_t first, ir::Type type) {
    if (per_word(type) == 1) return operand(*stores.at(first), 1);
    ir::Id word = out.integer(ir::Type::u32, 0);
    for (int k = 0; k < per_word(type); ++k) {
      const ir::Id bits =
          out.convert(operand(*stores.at(first + k), 1), ir::unsigned_of_size(ir::size_of(type)));
      const ir::Id placed = out.with_constant(ir::Op::shift_left, out.convert(bits, ir::Type::u32),
                                              ir::Int128{k} * ir::bits_of(type));
      word = out.binary(ir::Op::bit_or, word, placed);
    }
    return word;
  }

  /// Stores must not fill gaps, so a block that has some is halved.
  void merge_stores(const ByOffset& stores, std::int64_t first, std::int64_t length) {
    const auto begin = stores.lower_bound(first);
    const auto count = std::distance(begin, stores.lower_bound(first + length));
    if (count == 0) return;
    const ir::Statement& model = *begin->second;
    const ir::Type type = in.accessed_type(model);
    if (count == 1) return copy(model);
    if (count < length || length < per_word(type)) {
      merge_stores(stores, first, length / 2);
      return merge_stores(stores, first + length / 2, length / 2);
    }
    ir::Statement store = wide_header(model, first);
    for (std::int64_t at = first; at < first + length; at += per_word(type)) {
      store.operands.push_back(pack_word(stores, at, type));
    }
    out.append(std::move(store));
  }

  void merge(const Bundle& bundle, const ir::Statement& access) {
    if (access.kind == ir::Kind::load) {
      if (&access == bundle.accesses.front()) merge_loads(bundle);
    } else if (&access == bundle.accesses.back()) {
      ByOffset stores;
      for (const ir::Statement* store : bundle.accesses) stores[store->offset] = store;
      merge_stores(stores, bundle.first, bundle.length);
    }
  }

  void rewrite_region(const ir::Region& region) override {
    const std::vector<Bundle> bundles = find_(region);
    std::map<const ir::Statement*, const Bundle*> bundle_of;
    for (const Bundle& bundle : bundles) {
      for (const ir::Statement* access : bundle.accesses) bundle_of[access] = &bundle;
    }
    for (const ir::Statement& statement : region) {
      out.at(statement.where);
      const auto found = bundle_of.find(&statement);
      if (found == bundle_of.end()) {
        copy(statement);
      } else {
        merge(*found->second, statement);
      }
    }
  }

  FindBundles find_;
};

enum AccessWidths : std::uint8_t { as_shorts = 1, as_others = 2, as_both_in_one_thread = 4 };

unsigned widths_in(const ir::Function& function, const ir::Region& region, std::uint32_t memory) {
  const auto meet = [](unsigned a, unsigned b) {
    const bool mixes = a != 0 && b != 0 && (a | b) == (as_shorts | as_others);
    return a | b | (mixes ? unsigned{as_both_in_one_thread} : 0U);
  };
  unsigned so_far = 0;
  for (const ir::Statement& statement : region) {
    unsigned own = 0;
    if (statement.is_access() && statement.target == memory)
      own = ir::size_of(function.accessed_type(statement)) == 2 ? as_shorts : as_others;
    for (const ir::Region& inner : statement.regions) own |= widths_in(function, inner, memory);
    so_far = meet(so_far, statement.is_loop() ? meet(own, own) : own);
  }
  return so_far;
}

/// A compiler may take a word and a short for different places, and so reorder their accesses.
bool mixes_shorts_and_words(const ir::Function& function) {
  for (std::uint32_t memory = 0; memory < function.memories.size(); ++memory) {
    const ir::Memory& info = function.memories[memory];
    if (info.space == ir::Space::global && info.access == ir::Access::read_write &&
        (widths_in(function, function.body, memory) & as_both_in_one_thread) != 0)
      return true;
  }
  return false;
}

}  // namespace

ir::Function merge_accesses(const ir::Function& function) {
  bool with_updated_shorts = true;
  const BlockLength aligned = [&](const ir::Statement& access) {
    const ir::Memory& memory = function.memories[access.target];
    // Small types are moved as 32-bit words, and only bytes may alias those.
    const bool may_alias = ir::size_of(function.accessed_type(access)) == 2 &&
                           memory.access == ir::Access::read_write &&
                           (memory.space != ir::Space::global || !with_updated_shorts);
    return may_alias ? 1 : aligned_block_length(function, access);
  };
  const auto find = [&](const ir::Region& region) {
    return find_bundles(function, region, aligned);
  };
  ir::Function merged = AccessMerger(function, find).run();
  with_updated_shorts = !mixes_shorts_and_words(merged);
  return with_updated_shorts ? merged : AccessMerger(function, find).run();
}

ir::Function merge_in_lanes(const ir::Function& function, int lanes) {
  if (chosen(function, Choice::lanes) == 1) return function;
  const ir::Variance variance = ir::analyse_lanes(function, lanes);
  // A CPU needs no alignment, and has better ways for lanes that lie close together.
  const BlockLength own_block = [&](const ir::Statement& access) {
    const ir::Shape& shape = variance.values[access.operands[0]];
    const int size = ir::size_of(function.accessed_type(access));
    const bool is_apart = shape.varying || std::abs(shape.stride) * size >= ir::widest_access;
    const bool is_global = function.memories[access.target].space == ir::Space::global;
    return is_apart && is_global && size >= word_bytes ? ir::widest_access / size : 1;
  };
  const auto has_bad_gaps = [&](const Bundle& bundle) {
    const ir::Statement& model = *bundle.accesses.front();
    std::set<std::int64_t> offsets;
    for (const ir::Statement* access : bundle.accesses) offsets.insert(access->offset);
    const bool may_have_a_gap =
        model.kind == ir::Kind::load && aligned_block_length(function, model) == 4;
    return std::ssize(offsets) < bundle.length - (may_have_a_gap ? 1 : 0);
  };
  const auto find = [&](const ir::Region& region) {
    std::vector<Bundle> bundles = find_bundles(function, region, own_block);
    std::erase_if(bundles, has_bad_gaps);
    return bundles;
  };
  return AccessMerger(function, find).run();
}

}  // namespace crosslane::passes
