#pragma once

#include "core/compiler/ir/builder.hpp"

#include <functional>

namespace crosslane::ir {

/// An integer as a sum of products of *atoms*, the values that it cannot see into. It is right
/// modulo 2^32, which is all that an index into a small buffer needs.
class Polynomial {
 public:
  /// In ascending order; empty for the constant term.
  using Product = std::vector<Id>;

  Polynomial() = default;
  Polynomial(const Product& product, std::int32_t factor) { add(product, factor); }

  [[nodiscard]] const std::map<Product, std::int32_t>& terms() const { return terms_; }
  [[nodiscard]] std::int32_t constant() const;
  [[nodiscard]] Polynomial without_constant() const;
  /// The number, if there are no atoms.
  [[nodiscard]] std::optional<std::int32_t> number() const;
  [[nodiscard]] bool any_atom(const std::function<bool(Id)>& predicate) const;

  /// What it gains when `atom` grows by 1. Absent if that depends on `atom`, or if `moves` holds
  /// for another of its atoms.
  [[nodiscard]] std::optional<Polynomial> slope(std::optional<Id> atom,
                                                const std::function<bool(Id)>& moves) const;

  /// Computes it in i32, older atoms first, so that what a loop does not change stays together.
  Id emit(Builder& out, const std::function<Id(Id)>& counterpart) const;

  friend Polynomial operator+(Polynomial a, const Polynomial& b);
  friend Polynomial operator-(const Polynomial& a, const Polynomial& b);
  friend Polynomial operator*(const Polynomial& a, const Polynomial& b);
  auto operator<=>(const Polynomial&) const = default;

 private:
  void add(const Product& product, std::int64_t factor);

  std::map<Product, std::int32_t> terms_;
};

/// Of each integer value, by its Id. A value with a stand-in gets that one's.
std::vector<Polynomial> polynomials_of(const Function& function,
                                       const std::map<Id, Id>& stand_ins = {});

}  // namespace crosslane::ir
