#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <utility>

#include "workloads/io/arrays/parsers.hpp"
#include "workloads/io/arrays/table_layout.hpp"
#include "workloads/io/text/cell.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {
namespace {

struct CellPlace {
  std::size_t line;
  std::size_t column;
  std::string_view text;
};

/// Whether any cell of a column has content, is meant as a number, and is no integer.
struct ColumnFacts {
  bool filled = false;
  bool numeric = false;
  bool real = false;
};

/// How a table uses the point, or the comma.
struct MarkUse {
  bool occurs = false;
  bool surely_decimal = false;
  std::optional<CellPlace> ambiguous;
};

bool is_totals_label(std::string_view cell) {
  constexpr std::string_view labels =
      "|total|totals|subtotal|grand total|sum|mean|average|summe|gesamt|gesamtsumme|insgesamt|"
      "somme|suma|soma|somma|summa|totale|totaal|razem|Итого|Всего|合计|合計|";
  if (is_digit(cell[0]) || cell[0] == '-') return false;
  return contains(labels, '|' + to_lower(trim(cell.substr(0, cell.find_first_of(":([")))) + '|');
}

/// `5 kg` and `about 0.5`, but not `x1`.
bool may_be_spoilt_number(std::string_view cell) {
  return std::ranges::any_of(cell, is_digit) && (!is_letter(cell[0]) || contains(cell, "."));
}

/// Reads every cell. `matrix` or `columns` then decides which of them must be numbers.
class TableReader {
 public:
  TableReader(const Input& input, const ReadOptions& options, Warnings& warnings)
      : input_(input),
        stated_(options.first_row),
        warnings_(warnings),
        plain_(is_ascii(input.bytes) ? "" : with_plain_numerals(input.bytes)),
        layout_(find_layout(plain_.empty() ? input.bytes : plain_, options)),
        facts_(layout_.columns),
        comma_{options.decimal_comma, options.decimal_comma} {
    RecordReader reader(layout_.text, layout_.separator, layout_.has_labels);
    for (Record record; reader.next(record, true);) {
      if (record.line == layout_.header.line) continue;
      if (record.line < layout_.first_data_line) notes_.append(record.text).append("\n");
      if (record.fields.empty()) {
        pass_comment(record);
      } else if (record.line >= layout_.first_data_line) {
        add_row(record);
      } else {
        if (layout_.columns == 0) input.fail("no data: there is no row of numbers near the top");
        title_ = record;
        warn(record, layout_.header.line == 0
                         ? "is skipped, being neither numbers nor a name for each column"
                         : fmt::format("is skipped, being no numbers; line {} is the header",
                                       layout_.header.line));
      }
    }
    if (named_ > most_named) {
      warnings.push_back(
          fmt::format("{}: {} skipped in all", input.path, count_of(named_, "line")));
    }
    named_ = 0;
    check_marks();
    check_header();
    check_last_row();
  }

  Array matrix() {
    Array array{.source = input_.path, .shape_hint = shape_hint()};
    const bool has_header = !layout_.names.empty();
    std::vector<std::size_t> kept;
    for (std::size_t column = 0; column < facts_.size(); ++column) {
      const std::string_view name = name_of(column);
      const ColumnFacts facts = facts_[column];
      if (!facts.filled && name.empty()) continue;
      if (has_header && kept.empty() && (name.empty() || name.starts_with("Unnamed: "))) {
        warnings_.push_back(
            fmt::format("{}: column {} has no name, so it labels the rows and is left out",
                        input_.path, column + 1));
      } else if (facts.filled && !facts.numeric && rows_ > 1 &&
                 (has_header || stated_ == FirstRow::data)) {
        warnings_.push_back(fmt::format("{}: column {} holds no numbers and is left out",
                                        input_.path,
                                        has_header ? excerpt(name) : std::to_string(column + 1)));
      } else if (faults_.contains(column)) {
        throw UsageError(fault_of(column));
      } else {
        kept.push_back(column);
        if (has_header) array.column_names.emplace_back(name);
      }
    }
    array.shape = {rows_, kept.size()};
    array.values = gather(kept);
    return array;
  }

  Table columns() {
    Table table{.source = input_.path,
                .rows = rows_,
                .has_header = !layout_.names.empty(),
                .header_is_comment = layout_.header.line == 0 && !layout_.names.empty(),
                .notes = notes_,
                .shape_hint = shape_hint()};
    for (std::size_t column = 0; column < facts_.size(); ++column) {
      if (!facts_[column].filled && name_of(column).empty()) continue;
      table.columns.push_back({std::string(name_of(column)), gather({column}),
                               faults_.contains(column) ? fault_of(column) : ""});
    }
    return table;
  }

 private:
  static constexpr std::size_t most_named = 20;

