#include "core/compiler/ir/builder.hpp"
#include "core/compiler/ir/text/declarations.hpp"
#include "core/compiler/ir/text/text.hpp"
#include "core/compiler/ir/verify.hpp"

#include <fmt/core.h>

namespace crosslane::ir {
namespace text {
namespace {

/// Takes what is well formed. Types and scopes are left to the verifier.
class Parser {
 public:
  Parser(std::string_view text, std::string_view source)
      : in_(text, source),
        names_(in_),
        out_(parse_declarations(in_, names_), Builder::Mode::literal) {}

  Function run() && {
    for (; in_.has_line(); in_.next_line()) {
      if (in_.take("}")) {
        close_region();
      } else {
        parse_line();
      }
    }
    if (!open_.empty()) in_.fail_at(open_.back().line, "this region is not closed");
    Function function = std::move(out_).finish();
    if (const std::optional<Flaw> flaw = find_flaw(function)) {
      auto line = lines_.begin();
      for_each_statement(function.body, [&](const Statement& statement) {
        if (&statement == flaw->statement) in_.fail_at(*line, flaw->cause);
        ++line;
      });
    }
    return function;
  }

 private:
  using Words = std::vector<std::string_view>;

  struct OpenRegion {
    std::size_t line;
    bool may_have_else;
  };

  Words words(std::string_view wanted) {
    Words list{in_.word(wanted)};
    while (in_.take(",")) list.push_back(in_.word(wanted));
    return list;
  }

  /// A name, or a literal with its type. Nothing for a literal without one.
  std::optional<Id> typed_value(std::string_view word) {
    if (const std::size_t colon = word.find(':'); colon != word.npos) {
      const TypeRow* const type = type_table.find(word.substr(colon + 1));
      if (type == nullptr) in_.fail(fmt::format("{} has no type after its colon", shown(word)));
      return out_.leaf(Origin::constant, type->key, in_.constant(type->key, word.substr(0, colon)));
    }
    if (type_of_literal(word)) return std::nullopt;
    const Names::Meaning& meaning = names_.find(word);
    if (meaning.sort == Names::Sort::leaf)
      return out_.leaf(meaning.origin, meaning.type, meaning.number);
    if (meaning.sort != Names::Sort::value)
      in_.fail(fmt::format("{} is not a value; it must be read or loaded", shown(word)));
    return meaning.number;
  }

  /// Adds operands of one type, which literals take from the others, else from `usual`.
  void add_alike(std::span<const std::string_view> given, std::optional<Type> usual = {}) {
    std::vector<std::optional<Id>> values;
    for (const std::string_view word : given) {
      if (const std::optional<Id> value = values.emplace_back(typed_value(word)))
        usual = out_.type(*value);
    }
    const Type type = usual ? *usual : *type_of_literal(given[0]);
    for (std::size_t k = 0; k < given.size(); ++k)
      head_.operands.push_back(
          values[k] ? *values[k] : out_.leaf(Origin::constant, type, in_.constant(type, given[k])));
  }

  /// Adds an operand, and returns its type.
  Type add_operand(std::optional<Type> usual = {}) {
    add_alike(std::array{in_.word("a value")}, usual);
    return last_type();
  }

  [[nodiscard]] Type last_type() const { return out_.type(head_.operands.back()); }

  // Each of these fills in `head_`, and returns the type of any results.

  Type parse_computation() {
    const OpRow& row = op_table[head_.op];
    const std::optional<Type> named =
        has(row.key, OpRow::retypes) ? std::optional(in_.type()) : std::nullopt;
    const Words given = words("a value");
    if (given.size() != row.arity)
      in_.fail(fmt::format("the number of operands must be {}, not {}", row.arity, given.size()));
    const std::size_t conditions = row.key == Op::select ? 1 : 0;
    if (conditions > 0) add_alike(std::span(given).first(conditions));
    add_alike(std::span(given).subspan(conditions));
    return named.value_or(is_comparison(row.key) ? Type::boolean : last_type());
  }

  void parse_offset() {
    if (in_.take("-")) {
      head_.offset = -in_.number(0, INT64_MAX);
    } else if (in_.take("+") || in_.peek().starts_with('-')) {
      head_.offset = in_.number(INT64_MIN, INT64_MAX);
    }
  }

  void parse_address() {
    head_.target = names_.memory();
    while (in_.take("|")) head_.alternatives.push_back(names_.memory());
    if (in_.take("(")) {
      do {
        if (++head_.axes > most_axes)
          in_.fail(fmt::format("an access has at most {} indices", most_axes));
        add_operand();
      } while (in_.take(","));
      in_.expect(")");
      parse_offset();
    } else {
      in_.expect("[");
      add_operand();
      parse_offset();
      in_.expect("]");
    }
    if (head_.alternatives.empty()) return;
    in_.expect("choice");
    add_operand(Type::i32);
  }

  Type parse_access() {
    if (head_.kind == Kind::atomic) {
      const std::optional<AtomicOp> op = in_.take(atomic_table);
      if (!op) in_.fail_to_find("an atomic operation");
      head_.atomic = *op;
    }
    const Type type = in_.type();
    parse_address();
    if (in_.take(",")) add_alike(words("a value"), type);
    if (!head_.stored().empty() && last_type() != type)
      in_.fail(fmt::format("every value must be {}, not {}", name_of(type), name_of(last_type())));
    head_.is_volatile = in_.take("volatile");
    if (head_.kind == Kind::atomic) head_.order = in_.take(order_words).value_or(Order::relaxed);
    return type;
  }

