#include "core/compiler/ir/text/text.hpp"
#include "core/compiler/ir/text/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>

namespace crosslane::ir {
namespace text {
namespace {

std::string in_quotes(std::string_view raw) {
  std::string quoted = "\"";
  for (const char c : raw) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
    quoted +=
        is_plain ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return quoted + '"';
}

class Printer {
 public:
  Printer(const Function& function, Locations locations)
      : function_(function),
        locations_(locations),
        used_(used_values(function)),
        values_(function.values.size()),
        variables_(function.variables.size()) {}

  std::string run() && {
    put("kernel {}", in_quotes(function_.name));
    end_line(function_.where);
    print_launch();
    print_scalars();
    for (std::uint32_t memory = 0; memory < function_.memories.size(); ++memory)
      print_memory(memory);
    print_choices();
    out_ += '\n';
    print_region(function_.body);
    return std::move(out_);
  }

 private:
  using Values = std::span<const Id>;

  template <class... Parts>
  void put(fmt::format_string<Parts...> pattern, Parts&&... parts) {
    fmt::format_to(std::back_inserter(out_), pattern, std::forward<Parts>(parts)...);
  }

  /// A location holds until the next one, and so does its file.
  void end_line(Location where) {
    if (locations_ == Locations::shown && where != where_) {
      put("  @{}", where.is_known() ? "" : " unknown");
      for (Location link = where; link.is_known(); link = link.caller()) {
        if (link != where) put(" from");
        if (link.file() != file_) put(" {}", in_quotes(file_ = link.file()));
        put(" {}", link.line());
        if (link.column() != 0) put(":{}", link.column());
      }
      where_ = where;
    }
    out_ += '\n';
  }

  static std::string given_name(Origin origin, std::uint64_t payload) {
    return std::ranges::find_if(given_values(),
                                [&](const Given& given) {
                                  return given.origin == origin && given.payload == payload;
                                })
        ->name;
  }

  [[nodiscard]] std::string scalar_name(std::uint64_t number) const {
    if (number < slot::first_free) return given_name(Origin::scalar_argument, number);
    return fmt::format("{}{}", role_words[function_.scalars[number].role].name,
                       number - slot::first_free);
  }

  [[nodiscard]] std::string memory_name(std::uint32_t memory) const {
    return fmt::format("{}{}", space_words[function_.memories[memory].space].name, memory);
  }

  [[nodiscard]] std::string amount_text(const Amount& amount) const {
    return amount.slot ? scalar_name(*amount.slot) : fmt::to_string(amount.fixed);
  }

  void print_launch() {
    if (const std::optional<GroupShape>& group = function_.group) {
      put("group {}",
          group->sized_at_launch ? "at_launch" : fmt::format("{}", fmt::join(group->size, " ")));
      if (!std::ranges::equal(group->size, group->covers))
        put(" covers {}", fmt::join(group->covers, " "));
      put("\n");
    }
    if (function_.subgroup_width != 0) put("subgroup_width {}\n", function_.subgroup_width);
    if (function_.position_limit != Signature{}.position_limit)
      put("position_limit {}\n", function_.position_limit);
  }

  void print_facts(const Facts& facts) {
    if (facts == Facts::of_constant(facts.min)) return put(" is {}\n", facts.min);
    put(" in {} to {}", facts.min, facts.max);
    if (facts.zero_bits != 0) put(" zero_bits {}", facts.zero_bits);
    put("\n");
  }

  void print_scalars() {
    const std::vector<ScalarArgument>& scalars = function_.scalars;
    for (std::size_t k = slot::first_free; k < scalars.size(); ++k) {
      put("{} {}", role_words[scalars[k].role].name, scalar_name(k));
      if (scalars[k].role == Role::user) put(" {}", name_of(scalars[k].type));
      if (scalars[k].role == Role::pitch) put(" element {}", scalars[k].element_bytes);
      put("\n");
    }
    for (std::size_t k = 0; k < scalars.size(); ++k) {
      const Facts& facts = scalars[k].facts;
      if (facts == Facts::any(scalars[k].type)) continue;
      put("assume {}", scalar_name(k));
      while (k + 1 < scalars.size() && scalars[k + 1].facts == facts &&
             scalars[k + 1].type == scalars[k].type)
        put(", {}", scalar_name(++k));
      print_facts(facts);
    }
  }

