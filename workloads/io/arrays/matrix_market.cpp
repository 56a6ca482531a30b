#include "workloads/io/arrays/matrix_market.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include <crosslane/error.hpp>

#include "workloads/io/text/exact_number.hpp"
#include "workloads/io/text/number.hpp"
#include "workloads/io/text/records.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {
namespace {

constexpr std::size_t largest_order = (std::size_t{1} << 31U) - 1;

enum class Symmetry { general, symmetric, skew };

struct Banner {
  bool sparse = false;
  bool pattern = false;
  bool integer = false;
  Symmetry symmetry = Symmetry::general;
};

Banner parse_banner(const Input& input) {
  const std::string line = matrix_market_banner(input.bytes);
  if (line.empty()) {
    input.fail(
        "the Matrix Market banner is missing: the file must begin with a line such as "
        "\"%%MatrixMarket matrix coordinate real general\"; a plain table needs another extension");
  }
  Record words;
  RecordReader(line, blanks).next(words);
  words.fields.resize(5);
  const auto choose = [&](std::size_t position, std::initializer_list<std::string_view> known,
                          std::string_view expected) {
    const std::string_view word = words.fields[position];
    if (std::find(known.begin(), known.end(), word) == known.end()) {
      input.fail(fmt::format("the Matrix Market header says {} where {} is needed", excerpt(word),
                             expected));
    }
    return word;
  };
  choose(1, {"matrix"}, "matrix");
  Banner banner;
  banner.sparse = choose(2, {"coordinate", "array"}, "coordinate or array") == "coordinate";
  const std::string_view field = choose(
      3, {"real", "double", "integer", "unsigned-integer", "pattern"}, "real, integer or pattern");
  banner.pattern = field == "pattern";
  banner.integer = field.ends_with("integer");
  const std::string_view symmetry =
      choose(4, {"", "general", "symmetric", "hermitian", "skew-symmetric"},
             "general, symmetric or skew-symmetric");
  if (symmetry == "symmetric" || symmetry == "hermitian") banner.symmetry = Symmetry::symmetric;
  if (symmetry == "skew-symmetric") banner.symmetry = Symmetry::skew;
  if (banner.pattern && !banner.sparse) input.fail("a pattern matrix needs the coordinate format");
  return banner;
}

template <class Value>
struct MatrixEntry {
  std::uint32_t row;
  std::uint32_t column;
  Value value;
};

/// Sorts the entries, adds repeated ones in the order of the file, and returns the values.
template <class Value>
std::vector<Value> store_places(std::vector<MatrixEntry<Value>> entries, SparseMatrix& matrix) {
  const auto before = [](const MatrixEntry<Value>& a, const MatrixEntry<Value>& b) {
    return a.row != b.row ? a.row < b.row : a.column < b.column;
  };
  std::stable_sort(entries.begin(), entries.end(), before);
  std::vector<Value> values;
  values.reserve(entries.size());
  matrix.row_indices.reserve(entries.size());
  matrix.column_indices.reserve(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (i == 0 || before(entries[i - 1], entries[i])) {
      matrix.row_indices.push_back(entries[i].row);
      matrix.column_indices.push_back(entries[i].column);
      values.push_back(entries[i].value);
      continue;
    }
    values.back() += entries[i].value;
    if (std::is_same_v<Value, Exact> && std::abs(values.back()) >= 0x1p64) {
      throw UsageError(fmt::format("{}: the entries of row {}, column {} add up beyond 64 bits",
                                   matrix.source, entries[i].row + 1, entries[i].column + 1));
    }
  }
  return values;
}

/// Memory grows with the entries read, never with those that the header promises.
class MatrixMarketParser {
 public:
  MatrixMarketParser(const Input& input, const ReadOptions& options, Warnings& warnings)
      : input_(input),
        options_(options),
        warnings_(warnings),
        banner_(parse_banner(input)),
        reader_(input.bytes, blanks) {}

  Matrix parse(const ChooseRows& choose) {
    if (!reader_.next(record_)) input_.fail("the line with the matrix's size is missing");
    require_fields(banner_.sparse ? 3 : 2,
                   banner_.sparse ? "rows, columns and entries" : "rows and columns");
    rows_ = integer_at(0, "the number of rows", 0, largest_order);
    columns_ = integer_at(1, "the number of columns", 0, largest_order);
    if (banner_.symmetry != Symmetry::general && rows_ != columns_) {
      fail(fmt::format("a symmetric matrix must be square, not {}x{}", rows_, columns_));
    }
    if (!banner_.sparse) return banner_.integer ? parse_array<Exact>() : parse_array<double>();
    const auto rows = static_cast<std::int64_t>(rows_);
    const Rows kept = choose ? choose(rows) : Rows{0, rows};
    return banner_.integer ? parse_coordinates<Exact>(kept) : parse_coordinates<double>(kept);
  }

 private:
  template <class Value>
  SparseMatrix parse_coordinates(Rows kept) {
    const std::size_t promised = integer_at(2, "the number of entries", 0, largest_order);
    std::vector<MatrixEntry<Value>> entries;
    const auto add = [&](const MatrixEntry<Value>& entry) {
      if (entry.row >= kept.first && entry.row < kept.end) entries.push_back(entry);
    };
    std::size_t found = 0;
    bool below = false;
    bool above = false;
    for (; reader_.next(record_); ++found) {
      const MatrixEntry<Value> entry = parse_entry<Value>();
      add(entry);
      if (banner_.symmetry == Symmetry::general || entry.row == entry.column) continue;
      add({entry.column, entry.row, mirrored(entry.value)});
      (entry.row > entry.column ? below : above) = true;
    }
    require_count(promised, found);
    if (below && above) {
      warnings_.push_back(input_.path +
                          ": the matrix is marked symmetric but has entries on both sides of the "
                          "diagonal; each is mirrored, and those that meet are added");
    }
    SparseMatrix matrix{.source = input_.path, .rows = rows_, .columns = columns_};
    std::vector<Value> values = store_places(std::move(entries), matrix);
    if constexpr (std::is_same_v<Value, Exact>) matrix.values.assign(values.begin(), values.end());
    Numbers numbers = numbers_of(std::move(values));
    if (auto* reals = std::get_if<std::vector<double>>(&numbers)) {
      matrix.values = std::move(*reals);
    } else {
      matrix.integers = std::move(numbers);
    }
    return matrix;
  }

