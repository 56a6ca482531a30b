#pragma once

#include <crosslane/value.hpp>

#include <memory>

#include "tests/conformance/model/datum.hpp"

namespace conformance {

/// A traced value whose type is chosen at run time: on the device what a `Datum` is on the host.
class Term {
 public:
  Term() = default;

  template <class T>
  Term(const crosslane::Value<T>& value)
      : kind_(kind_of<T>()), value_(new crosslane::Value<T>(value), destroy<T>) {}

  [[nodiscard]] Kind kind() const { return kind_; }

  /// T must be the type of `kind()`.
  template <class T>
  [[nodiscard]] const crosslane::Value<T>& as() const {
    return *static_cast<const crosslane::Value<T>*>(value_.get());
  }

 private:
  // One deleter type for every T keeps the instantiations of shared_ptr few.
  template <class T>
  static void destroy(const void* value) {
    delete static_cast<const crosslane::Value<T>*>(value);
  }

  Kind kind_ = Kind::boolean;
  std::shared_ptr<const void> value_;
};

Term constant(Datum datum);
Term evaluate(Operation operation, std::span<const Term> operands);
Term convert(const Term& term, Kind to);
Term choose(const Term& condition, const Term& if_true, const Term& if_false);

/// To and from the representation of `Datum::bits`.
crosslane::Value<std::uint64_t> to_bits(const Term& term);
Term from_bits(const crosslane::Value<std::uint64_t>& bits, Kind kind);

}  // namespace conformance