  /// In the type in which the kernel reads it, if that fits.
  void print_contents(std::uint32_t memory) {
    const std::string& contents = function_.memories[memory].contents;
    Type type = Type::u8;
    for_each_statement(function_.body, [&](const Statement& access) {
      if (!access.is_access() || access.target != memory) return;
      if (contents.size() % size_of(function_.accessed_type(access)) == 0)
        type = function_.accessed_type(access);
    });
    put(" {}", name_of(type));
    for (std::size_t at = 0; at < contents.size(); at += size_of(type)) {
      Bits bits = 0;
      std::memcpy(&bits, &contents[at], size_of(type));
      put("{} {}", at == 0 ? "" : ",", literal_of(type, normalize(type, bits)));
    }
  }

  void print_memory(std::uint32_t number) {
    const Memory& memory = function_.memories[number];
    put("{} {}", space_words[memory.space].name, memory_name(number));
    if (memory.space == Space::constant) {
      print_contents(number);
    } else if (memory.space == Space::global) {
      if (memory.access != Access::read_write) put(" {}", access_words[memory.access].name);
      if (memory.argument != buffers_++) put(" argument {}", memory.argument);
    } else {
      put(" {}", memory.sized_at_launch ? "at_launch" : fmt::format("bytes {}", memory.bytes));
    }
    if (memory.aligned) put(" aligned");
    if (memory.may_alias) put(" may_alias");
    if (memory.loops_around != 0) put(" in_loops {}", memory.loops_around);
    if (memory.element_bytes != 0) put(" element {}", memory.element_bytes);
    for (const Axis& axis : memory.axes) {
      put(" axis {}", amount_text(axis.extent));
      if (axis.stride != Axis{}.stride) put(" stride {}", amount_text(axis.stride));
    }
    put("\n");
  }

  void print_choices() {
    for (const PassTunable& tunable : function_.tunables)
      put("tunable {} {} of {}\n", in_quotes(tunable.name), tunable.value,
          fmt::join(tunable.candidates, ", "));
    for (const SizeVariant& variant : function_.variants) {
      put("variant {} {}", in_quotes(variant.name), scalar_name(variant.slot));
      print_facts(variant.facts);
    }
  }

  [[nodiscard]] std::string value_text(Id id) const {
    const ValueInfo& value = function_.values[id];
    if (!value.is_leaf()) return fmt::format("v{}", values_[id]);
    if (value.origin == Origin::constant) return literal_of(value.type, value.payload);
    if (value.origin == Origin::scalar_argument) return scalar_name(value.payload);
    return given_name(value.origin, value.payload);
  }

  /// Operands of one type. If all are literals, the first names the type unless that is `usual` or,
  /// without one, the literal's own.
  [[nodiscard]] std::vector<std::string> alike(Values values,
                                               std::optional<Type> usual = {}) const {
    std::vector<std::string> texts;
    for (const Id value : values) texts.push_back(value_text(value));
    const auto is_literal = [&](Id id) { return function_.values[id].origin == Origin::constant; };
    if (values.empty() || !std::ranges::all_of(values, is_literal)) return texts;
    const Type type = function_.type(values[0]);
    if (type != (usual ? usual : type_of_literal(texts[0])))
      texts[0] += fmt::format(":{}", name_of(type));
    return texts;
  }

  void print_alike(std::string_view before, Values values, std::optional<Type> usual = {}) {
    if (!values.empty()) put("{}{}", before, fmt::join(alike(values, usual), ", "));
  }

  std::string define(Id result) {
    values_[result] = ++values_named_;
    return value_text(result);
  }

  void print_computation(const Statement& statement) {
    const Values operands = statement.operands;
    put("{}", name_of(statement.op));
    if (has(statement.op, OpRow::retypes))
      put(" {}", name_of(function_.type(statement.results[0])));
    if (statement.op != Op::select) return print_alike(" ", operands);
    print_alike(" ", operands.first(1));
    print_alike(", ", operands.subspan(1));
  }