  template <class Value>
  MatrixEntry<Value> parse_entry() {
    require_fields(banner_.pattern ? 2 : 3,
                   banner_.pattern ? "a row and a column" : "a row, a column and a value");
    const MatrixEntry<Value> entry{
        static_cast<std::uint32_t>(integer_at(0, "the row", 1, rows_) - 1),
        static_cast<std::uint32_t>(integer_at(1, "the column", 1, columns_) - 1),
        banner_.pattern ? 1 : value_of<Value>(record_.fields[2])};
    if (banner_.symmetry == Symmetry::skew && entry.row == entry.column && entry.value != 0) {
      fail("a skew-symmetric matrix has only zeros on its diagonal");
    }
    return entry;
  }

  template <class Value>
  Array parse_array() {
    std::vector<Value> stored;
    while (reader_.next(record_)) {
      for (const std::string_view field : record_.fields) stored.push_back(value_of<Value>(field));
    }
    const bool general = banner_.symmetry == Symmetry::general;
    const std::size_t skipped_diagonal = banner_.symmetry == Symmetry::skew ? 1 : 0;
    require_count(general ? rows_ * columns_ : rows_ * (rows_ + 1) / 2 - skipped_diagonal * rows_,
                  stored.size());
    std::vector<Value> values(rows_ * columns_);
    auto next = stored.begin();
    for (std::size_t column = 0; next != stored.end(); ++column) {
      for (std::size_t row = general ? 0 : column + skipped_diagonal; row < rows_; ++row, ++next) {
        values[row * columns_ + column] = *next;
        if (!general) values[column * columns_ + row] = mirrored(*next);
      }
    }
    return {
        .source = input_.path, .shape = {rows_, columns_}, .values = numbers_of(std::move(values))};
  }

  static Numbers numbers_of(std::vector<double> values) { return values; }
  Numbers numbers_of(const std::vector<Exact>& values) {
    const auto at = [&](std::size_t i) { return values[i]; };
    return to_numbers(values.size(), at, all_integers_);
  }

  template <class Value>
  [[nodiscard]] Value mirrored(Value value) const {
    return banner_.symmetry == Symmetry::skew ? -value : value;
  }

  template <class Value>
  Value value_of(std::string_view field) {
    auto number = parse_exactly(field, '.');
    if (!number && options_.decimal_comma) number = parse_exactly(field, ',');
    if (!number) {
      fail(excerpt(field) + " is not a number" +
           (parse_number(field, ',') ? "; if its comma is a decimal mark, pass --decimal-comma"
                                     : ""));
    }
    all_integers_ = all_integers_ && (number->is_integer || number->value == 0);
    const auto value = static_cast<Value>(number->value);
    const bool changed = number->is_rounded || (number->is_integer && value != number->value);
    if (changed && !std::exchange(integer_changed_, true)) {
      const std::string place = fmt::format("{}, line {}", input_.path, record_.line);
      warnings_.push_back(changed_integer_warning(place, field, static_cast<double>(value), "f64"));
    }
    return value;
  }

  [[nodiscard]] std::size_t integer_at(std::size_t position, std::string_view what,
                                       std::size_t least, std::size_t most) const {
    const std::string_view field = record_.fields[position];
    const double value = parse_number(field).value_or(-1);
    if (value != std::floor(value) || value < static_cast<double>(least) ||
        value > static_cast<double>(most)) {
      fail(fmt::format("{} is {}, but must be an integer from {} to {}", what, excerpt(field),
                       least, most));
    }
    return static_cast<std::size_t>(value);
  }

  void require_fields(std::size_t count, std::string_view meaning) const {
    if (record_.fields.size() == count) return;
    fail(fmt::format("expected {}, but found {}", meaning,
                     count_of(record_.fields.size(), "field")));
  }

  void require_count(std::size_t promised, std::size_t found) const {
    if (promised == found) return;
    input_.fail(fmt::format("the header promises {} {}, but the file holds {}", promised,
                            promised == 1 ? "entry" : "entries", found));
  }

  [[noreturn]] void fail(std::string_view cause) const { input_.fail(record_.line, cause); }

  const Input& input_;
  const ReadOptions& options_;
  Warnings& warnings_;
  Banner banner_;
  RecordReader reader_;
  Record record_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  bool all_integers_ = true;
  bool integer_changed_ = false;
};

}  // namespace

std::string matrix_market_banner(std::string_view text) {
  const std::string start = to_lower(text.substr(0, std::size_t{1} << 16U));
  std::size_t at = start.find("%matrixmarket");
  at = at == std::string::npos ? start.find("matrixmarket matrix ") : at + 1;
  return at == std::string::npos ? "" : start.substr(at, start.find_first_of("\r\n", at) - at);
}

Matrix parse_matrix_market(const Input& input, const ReadOptions& options, Warnings& warnings,
                           const ChooseRows& choose) {
  return MatrixMarketParser(input, options, warnings).parse(choose);
}

}  // namespace crosslane::io
