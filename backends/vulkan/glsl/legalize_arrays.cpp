#include "backends/vulkan/glsl/passes.hpp"
#include "core/compiler/emit/statements.hpp"
#include "core/compiler/passes/exact/term.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>
#include <bit>
#include <set>

namespace crosslane::vulkan {
namespace {

/// The type of an array's elements: its own if that will do, else unsigned words.
std::optional<ir::Type> word_type_of(const ir::Function& function, std::uint32_t memory) {
  const ir::Space space = function.memories[memory].space;
  if (space != ir::Space::shared && space != ir::Space::per_item) return {};
  std::set<ir::Type> types;
  int smallest = 8;
  bool has_long_atomic = false;
  ir::for_each_statement(function.body, [&](const ir::Statement& access) {
    if (!access.is_access() || access.target != memory) return;
    const ir::Type type = function.accessed_type(access);
    types.insert(type);
    smallest = std::min(smallest, ir::size_of(type));
    has_long_atomic |= access.kind == ir::Kind::atomic && ir::size_of(type) == 8;
  });
  if (types.size() == 1 && smallest >= 4) return *types.begin();
  return smallest == 8 || has_long_atomic ? ir::Type::u64 : ir::Type::u32;
}

class ArrayLegalizer : public passes::Rewriter {
 public:
  explicit ArrayLegalizer(const ir::Function& input) : Rewriter(input) {
    for (std::uint32_t memory = 0; memory < input.memories.size(); ++memory)
      word_types_.push_back(word_type_of(input, memory));
  }

 private:
  using Term = passes::exact::Term;
  using AtomicOp = ir::AtomicOp;

  /// An element of `type` that begins `shift` bits into the word at `index`.
  struct Field {
    std::uint32_t memory;
    ir::Type type;
    Term index, shift;

    [[nodiscard]] ir::Type word() const { return shift.type(); }
    [[nodiscard]] Term mask() const {
      return shift.like(~0ULL >> (64 - ir::bits_of(type))) << shift;
    }
  };

  Field field_of(const ir::Statement& access, ir::Type word, std::size_t element) {
    const ir::Type type = in.accessed_type(access);
    const Term index =
        Term(out, operand(access, 0)) + (access.offset + static_cast<std::int64_t>(element));
    if (ir::size_of(type) > ir::size_of(word))
      return {access.target, type, index * 2, {out, out.integer(word, 0)}};
    const auto per_word = static_cast<unsigned>(ir::size_of(word) / ir::size_of(type));
    return {access.target, type, index >> std::countr_zero(per_word),
            (index & (per_word - 1)).to(word) * ir::bits_of(type)};
  }

  static Term bits_of(const Term& value) {
    return ir::is_float(value.type()) ? value.bits()
                                      : value.to(ir::unsigned_of_size(value.width() / 8));
  }

  static Term from_bits(const Term& bits, ir::Type type) {
    const Term narrowed = bits.to(ir::unsigned_of_size(ir::size_of(type)));
    return ir::is_float(type) ? narrowed.as_real() : narrowed.to(type);
  }

  static Term placed(const Field& field, const Term& value) {
    return bits_of(value).to(field.word()) << field.shift;
  }

  static Term with_field(const Term& word, const Field& field, const Term& value) {
    const Term others = word & ~field.mask();
    return others | placed(field, value);
  }

  Term load_word(const Field& field, int next = 0) {
    return {out, out.load(field.memory, (field.index + next).id(), field.word())};
  }

  Term change_word(const Field& field, AtomicOp op, std::vector<ir::Id> values) {
    values.insert(values.begin(), field.index.id());
    return {out, out.append({.kind = ir::Kind::atomic,
                             .operands = std::move(values),
                             .target = field.memory,
                             .atomic = op},
                            field.word())};
  }

  Term load(const Field& field) {
    const Term first = load_word(field);
    if (ir::size_of(field.type) <= ir::size_of(field.word()))
      return from_bits(first >> field.shift, field.type);
    const Term upper = load_word(field, 1).to(ir::Type::u64) << 32;
    return from_bits(upper | first.to(ir::Type::u64), field.type);
  }