  void print_access(const Statement& access) {
    const Type type = function_.accessed_type(access);
    if (access.kind == Kind::atomic) put(" {}", atomic_table[access.atomic].name);
    put(" {} {}", name_of(type), memory_name(access.target));
    for (const std::uint32_t other : access.alternatives) put("|{}", memory_name(other));
    for (std::size_t k = 0; k < access.index_count(); ++k)
      print_alike(k > 0 ? ", " : access.axes > 0 ? "(" : "[", access.address().subspan(k, 1));
    if (access.axes > 0) put(")");
    if (access.offset != 0) put(" + {}", access.offset);
    if (access.axes == 0) put("]");
    print_alike(" choice ", access.address().subspan(access.index_count()), Type::i32);
    print_alike(", ", access.stored(), type);
  }

  void print_counted_loop(const Statement& loop) {
    const bool steps_by_one = function_.integer_constant(loop.operands[2]) == 1;
    const std::vector<std::string> bounds =
        alike(Values(loop.operands).first(steps_by_one ? 2 : 3));
    put(" {} = {} to {}", define(loop.results[0]), bounds[0], bounds[1]);
    if (!steps_by_one) put(" step {}", bounds[2]);
    if (loop.unroll != 0) put(" unroll {}", loop.unroll);
  }

  /// What follows the name of the statement's kind.
  void print_rest(const Statement& statement) {
    const Values operands = statement.operands;
    switch (statement.kind) {
      case Kind::declare:
        variables_[statement.target] = ++variables_named_;
        return print_alike(fmt::format(" var{} = ", variables_named_), operands);
      case Kind::read:
      case Kind::write:
        put(" var{}", variables_[statement.target]);
        return print_alike(", ", operands, function_.variables[statement.target]);
      case Kind::load:
      case Kind::store:
      case Kind::atomic: return print_access(statement);
      case Kind::shuffle:
        print_alike(" ", operands.first(1));
        return print_alike(", ", operands.subspan(1, 1), Type::i32);
      case Kind::ballot:
      case Kind::branch: return print_alike(" ", operands.first(1));
      case Kind::tile_product:
        put(" {}", fmt::join(statement.tile, " "));
        print_alike(" of ", operands.first(operands.size() - statement.results.size()));
        return print_alike(" plus ", operands.last(statement.results.size()));
      case Kind::counted_loop: return print_counted_loop(statement);
      case Kind::break_loop:
      case Kind::continue_loop:
        if (statement.target > 0) put(" {}", statement.target + 1);
        return;
      default: return;
    }
  }

  void print_head(const Statement& statement) {
    const bool drops_result = statement.kind == Kind::atomic && !used_[statement.results[0]];
    if (!statement.results.empty() && !statement.is_loop() && !drops_result) {
      for (const Id result : statement.results)
        put("{}{}", define(result), result == statement.results.back() ? " = " : ", ");
    }
    if (statement.kind == Kind::compute) return print_computation(statement);
    put("{}", kind_table[statement.kind].name);
    print_rest(statement);
    if (statement.has_mask()) print_alike(" mask ", Values(statement.operands).last(1), Type::u64);
    if (statement.is_volatile) put(" volatile");
    if (statement.order != Order::relaxed) put(" {}", order_words[statement.order].name);
    if (statement.scope != Scope::device) put(" {}", scope_words[statement.scope].name);
    if (!statement.regions.empty()) put(" {{");
  }

  void print_region(const Region& region, std::size_t depth = 0) {
    for (const Statement& statement : region) {
      out_.append(2 * depth, ' ');
      print_head(statement);
      end_line(statement.where);
      for (const Region& inner : statement.regions) {
        if (&inner != statement.regions.data() && !inner.empty())
          put("{:{}}}} else {{\n", "", 2 * depth);
        print_region(inner, depth + 1);
      }
      if (!statement.regions.empty()) put("{:{}}}}\n", "", 2 * depth);
    }
  }

  const Function& function_;
  Locations locations_;
  std::vector<bool> used_;
  std::vector<std::uint32_t> values_, variables_;
  std::uint32_t values_named_ = 0, variables_named_ = 0, buffers_ = 0;
  Location where_;
  std::string_view file_;
  std::string out_;
};

}  // namespace
}  // namespace text

std::string print(const Function& function, Locations locations) {
  return text::Printer(function, locations).run();
}

}  // namespace crosslane::ir
