#pragma once

#include <crosslane/ranks.hpp>

#include <functional>
#include <variant>

#include "workloads/io/input.hpp"
#include "workloads/io/text/number.hpp"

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

/// Values `at(0)` to `at(count - 1)`. Integers become the first of `std::int64_t` and
/// `std::uint64_t` that holds them all, and the rest `double`, or `Exact` if that would round one.
[[nodiscard]] Numbers to_numbers(std::size_t count, const std::function<Exact(std::size_t)>& at,
                                 bool are_integers);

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
  [[nodiscard]] std::size_t size() const { return rows() * columns(); }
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

/// The same, for a file that is loaded already.
[[nodiscard]] Array parse_array(const Input& input, const ReadOptions& options, Warnings& warnings);

/// Picks some of so many rows.
using ChooseRows = std::function<Rows(std::int64_t)>;

/// Reads only the chosen rows; the shape is that of the whole. Nothing unless the file is a sound
/// NPY file in row-major order. Throws UsageError.
[[nodiscard]] std::optional<Array> read_npy_rows(const std::string& path, const ChooseRows& choose,
                                                 Warnings& warnings);

/// Throws UsageError unless `write_array` knows the extension and can create the file. Call it
/// before long work.
void check_array_output(const std::string& path);

/// Throws UsageError unless a file with the extension of `path` can hold an array of this shape.
void check_array_shape(const std::string& path, const std::vector<std::size_t>& shape);

/// A type of numbers, for the writers.
struct NumberType {
  /// NumPy's letter for it: 'f', 'i', 'u' or 'c'.
  char kind;
  std::size_t bytes;
  std::string (*spell)(const void* number);
};

template <class T>
inline constexpr NumberType number_type{!std::is_integral_v<T> ? 'f'
                                        : std::is_signed_v<T>  ? 'i'
                                                               : 'u',
                                        sizeof(T), [](const void* at) {
                                          const T number = *static_cast<const T*>(at);
                                          if constexpr (std::is_integral_v<T>)
                                            return std::to_string(number);
                                          else if constexpr (std::is_same_v<T, Exact>)
                                            return spell_exactly(number);
                                          else
                                            return spell(number);
                                        }};

template <class T>
using TakePiece = std::function<void(std::span<const T>)>;

/// Writes .csv, .tsv, .txt, .npy or .mtx; CSV when the path is a device or a pipe. Only text tables
/// carry the header. Only NPY takes more than two extents. `give` passes the numbers on in order,
/// and only for Matrix Market, which goes by columns, are they all kept.
void write_numbers(const std::string& path, NumberType type, const std::vector<std::size_t>& shape,
                   const std::vector<std::string>& header,
                   const std::function<void(const TakePiece<std::byte>&)>& give);

/// T is a type of `Numbers`, but `long double` does not go to NPY.
template <class T>
void write_array(const std::string& path, std::span<const T> values,
                 const std::vector<std::size_t>& shape,
                 const std::vector<std::string>& header = {}) {
  write_numbers(path, number_type<T>, shape, header,
                [&](auto& take) { take(std::as_bytes(values)); });
}

template <class T>
void write_array_in_pieces(const std::string& path, const std::vector<std::size_t>& shape,
                           const std::function<void(const TakePiece<T>&)>& give) {
  write_numbers(path, number_type<T>, shape, {}, [&](auto& take) {
    give([&](std::span<const T> piece) { take(std::as_bytes(piece)); });
  });
}

/// What precedes row-major values of `value_bytes` each, in this machine's order. `kind` is NumPy's
/// letter for their type, such as 'f' or 'c'.
[[nodiscard]] std::string npy_header(std::size_t value_bytes, const std::vector<std::size_t>& shape,
                                     char kind);

/// "3x4" or "5", for messages.
[[nodiscard]] std::string describe_shape(const std::vector<std::size_t>& shape);

}  // namespace crosslane::io
