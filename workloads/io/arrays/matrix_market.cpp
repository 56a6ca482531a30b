#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "workloads/io/arrays/parsers.hpp"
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

/// Memory grows with the entries read, never with those that the header promises. `Value` is
/// `Exact` for integers, and else `double`.
template <class Value>
class MatrixMarketParser {
 public:
  MatrixMarketParser(const Input& input, Banner banner, const ReadOptions& options,
                     Warnings& warnings)
      : input_(input), options_(options), warnings_(warnings), banner_(banner) {}

  Matrix parse(const ChooseRows& choose) {
    if (!reader_.next(record_)) input_.fail("the line with the matrix's size is missing");
    require_fields(banner_.sparse ? 3 : 2,
                   banner_.sparse ? "rows, columns and entries" : "rows and columns");
    rows_ = integer_at(0, "the number of rows", 0, largest_order);
    columns_ = integer_at(1, "the number of columns", 0, largest_order);
    if (banner_.symmetry != Symmetry::general && rows_ != columns_) {
      fail(fmt::format("a symmetric matrix must be square, not {}x{}", rows_, columns_));
    }
    if (!banner_.sparse) return parse_dense();
    const auto rows = static_cast<std::int64_t>(rows_);
    return sparse_of(parse_entries(choose ? choose(rows) : Rows{0, rows}));
  }

 private:
  struct Entry {
    std::pair<std::uint32_t, std::uint32_t> place;
    Value value;
  };

  std::vector<Entry> parse_entries(Rows kept) {
    const std::size_t promised = integer_at(2, "the number of entries", 0, largest_order);
    std::vector<Entry> entries;
    const auto add = [&](std::int64_t row, std::int64_t column, Value value) {
      if (row >= kept.first && row < kept.end) entries.push_back({{row, column}, value});
    };
    std::size_t found = 0;
    bool below = false;
    bool above = false;
    for (; reader_.next(record_); ++found) {
      require_fields(banner_.pattern ? 2 : 3,
                     banner_.pattern ? "a row and a column" : "a row, a column and a value");
      const std::size_t row = integer_at(0, "the row", 1, rows_) - 1;
      const std::size_t column = integer_at(1, "the column", 1, columns_) - 1;
      const Value value = banner_.pattern ? 1 : value_of(record_.fields[2]);
      if (banner_.symmetry == Symmetry::skew && row == column && value != 0) {
        fail("a skew-symmetric matrix has only zeros on its diagonal");
      }
      add(row, column, value);
      if (banner_.symmetry == Symmetry::general || row == column) continue;
      add(column, row, mirrored(value));
      (row > column ? below : above) = true;
    }
    require_count(promised, found);
    if (below && above) {
      warnings_.push_back(input_.path +
                          ": the matrix is marked symmetric but has entries on both sides of the "
                          "diagonal; each is mirrored, and those that meet are added");
    }
    return entries;
  }

  /// Repeated entries are added in the order of the file.
  SparseMatrix sparse_of(std::vector<Entry> entries) {
    std::ranges::stable_sort(entries, {}, &Entry::place);
    SparseMatrix matrix{.source = input_.path, .rows = rows_, .columns = columns_};
    std::vector<Value> values;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const auto [row, column] = entries[i].place;
      if (i == 0 || entries[i - 1].place != entries[i].place) {
        matrix.row_indices.push_back(row);
        matrix.column_indices.push_back(column);
        values.push_back(entries[i].value);
        continue;
      }
      values.back() += entries[i].value;
      if (banner_.integer && std::abs(values.back()) >= 0x1p64) {
        input_.fail(fmt::format("the entries of row {}, column {} add up beyond 64 bits", row + 1,
                                column + 1));
      }
    }
    matrix.values.assign(values.begin(), values.end());
    if (banner_.integer) matrix.integers = numbers_of(std::move(values));
    return matrix;
  }

  Array parse_dense() {
    std::vector<Value> stored;
    while (reader_.next(record_)) {
      for (const std::string_view field : record_.fields) stored.push_back(value_of(field));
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

  [[nodiscard]] Value mirrored(Value value) const {
    return banner_.symmetry == Symmetry::skew ? -value : value;
  }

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
  RecordReader reader_{input_.bytes, blanks};
  Record record_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  bool all_integers_ = true;
  bool integer_changed_ = false;
};

}  // namespace

Matrix parse_matrix_market(const Input& input, const ReadOptions& options, Warnings& warnings,
                           const ChooseRows& choose) {
  const Banner banner = parse_banner(input);
  return banner.integer
             ? MatrixMarketParser<Exact>(input, banner, options, warnings).parse(choose)
             : MatrixMarketParser<double>(input, banner, options, warnings).parse(choose);
}

}  // namespace crosslane::io