  void store(const Field& field, const Term& value) {
    const int word_bits = ir::bits_of(field.word());
    if (value.width() >= word_bits) {
      for (int k = 0; k < value.width() / word_bits; ++k) {
        const Term part = (bits_of(value) >> (k * word_bits)).to(field.word());
        out.store(field.memory, (field.index + k).id(), part.id());
      }
    } else if (in.memories[field.memory].space == ir::Space::per_item) {
      out.store(field.memory, field.index.id(), with_field(load_word(field), field, value).id());
    } else {
      // Other items may be storing the rest of the word.
      change_word(field, AtomicOp::bit_and, {(~field.mask()).id()});
      change_word(field, AtomicOp::bit_or, {placed(field, value).id()});
    }
  }

  Term after(const ir::Statement& atomic, const Term& old) {
    if (atomic.atomic == AtomicOp::load) return old;
    const Term value(out, mapped(atomic.operands.back()));
    switch (atomic.atomic) {
      case AtomicOp::compare_exchange:
        return choose(old.equals(Term(out, operand(atomic, 1))), value, old);
      case AtomicOp::add: return old + value;
      case AtomicOp::min: return old.apply(ir::Op::min, value);
      case AtomicOp::max: return old.apply(ir::Op::max, value);
      case AtomicOp::bit_and: return old & value;
      case AtomicOp::bit_or: return old | value;
      case AtomicOp::bit_xor: return old ^ value;
      default: return value;
    }
  }

  Term change_by_swapping(const ir::Statement& atomic, const Field& field) {
    const std::uint32_t seen = out.declare(change_word(field, AtomicOp::load, {}).id());
    out.open({.kind = ir::Kind::loop});
    const Term expected(out, out.read(seen));
    const Term changed = after(atomic, from_bits(expected >> field.shift, field.type));
    const Term found = change_word(field, AtomicOp::compare_exchange,
                                   {expected.id(), with_field(expected, field, changed).id()});
    out.if_then(found.equals(expected).id(), [&] { out.append({.kind = ir::Kind::break_loop}); });
    out.write(seen, found.id());
    out.close();
    return from_bits(Term(out, out.read(seen)) >> field.shift, field.type);
  }

  Term change(const ir::Statement& atomic, const Field& field) {
    const bool compares = atomic.atomic == AtomicOp::min || atomic.atomic == AtomicOp::max;
    if (ir::size_of(field.type) < ir::size_of(field.word()) || ir::is_float(field.type) ||
        (compares && ir::is_signed(field.type))) {
      return change_by_swapping(atomic, field);
    }
    std::vector<ir::Id> values;
    for (const ir::Id value : std::span(atomic.operands).subspan(1))
      values.push_back(out.convert(mapped(value), field.word()));
    return change_word(field, atomic.atomic, values).to(field.type);
  }

  /// Drivers join such accesses again.
  void split(const ir::Statement& access) {
    for (std::size_t k = 0; k < emit::elements_of(access); ++k) {
      ir::Statement single = header_of(access);
      single.offset += static_cast<std::int64_t>(k);
      if (access.kind == ir::Kind::load) {
        mapping.values[access.results[k]] = out.append(single, in.accessed_type(access));
      } else {
        single.operands = {single.operands[0], single.operands[k + 1]};
        out.append(single);
      }
    }
  }

  void rewrite(const ir::Statement& statement) override {
    const auto word = statement.is_access() ? word_types_[statement.target] : std::nullopt;
    if (!word) return copy(statement);
    // GLSL refuses a constant index outside an array, even behind a test that keeps all items away.
    if (const auto index = in.integer_constant(statement.operands[0])) {
      const ir::Int128 byte =
          (*index + statement.offset) * ir::size_of(in.accessed_type(statement));
      if (byte < 0 || byte >= std::max<std::int64_t>(in.memories[statement.target].bytes, 1)) {
        ir::Statement at_start = statement;
        at_start.offset = static_cast<std::int64_t>(-*index);
        return rewrite(at_start);
      }
    }
    if (in.accessed_type(statement) == *word)
      return emit::elements_of(statement) == 1 ? copy(statement) : split(statement);
    for (std::size_t k = 0; k < emit::elements_of(statement); ++k) {
      const Field field = field_of(statement, *word, k);
      if (statement.kind == ir::Kind::store) {
        store(field, {out, operand(statement, k + 1)});
      } else {
        const bool loads = statement.kind == ir::Kind::load;
        mapping.values[statement.results[k]] =
            (loads ? load(field) : change(statement, field)).id();
      }
    }
  }

  std::vector<std::optional<ir::Type>> word_types_;
};

}  // namespace

ir::Function legalize_arrays(const ir::Function& function) {
  return ArrayLegalizer(function).run();
}

}  // namespace crosslane::vulkan
