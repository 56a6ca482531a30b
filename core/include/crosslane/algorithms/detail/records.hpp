#pragma once

// A program's element types and operators, as the library's algorithms take them: with types that
// are known only at run time. Not for use by programs.

#include <crosslane/struct.hpp>

#include <functional>
#include <vector>

namespace crosslane::detail {

using CombineRecords = std::function<Record(const Record&, const Record&)>;

struct RecordType {
  struct Field {
    Type type;
    std::size_t offset;
  };

  std::size_t bytes = 0;
  std::vector<Field> fields;
};

template <Storable T>
RecordType record_type() {
  RecordType type{sizeof(T), {}};
  for_each_scalar<T>(T{}, [&](auto scalar, std::size_t offset) {
    type.fields.push_back({type_of<decltype(scalar)>, offset});
  });
  return type;
}

template <Storable T, class Combine>
CombineRecords on_records(Combine combine) {
  return [function = std::move(combine)](const Record& a, const Record& b) mutable {
    const Value<T> left = from_scalars<T>(a);
    const Value<T> right = from_scalars<T>(b);
    return scalars_of<T>(function(left, right));
  };
}

/// An associative operator and its identity.
struct Monoid {
  RecordType type;
  std::function<Record()> identity;
  CombineRecords combine;
};

template <Storable T, class Combine>
Monoid monoid_of(const T& identity, Combine combine) {
  return {record_type<T>(), [identity] { return scalars_of<T>(identity); },
          on_records<T>(std::move(combine))};
}

}  // namespace crosslane::detail
