#pragma once

// For setups that read their files, or their size, by themselves.

#include "workloads/framework/vocabulary.hpp"
#include "workloads/io/arrays/sparse.hpp"

namespace crosslane::workloads {

[[nodiscard]] const std::string& typed_size(const Setup& setup);

/// How the user wants text tables read.
[[nodiscard]] const io::ReadOptions& reading_of(const Setup& setup);

/// The numbers in one of the workload's `files`, if it was given.
[[nodiscard]] std::optional<io::Array> read_array(Setup& setup, const std::string& name);

/// A matrix with the shape of the whole, but only this rank's rows.
[[nodiscard]] io::Matrix read_own_rows(const Setup& setup, const std::string& path);

/// The same of an NPY file on several ranks, of which no more is read; else nothing.
[[nodiscard]] std::optional<io::Array> own_rows_of_npy(const std::string& path, const Ranks& ranks,
                                                       io::Warnings& warnings);

/// Whether a table's columns may well not belong together: they have names, as `time,value` does,
/// or could be the two sides of decimal commas.
[[nodiscard]] inline bool has_unlike_columns(const io::Array& array) {
  return !array.column_names.empty() || !array.shape_hint.empty();
}

/// Says, unless it is a vector, that all numbers of an array are treated alike.
void warn_of_pooling(const io::Array& array, io::Warnings& warnings);

}  // namespace crosslane::workloads
