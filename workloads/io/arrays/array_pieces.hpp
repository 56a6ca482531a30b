#pragma once

// Arrays of which no process holds all.

#include <crosslane/ranks.hpp>

#include <functional>
#include <optional>

#include "workloads/io/arrays/sparse.hpp"

namespace crosslane::io {

/// Picks some of so many rows.
using ChooseRows = std::function<Rows(std::int64_t)>;

/// Reads only the chosen rows; the shape is that of the whole. Nothing unless the file is a sound
/// NPY file in row-major order. Throws UsageError.
[[nodiscard]] std::optional<Array> read_npy_rows(const std::string& path, const ChooseRows& choose,
                                                 Warnings& warnings);

/// Like `read_matrix`, but a sparse matrix has only the entries of the chosen rows.
[[nodiscard]] Matrix read_matrix(const std::string& path, const ReadOptions& options,
                                 const ChooseRows& choose, Warnings& warnings);

template <class T>
using TakePiece = std::function<void(std::span<const T>)>;

/// Like `write_array`, for `float` or `double` values that `give` passes on in order. Only for
/// Matrix Market, which goes by columns, are they all kept.
template <class T>
void write_array_in_pieces(const std::string& path, const std::vector<std::size_t>& shape,
                           const std::function<void(const TakePiece<T>&)>& give);

}  // namespace crosslane::io