  Type parse_variable_use() {
    head_.target = names_.variable();
    const Type type = out_.function().variables[head_.target];
    if (in_.take(",")) add_operand(type);
    return type;
  }

  Type parse_shuffle() {
    const Type type = add_operand();
    in_.expect(",");
    add_operand(Type::i32);
    return type;
  }

  Type parse_tile_product() {
    for (std::uint16_t& length : head_.tile) length = in_.number(1, UINT16_MAX);
    in_.expect("of");
    add_alike(words("a value"));
    in_.expect("plus");
    add_alike(words("a value"));
    return last_type();
  }

  void parse_bounds() {
    Words bounds{in_.word("a value")};
    in_.expect("to");
    bounds.push_back(in_.word("a value"));
    bounds.push_back(in_.take("step") ? in_.word("a value") : "1");
    add_alike(bounds);
    if (in_.take("unroll")) head_.unroll = in_.number(0);
  }

  /// What follows the name of the statement's kind or operation.
  Type parse_rest() {
    switch (head_.kind) {
      case Kind::compute: return parse_computation();
      case Kind::read:
      case Kind::write: return parse_variable_use();
      case Kind::load:
      case Kind::store:
      case Kind::atomic: return parse_access();
      case Kind::shuffle: return parse_shuffle();
      case Kind::tile_product: return parse_tile_product();
      case Kind::declare:
      case Kind::branch:
      case Kind::ballot: add_operand(); break;
      case Kind::counted_loop: parse_bounds(); break;
      case Kind::break_loop:
      case Kind::continue_loop:
        if (type_of_literal(in_.peek())) head_.target = in_.number(1) - 1;
        break;
      default: break;
    }
    return Type::u64;  // As a ballot gives.
  }

  void parse_kind() {
    head_ = {};
    if (const std::optional<Op> op = in_.take(op_table)) {
      head_.op = *op;
      return;
    }
    const KindRow* const row = kind_table.find(in_.peek());
    if (row == nullptr || row->key == Kind::compute)
      in_.fail_to_find(in_.peek() == "kernel" ? "one kernel only" : "a statement");
    head_.kind = *in_.take(kind_table);
  }

  void parse_line() {
    Words results;
    if (in_.has_results()) {
      results = words("a name");
      in_.expect("=");
    }
    parse_kind();
    const KindRow& row = kind_table[head_.kind];
    // These two name what they define after their keyword.
    const bool names_own = row.key == Kind::declare || row.key == Kind::counted_loop;
    const std::size_t count =
        names_own ? 0 : row.results.value_or(std::max<std::size_t>(results.size(), 1));
    if (results.size() != count && (row.key != Kind::atomic || !results.empty()))
      in_.fail(fmt::format("the number of results must be {}, not {}", count, results.size()));
    if (names_own) {
      results = {in_.word("a name")};
      in_.expect("=");
    }
    const Type type = parse_rest();
    if (has(row.key, KindRow::in_subgroup) && row.operands && in_.take("mask"))
      add_operand(Type::u64);
    if (row.key == Kind::atomic || row.key == Kind::fence)
      head_.scope = in_.take(scope_words).value_or(Scope::device);
    if (row.regions > 0) in_.expect("{");
    out_.at(in_.location());
    append(results, type, count);
    lines_.resize(out_.statements(), in_.line());
  }

  void append(const Words& names, Type type, std::size_t count) {
    const Kind kind = head_.kind;
    std::vector<Id> results;
    if (kind == Kind::declare)
      return names_.define(names[0], {Names::Sort::variable, out_.declare(head_.operands[0])});
    if (kind == Kind::compute) {
      results = {out_.compute(head_.op, type, head_.operands)};
    } else if (kind_table[kind].regions > 0) {
      if (open_.size() == deepest_nesting)
        in_.fail(fmt::format("regions nest at most {} deep", deepest_nesting));
      open_.push_back({in_.line(), kind == Kind::branch});
      names_.open_region();
      results = {out_.open(head_)};
    } else if (count > 0) {
      out_.append(head_, type, count);
      results = out_.last_results();
    } else {
      out_.append(head_);
    }
    for (std::size_t k = 0; k < names.size(); ++k)
      names_.define(names[k], {Names::Sort::value, results[k]});
  }

  void close_region() {
    if (open_.empty()) in_.fail("there is no region to close");
    const bool may_have_else = open_.back().may_have_else;
    open_.pop_back();
    names_.close_region();
    out_.close();
    if (!may_have_else || !in_.take("else")) return;
    in_.expect("{");
    open_.push_back({in_.line(), false});
    names_.open_region();
    out_.open_else();
  }

  Reader in_;
  Names names_;
  Builder out_;
  /// The statement that is being read.
  Statement head_;
  std::vector<OpenRegion> open_;
  /// Of each statement, parents first.
  std::vector<std::size_t> lines_;
};

}  // namespace
}  // namespace text

Function parse(std::string_view text, std::string_view source) {
  return text::Parser(text, source).run();
}

}  // namespace crosslane::ir
