#include "core/compiler/ir/text/declarations.hpp"

#include "core/compiler/ir/verify.hpp"

#include <fmt/core.h>

namespace crosslane::ir::text {
namespace {

constexpr std::size_t most_declarations = 10'000;
/// Far beyond any device's limits, and small enough for sums and products not to overflow.
constexpr std::int64_t most_group_items = 1 << 20;
constexpr std::int64_t most_array_bytes = std::int64_t{1} << 48;

class DeclarationParser {
 public:
  DeclarationParser(Reader& reader, Names& names) : in_(reader), names_(names) {}

  Signature run() && {
    in_.expect("kernel");
    out_.name = in_.string();
    out_.where = in_.location();
    in_.next_line();
    for (std::size_t count = 1; !in_.has_results() && parse_declaration(); ++count) {
      if (count > most_declarations)
        in_.fail(fmt::format("a kernel has at most {} declarations", most_declarations));
      if (const std::optional<Flaw> flaw = find_flaw(out_)) in_.fail(flaw->cause);
      in_.next_line();
    }
    return std::move(out_);
  }

 private:
  bool parse_declaration() {
    if (const std::optional<Role> role = in_.take(role_words)) {
      parse_scalar(*role);
    } else if (const std::optional<Space> space = in_.take(space_words)) {
      parse_memory(*space);
    } else if (in_.take("group")) {
      parse_group();
    } else if (in_.take("subgroup_width")) {
      out_.subgroup_width = in_.number(1);
    } else if (in_.take("position_limit")) {
      out_.position_limit = in_.number(1, Signature{}.position_limit);
    } else if (in_.take("assume")) {
      parse_assumption();
    } else if (in_.take("tunable")) {
      parse_tunable();
    } else if (in_.take("variant")) {
      SizeVariant& variant = out_.variants.emplace_back(SizeVariant{in_.string(), names_.scalar()});
      variant.facts = parse_facts(out_.scalars[variant.slot].type);
    } else {
      return false;
    }
    return true;
  }

  /// One to three; the rest are 1.
  std::array<std::int64_t, 3> parse_sizes(std::int64_t most) {
    std::array<std::int64_t, 3> sizes{in_.number(1, most), 1, 1};
    for (std::size_t d = 1; d < 3 && type_of_literal(in_.peek()); ++d)
      sizes[d] = in_.number(1, most);
    return sizes;
  }

  void parse_group() {
    if (out_.group) in_.fail("the group is declared twice");
    GroupShape& group = out_.group.emplace(GroupShape{.sized_at_launch = in_.take("at_launch")});
    if (group.sized_at_launch) return;
    const auto size = parse_sizes(most_group_items);
    if (size[0] * size[1] * size[2] > most_group_items)
      in_.fail(fmt::format("a group has at most {} items", most_group_items));
    std::ranges::copy(size, group.size.begin());
    group.covers = in_.take("covers") ? parse_sizes(INT64_MAX) : size;
  }

  void parse_scalar(Role role) {
    const std::string_view name = in_.word("a name");
    ScalarArgument scalar{.type = role == Role::user ? in_.type() : Type::i64, .role = role};
    if (role == Role::pitch) {
      in_.expect("element");
      scalar.element_bytes = in_.number(1);
    }
    names_.define(name, {.sort = Names::Sort::leaf,
                         .number = static_cast<std::uint32_t>(out_.scalars.size()),
                         .type = scalar.type});
    out_.scalars.push_back(scalar);
  }

  Facts parse_facts(Type type) {
    if (!is_integer(type)) in_.fail("only integers have ranges");
    const auto number = [&] { return integer_value(type, in_.constant(type)); };
    if (in_.take("is")) return Facts::of_constant(number());
    in_.expect("in");
    Facts facts{.min = number()};
    in_.expect("to");
    facts.max = number();
    if (facts.max < facts.min) in_.fail("the range is empty");
    if (in_.take("zero_bits")) facts.zero_bits = in_.number(0, 64);
    return facts;
  }

  void parse_assumption() {
    std::vector<std::uint32_t> slots{names_.scalar()};
    while (in_.take(",")) slots.push_back(names_.scalar());
    const Type type = out_.scalars[slots[0]].type;
    const Facts facts = parse_facts(type);
    for (const std::uint32_t slot : slots) {
      if (out_.scalars[slot].type != type)
        in_.fail("the arguments of one assumption must have one type");
      out_.scalars[slot].facts = facts;
    }
  }

  void parse_tunable() {
    PassTunable& tunable = out_.tunables.emplace_back(PassTunable{in_.string()});
    tunable.value = in_.number(INT32_MIN);
    in_.expect("of");
    do {
      tunable.candidates.push_back(in_.number(INT32_MIN));
    } while (in_.take(","));
  }

  Amount parse_amount() {
    if (type_of_literal(in_.peek())) return {.fixed = in_.number(INT64_MIN, INT64_MAX)};
    return {.slot = names_.scalar()};
  }

  /// What depends on the space.
  Memory parse_storage(Space space) {
    Memory memory{.space = space};
    if (space == Space::global) {
      memory.access = in_.take(access_words).value_or(Access::read_write);
      memory.argument = in_.take("argument") ? in_.number(0, UINT32_MAX) : buffers_;
      ++buffers_;
    } else if (space == Space::constant) {
      const Type type = in_.type();
      do {
        const Bits bits = in_.constant(type);
        memory.contents.append(reinterpret_cast<const char*>(&bits), size_of(type));
      } while (in_.take(","));
      memory.access = Access::read;
      memory.bytes = std::ssize(memory.contents);
    } else if (in_.take("at_launch")) {
      memory.sized_at_launch = true;
    } else {
      in_.expect("bytes");
      memory.bytes = in_.number(1, most_array_bytes);
    }
    return memory;
  }

  void parse_memory(Space space) {
    names_.define(in_.word("a name"),
                  {Names::Sort::memory, static_cast<std::uint32_t>(out_.memories.size())});
    Memory& memory = out_.memories.emplace_back(parse_storage(space));
    memory.aligned = in_.take("aligned");
    memory.may_alias = in_.take("may_alias");
    if (in_.take("in_loops")) memory.loops_around = in_.number(0);
    if (in_.take("element")) memory.element_bytes = in_.number(1);
    while (in_.take("axis")) {
      Axis& axis = memory.axes.emplace_back(Axis{parse_amount()});
      if (in_.take("stride")) axis.stride = parse_amount();
    }
  }

  Reader& in_;
  Names& names_;
  /// Without code; the verifier takes a function.
  Function out_;
  std::uint32_t buffers_ = 0;
};

}  // namespace

Signature parse_declarations(Reader& reader, Names& names) {
  return DeclarationParser(reader, names).run();
}

}  // namespace crosslane::ir::text
