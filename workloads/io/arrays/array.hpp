#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "workloads/io/reading.hpp"

namespace crosslane::io {

/// Numbers in the type that their file gave them. `long double` is for a table with both reals and
/// integers that `double` cannot hold.
using Numbers =
    std::variant<std::vector<float>, std::vector<double>, std::vector<long double>,
                 std::vector<std::int8_t>, std::vector<std::uint8_t>, std::vector<std::int16_t>,
                 std::vector<std::uint16_t>, std::vector<std::int32_t>, std::vector<std::uint32_t>,
                 std::vector<std::int64_t>, std::vector<std::uint64_t>>;

/// One of the numbers, exactly.
[[nodiscard]] long double number_at(const Numbers& numbers, std::size_t index);

/// An integer of up to 64 bits with all its digits; else the shortest text for the `double`.
[[nodiscard]] std::string spell_exactly(long double number);

/// Dense numbers in row-major order.
struct Array {
  /// The file it came from, for messages.
  std::string source;
  /// One extent or more. A text table of one row or one column has a single extent.
  std::vector<std::size_t> shape;
  /// An NPY file's have its type, but f16 becomes `float` and bool `std::uint8_t`.
  Numbers values;
  /// A text table's header, or nothing.
  std::vector<std::string> column_names;
  /// Something the user can try if the shape turns out to be wrong, or nothing. It starts with
  /// "; ", ready to end an error message.
  std::string shape_hint;
  /// Whether the file states its shape and type, which are then never read in another way.
  bool is_npy = false;

  [[nodiscard]] bool is_f32() const { return values.index() == 0; }
  [[nodiscard]] bool holds_integers() const { return values.index() > 2; }
  [[nodiscard]] std::size_t size() const;
  /// The array seen as a matrix: a vector is one column.
  [[nodiscard]] std::size_t rows() const { return shape.empty() ? 0 : shape.front(); }
  [[nodiscard]] std::size_t columns() const;
  /// Whether at most one extent differs from 1.
  [[nodiscard]] bool is_vector() const;
  /// Whether it may stand for a row as well as for a column.
  [[nodiscard]] bool may_turn() const { return is_vector() && (!is_npy || shape.size() == 1); }

  /// Moves the values out as `float` or `double`; the other members stay. Warns when an integer
  /// changes or a finite number overflows.
  template <class T>
  [[nodiscard]] std::vector<T> take(Warnings& warnings);
};

/// Reads Matrix Market, NPY or a text table, known by content. A sparse matrix is expanded if
/// memory allows. A table with only a header gives shape {0}. Throws UsageError.
[[nodiscard]] Array read_array(const std::string& path, const ReadOptions& options,
                               Warnings& warnings);

/// Throws UsageError unless `write_array` knows the extension and can create the file. Call it
/// before long work.
void check_array_output(const std::string& path);

/// Throws UsageError unless a file with the extension of `path` can hold an array of this shape.
void check_array_shape(const std::string& path, const std::vector<std::size_t>& shape);

/// Writes .csv, .tsv, .txt, .npy or .mtx; CSV when the path is a device or a pipe. Only text tables
/// carry the header. Only NPY takes more than two extents. T is a type of `Numbers`, but
/// `long double` does not go to NPY.
template <class T>
void write_array(const std::string& path, std::span<const T> values,
                 const std::vector<std::size_t>& shape,
                 const std::vector<std::string>& header = {});

/// "3x4" or "5", for messages.
[[nodiscard]] std::string describe_shape(const std::vector<std::size_t>& shape);

}  // namespace crosslane::io