  /// The last comment above the data may be its header, as numpy.savetxt writes it. One without a
  /// blank after its mark may be a row, such as `#Mars,1,2`.
  void pass_comment(const Record& comment) {
    const std::string_view text =
        comment.text.substr(std::min(comment.text.find_first_not_of("#%!/"), comment.text.size()));
    const bool may_be_header = layout_.header.line == 0 && title_.line == 0 && rows_ == 0;
    Record row;
    for (const char between : {layout_.separator, blanks, ','}) {
      if (!may_be_header) break;
      const bool is_words = RecordReader(text, between).next(row) && count_numbers(row) == 0;
      layout_.names =
          names_in(is_words ? row : Record{}, between, layout_.columns, layout_.columns);
      if (!layout_.names.empty()) return;
    }
    // Excel shows `####` for a number that is too wide.
    if (text.empty() ? comment.text.size() < 3 : is_blank(text[0]) || text[0] == '`') return;
    if (!RecordReader(text, layout_.separator).next(row)) row.fields = {comment.text};
    const bool is_at_top =
        rows_ == 0 && (layout_.header.line == 0 || comment.line < layout_.header.line);
    if (is_meant_as_number(row.fields[0]) ||
        (row.fields.size() == layout_.columns && (!is_at_top || count_numbers(row) > 0))) {
      warn(comment, "is skipped as a comment, though it has the shape of a row");
    }
  }

  void add_row(const Record& row) {
    if (rows_ > 0 &&
        is_totals_label(*std::ranges::find_if_not(row.fields, &std::string_view::empty))) {
      totals_line_ = row.line;
      warn(row, "is skipped, being a row of totals");
      return;
    }
    if (totals_line_ > 0)
      input_.fail(totals_line_, "totals stand amid the data; put \"# \" before them");
    if (row.width() > facts_.size() || row.fields.size() < facts_.size()) {
      input_.fail(row.line, fmt::format("{}, but line {} has {}{}", count_of(row.width(), "column"),
                                        layout_.first_data_line, facts_.size(), hint()));
    }
    for (std::size_t column = 0; column < facts_.size(); ++column) {
      values_.push_back(value_of({row.line, column, row.fields[column]}));
    }
    last_ = {row.line, row.text};
    if (rows_++ > 0) return;
    first_ = last_;
    first_counts_columns_ = counts_columns(row, 0);
  }

  Exact value_of(const CellPlace& cell) {
    const auto number = parse_cell(cell.text, layout_.separator);
    ColumnFacts& facts = facts_[cell.column];
    facts = {facts.filled || !cell.text.empty(),
             facts.numeric || number || is_meant_as_number(cell.text),
             facts.real || !number || !number->is_integer};
    if (!number) {
      faults_.try_emplace(cell.column, cell);
      return NAN;
    }
    integers_ += number->is_integer ? 1 : 0;
    if (number->mark != 0) {
      MarkUse& use = number->mark == '.' ? point_ : comma_;
      use.occurs = true;
      use.surely_decimal = use.surely_decimal || !number->ambiguous;
      if (number->ambiguous && !use.ambiguous) use.ambiguous = cell;
    }
    if (number->is_rounded && !std::exchange(has_rounded_, true)) {
      warnings_.push_back(changed_integer_warning(place(cell), cell.text,
                                                  static_cast<double>(number->value), "f64"));
    }
    return number->value;
  }

  /// Decides on `1,234` and `1.234`, by what else the table holds.
  void check_marks() {
    if (layout_.separator == ';' && facts_.size() == 1 && comma_.occurs &&
        last_.text.ends_with(';')) {
      warn(last_, "is read as one number with a decimal comma");
    }
    for (const auto& [use, other] : {std::pair(&point_, &comma_), std::pair(&comma_, &point_)}) {
      if (!use->ambiguous || (use->surely_decimal && !other->occurs)) continue;
      const std::string cell = place(*use->ambiguous) + ": " + excerpt(use->ambiguous->text);
      if (other->occurs || (use == &comma_ && layout_.separator == ',')) {
        throw UsageError(
            cell +
            " is ambiguous; write numbers with one decimal mark and without thousands separators" +
            (other->occurs ? "" : ", or pass --decimal-comma"));
      }
      if (use == &comma_ || layout_.separator == ';')
        warnings_.push_back(cell + " is read as a decimal, not as thousands");
    }
  }

  /// Names or refuses a header that could be data, and a first row that could be a header.
  void check_header() {
    const Record& header = layout_.header;
    if (header.line > 0 && stated_ != FirstRow::header &&
        (count_numbers(header) > 0 || std::ranges::all_of(header.fields, may_be_spoilt_number) ||
         (header.width() > 1 && header.fields[0] == header.fields[1]))) {
      warn(header, "is taken as the header");
    }
    if (stated_ != FirstRow::unstated || !layout_.names.empty()) return;
    const bool may_be_grouped = layout_.separator == blanks && comma_.occurs &&
                                parse_cell(first_.text, ';') && parse_cell(last_.text, ';');
    const std::string advice = may_be_grouped
                                   ? "; if its blanks group thousands, make sep=; the first line"
                                   : shape_hint();
    if (title_.fields.size() == 1 && title_.line + 1 == first_.line && !advice.empty()) {
      input_.fail(title_.line, "one name stands above several columns" + advice +
                                   "; if it is a title, pass --first-row data");
    }
    if (may_be_grouped) warn(first_, "is read as several numbers" + advice);
    if (!first_counts_columns_ || rows_ < 2 || layout_.separator == blanks) return;
    // Among integers this may well be data, and the more so the shorter it is.
    const bool alone_whole = integers_ == facts_.size();
    if (facts_.size() > 2 ? integers_ < values_.size() : facts_.size() == 2 && alone_whole) {
      input_.fail(first_.line, excerpt(first_.text) +
                                   " may number the columns, as pandas does; pass --first-row "
                                   "header or --first-row data");
    }
    if (rows_ > 2 && (facts_.size() > 1 || alone_whole)) {
      warn(first_,
           "is taken as data; if it numbers the columns, as pandas does, pass --first-row header");
    }
  }

