#pragma once

#include "backends/common/simd/segments.hpp"
#include "core/compiler/emit/expressions.hpp"
#include "core/compiler/ir/variance.hpp"

namespace crosslane::simd {

/// How a lowered function's values are held and computed for one vector of items. A varying value
/// is a vector; any other is the scalar that its lane 0 has.
class LaneValues {
 public:
  LaneValues(const ir::Function& function, int vector_bytes);

  [[nodiscard]] const ir::Function& function() const { return function_; }
  [[nodiscard]] const emit::Expressions& scalars() const { return scalars_; }
  [[nodiscard]] const ir::Variance& variance() const { return variance_; }
  [[nodiscard]] const ir::Shape& shape(ir::Id value) const { return variance_.values[value]; }
  [[nodiscard]] int lanes() const { return lanes_; }
  /// The size of the widest varying type, which fills a register.
  [[nodiscard]] int lane_bytes() const { return lane_bytes_; }

  [[nodiscard]] std::string vector_type(ir::Type type) const;
  [[nodiscard]] std::string held_type(ir::Id value) const;
  [[nodiscard]] std::string variable_type(std::uint32_t variable) const;
  [[nodiscard]] std::string text_of(const Name& held) const;
  [[nodiscard]] std::string type_of(const Name& held) const;

  [[nodiscard]] std::string name(ir::Id value) const { return scalars_.value(value); }
  /// All lanes of a value, however it is held.
  [[nodiscard]] std::string vector(ir::Id value) const;
  /// One lane of a value; `index` is source text.
  [[nodiscard]] std::string lane(ir::Id value, std::string_view index) const;

  /// A computation's result, as it is held. `mask` names the active lanes, or is empty for all.
  [[nodiscard]] std::string computation(const ir::Statement& statement,
                                        std::string_view mask) const;
  /// The mask of `a symbol b`.
  [[nodiscard]] std::string comparison(ir::Id a, std::string_view symbol, ir::Id b) const;

 private:
  [[nodiscard]] bool has_varying_long() const;
  [[nodiscard]] std::string lane_by_lane(const ir::Statement& statement) const;
  [[nodiscard]] std::string vector_computation(const ir::Statement& statement,
                                               std::string_view mask) const;

  const ir::Function& function_;
  emit::Expressions scalars_;
  int lane_bytes_ = 4;
  int lanes_;
  ir::Variance variance_;
};

}  // namespace crosslane::simd
