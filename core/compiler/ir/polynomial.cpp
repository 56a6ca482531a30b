#include "core/compiler/ir/polynomial.hpp"

#include <algorithm>

namespace crosslane::ir {
namespace {

/// Beyond an index's usual size the arithmetic is a hash, which is best left as it is.
bool is_like_an_index(const Polynomial& sum) {
  const auto is_short = [](const auto& term) { return term.first.size() <= 4; };
  return sum.terms().size() <= 16 && std::ranges::all_of(sum.terms(), is_short);
}

std::optional<Polynomial> expanded(const Function& function, const ValueInfo& value,
                                   const std::vector<Polynomial>& known) {
  if (value.origin != Origin::computed || !is_integer(function.type(value.operands[0]))) return {};
  if (size_of(value.type) < 4 && !value.facts.exact) return {};
  const Polynomial& a = known[value.operands[0]];
  switch (value.op) {
    case Op::convert: return a;
    case Op::negate: return Polynomial() - a;
    case Op::add: return a + known[value.operands[1]];
    case Op::subtract: return a - known[value.operands[1]];
    case Op::multiply: return a * known[value.operands[1]];
    default: return {};
  }
}

}  // namespace

void Polynomial::add(const Product& product, std::int64_t factor) {
  std::int32_t& sum = terms_[product];
  sum = static_cast<std::int32_t>(sum + factor);
  if (sum == 0) terms_.erase(product);
}

std::int32_t Polynomial::constant() const {
  const auto term = terms_.find({});
  return term == terms_.end() ? 0 : term->second;
}

Polynomial Polynomial::without_constant() const {
  Polynomial rest = *this;
  rest.terms_.erase(Product{});
  return rest;
}

std::optional<std::int32_t> Polynomial::number() const {
  return any_atom([](Id) { return true; }) ? std::nullopt : std::optional(constant());
}

bool Polynomial::any_atom(const std::function<bool(Id)>& predicate) const {
  return std::ranges::any_of(
      terms_, [&](const auto& term) { return std::ranges::any_of(term.first, predicate); });
}

std::optional<Polynomial> Polynomial::slope(std::optional<Id> atom,
                                            const std::function<bool(Id)>& moves) const {
  if (any_atom([&](Id other) { return other != atom && moves(other); })) return {};
  Polynomial gain;
  if (!atom) return gain;
  for (const auto& [product, factor] : terms_) {
    Product others = product;
    const std::size_t power = std::erase(others, *atom);
    if (power > 1) return {};
    if (power == 1) gain.add(others, factor);
  }
  return gain;
}

Id Polynomial::emit(Builder& out, const std::function<Id(Id)>& counterpart) const {
  // A leaf is as old as the kernel, wherever it was first used.
  const auto age = [&](Id atom) {
    const Id id = counterpart(atom);
    return std::pair(!out.function().values[id].is_leaf(), id);
  };
  std::multimap<std::pair<bool, Id>, std::pair<Product, std::int32_t>> by_youngest;
  for (const auto& [product, factor] : terms_) {
    Product atoms = product;
    std::ranges::sort(atoms, {}, age);
    if (!atoms.empty()) by_youngest.emplace(age(atoms.back()), std::pair(atoms, factor));
  }
  Id sum = out.integer(Type::i32, constant());
  for (const auto& [youngest, term] : by_youngest) {
    Id product = out.integer(Type::i32, term.second);
    for (const Id atom : term.first)
      product = out.binary(Op::multiply, product, out.convert(counterpart(atom), Type::i32));
    sum = out.binary(Op::add, sum, product);
  }
  return sum;
}

Polynomial operator+(Polynomial a, const Polynomial& b) {
  for (const auto& [product, factor] : b.terms_) a.add(product, factor);
  return a;
}

Polynomial operator-(const Polynomial& a, const Polynomial& b) {
  return a + b * Polynomial({}, -1);
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  Polynomial result;
  for (const auto& [left, left_factor] : a.terms_) {
    for (const auto& [right, right_factor] : b.terms_) {
      Polynomial::Product both;
      std::ranges::merge(left, right, std::back_inserter(both));
      result.add(both, std::int64_t{left_factor} * right_factor);
    }
  }
  return result;
}

std::vector<Polynomial> polynomials_of(const Function& function,
                                       const std::map<Id, Id>& stand_ins) {
  std::vector<Polynomial> known(function.values.size());
  for (Id id = 0; id < known.size(); ++id) {
    if (!is_integer(function.type(id))) continue;
    if (const auto number = function.integer_constant(id)) {
      known[id] = Polynomial({}, static_cast<std::int32_t>(*number));
      continue;
    }
    const std::optional<Polynomial> sum = stand_ins.contains(id)
                                              ? known[stand_ins.at(id)]
                                              : expanded(function, function.values[id], known);
    known[id] = sum && is_like_an_index(*sum) ? *sum : Polynomial({id}, 1);
  }
  return known;
}

}  // namespace crosslane::ir
