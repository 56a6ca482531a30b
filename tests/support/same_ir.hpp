#pragma once

#include "core/compiler/ir/text/text.hpp"

#include <map>

namespace crosslane::testing {

/// Compares two functions in all but the numbers of their values and variables, without the help of
/// the printer.
class IrComparer {
 public:
  IrComparer(const ir::Function& a, const ir::Function& b) : a_(a), b_(b) {}

  bool are_same() { return static_cast<const ir::Signature&>(a_) == b_ && same(a_.body, b_.body); }

 private:
  bool same(ir::Id a, ir::Id b) {
    const ir::ValueInfo& x = a_.values[a];
    const ir::ValueInfo& y = b_.values[b];
    return x.type == y.type && x.origin == y.origin && x.payload == y.payload &&
           x.facts == y.facts && (x.is_leaf() || values_.try_emplace(a, b).first->second == b);
  }

  bool same(const ir::Statement& a, const ir::Statement& b) {
    ir::Statement renamed = a.header();
    renamed.operands = b.operands;
    if (a.kind == ir::Kind::declare || a.kind == ir::Kind::read || a.kind == ir::Kind::write)
      renamed.target = variables_.try_emplace(a.target, b.target).first->second;
    return renamed == b.header() && same(a.operands, b.operands) && same(a.results, b.results) &&
           same(a.regions, b.regions);
  }

  template <class T>
  bool same(const std::vector<T>& a, const std::vector<T>& b) {
    return std::ranges::equal(a, b, [&](const T& x, const T& y) { return same(x, y); });
  }

  const ir::Function& a_;
  const ir::Function& b_;
  std::map<std::uint32_t, std::uint32_t> values_, variables_;
};

inline bool survives_as_text(const ir::Function& function) {
  return IrComparer(function, ir::parse(ir::print(function), "printed")).are_same();
}

}  // namespace crosslane::testing