  /// Totals may bear any label.
  void check_last_row() {
    bool is_sum = false;
    for (std::size_t column = 0; rows_ > 2 && !faults_.empty() && column < facts_.size();
         ++column) {
      if (faults_.contains(column)) continue;
      Exact sum = 0;
      for (std::size_t row = 0; row + 1 < rows_; ++row) sum += at(row, column);
      if (!(std::abs(sum - at(rows_ - 1, column)) <= 1e-3 * std::abs(sum) + 1e-12)) return;
      is_sum = is_sum || std::abs(sum) > 1e-9;
    }
    if (!is_sum) return;
    warn(last_,
         "is taken as data, but equals the sum of the rows above; "
         "if it is their total, put \"# \" before it");
  }

  Numbers gather(const std::vector<std::size_t>& columns) {
    const auto value = [&](std::size_t i) {
      if (columns.size() == facts_.size()) return values_[i];
      return at(i / columns.size(), columns[i % columns.size()]);
    };
    const bool real = std::ranges::any_of(columns, [&](std::size_t k) { return facts_[k].real; });
    return to_numbers(rows_ * columns.size(), value, !real);
  }

  [[nodiscard]] Exact at(std::size_t row, std::size_t column) const {
    return values_[row * facts_.size() + column];
  }

  [[nodiscard]] std::string_view name_of(std::size_t column) const {
    return column < layout_.names.size() ? layout_.names[column] : std::string_view();
  }

  [[nodiscard]] std::string place(const CellPlace& cell) const {
    const std::string_view name = name_of(cell.column);
    return fmt::format("{}, line {}, column {}{}", input_.path, cell.line, cell.column + 1,
                       name.empty() ? "" : fmt::format(" ({})", excerpt(name)));
  }

  [[nodiscard]] std::string fault_of(std::size_t column) const {
    const CellPlace& cell = faults_.at(column);
    const bool is_empty = cell.text.empty() || cell.text == "\"\"";
    const bool may_be_header = layout_.names.empty() && cell.line == first_.line && rows_ > 1 &&
                               stated_ == FirstRow::unstated;
    return place(cell) + ": " +
           (is_empty ? "the cell is empty; write nan for no value"
                     : excerpt(cell.text) + " is not a number") +
           (may_be_header ? "; --first-row says whether the line is a header or data" : "");
  }

  /// One column of decimal commas reads as two columns of integers.
  [[nodiscard]] std::string hint() const {
    const bool plausible = layout_.commas_may_be_decimal && facts_.size() <= 2 && !point_.occurs;
    return plausible ? "; if its commas are decimal marks, pass --decimal-comma" : "";
  }

  [[nodiscard]] std::string shape_hint() const {
    bool plausible = facts_.size() == 2 && faults_.empty();
    for (std::size_t row = 0; plausible && row < rows_; ++row) plausible = at(row, 1) >= 0;
    return plausible ? hint() : "";
  }

  void warn(const Record& record, std::string_view what) {
    if (++named_ > most_named) return;
    warnings_.push_back(
        fmt::format("{}, line {}: {} {}", input_.path, record.line, excerpt(record.text), what));
  }

  const Input& input_;
  FirstRow stated_;
  Warnings& warnings_;
  std::string plain_;  // A copy, only of text beyond ASCII.
  TableLayout layout_;
  std::vector<ColumnFacts> facts_;
  MarkUse comma_;
  MarkUse point_;
  std::deque<Exact> values_;
  std::map<std::size_t, CellPlace> faults_;  // For a column, its first cell that is no number.
  std::string notes_;
  Record title_, first_, last_;  // The last row skipped above the data, and the ends of the data.
  std::size_t rows_ = 0;
  std::size_t integers_ = 0;
  std::size_t named_ = 0;
  std::size_t totals_line_ = 0;
  bool first_counts_columns_ = false;
  bool has_rounded_ = false;
};

}  // namespace

Array parse_text_matrix(const Input& input, const ReadOptions& options, Warnings& warnings) {
  return TableReader(input, options, warnings).matrix();
}

Table parse_text_columns(const Input& input, const ReadOptions& options, Warnings& warnings) {
  return TableReader(input, options, warnings).columns();
}

}  // namespace crosslane::io
