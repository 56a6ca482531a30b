#pragma once

#include <fmt/format.h>

#include "workloads/io/arrays/array.hpp"

namespace crosslane::workloads {

/// Whether a table's columns may well not belong together: they have names, as `time,value` does,
/// or could be the two sides of decimal commas.
inline bool has_unlike_columns(const io::Array& array) {
  return !array.column_names.empty() || !array.shape_hint.empty();
}

/// Says, unless it is a vector, that all numbers of an array are treated alike.
inline void warn_of_pooling(const io::Array& array, io::Warnings& warnings) {
  if (array.is_vector()) return;
  warnings.push_back(fmt::format("{}: its {} numbers are taken as one sequence, row after row{}",
                                 array.source, io::describe_shape(array.shape), array.shape_hint));
}

}  // namespace crosslane::workloads
