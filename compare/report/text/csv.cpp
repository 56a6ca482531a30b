#include "compare/report/text/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <crosslane/printable.hpp>

#include <algorithm>
#include <cmath>

#include "compare/results/saved.hpp"
#include "workloads/io/text/number.hpp"

namespace crosslane::tool {
namespace {

struct CsvField {
  std::string column;
  std::string text;
};

template <class T>
std::string number_or_blank(const std::optional<T>& number) {
  return number ? fmt::to_string(*number) : "";
}

std::string device_name(const Row& row, const Machine& machine) {
  if (const DeviceInfo* info = find_device(machine, row.device)) return info->name;
  return row.device == host_device ? machine.cpu : "";
}

std::vector<CsvField> csv_fields(const Row& row, const std::vector<std::string>& varied,
                                 const Machine& machine) {
  const auto measured = [&](const auto& value) {
    return row.samples > 0 ? fmt::to_string(value) : "";
  };
  const auto bound = [](std::optional<Bound> limit) { return limit ? name_of(*limit) : ""; };
  const Standing& standing = row.standing;
  std::vector<CsvField> fields{
      {"workload", row.workload}, {"size", row.facts.size}, {"type", row.facts.type}};
  for (const std::string& option : varied) {
    fields.push_back({option, value_of(row.varied, option)});
  }
  fields.insert(fields.end(),
                {{"device", row.device},
                 {"device_name", device_name(row, machine)},
                 {"peer", row.peer},
                 {"status", name_of(row.status)},
                 {"rank", number_or_blank(standing.rank)},
                 {"kernel_seconds", measured(row.seconds.kernel)},
                 {"spread", measured(row.spread)},
                 {"samples", fmt::to_string(row.samples)},
                 {"rate", measured(row.rate())},
                 {"unit", row.facts.cost.unit},
                 {"ceiling_share", number_or_blank(standing.ceiling_share)},
                 {"bound_by", bound(standing.bound_by)},
                 {"bound_by_with_transfers", bound(standing.bound_with_transfers)},
                 {"speedup", number_or_blank(standing.speedup)},
                 {"speedup_with_transfers", number_or_blank(standing.speedup_with_transfers)},
                 {"ratio", number_or_blank(standing.ratio)},
                 {"lines_of_code", number_or_blank(row.lines_of_code)},
                 {"compile_seconds", measured(row.seconds.compile)},
                 {"upload_seconds", measured(row.seconds.upload)},
                 {"download_seconds", measured(row.seconds.download)},
                 {"solution_seconds", number_or_blank(row.solution_seconds)},
                 {"error", row.is_unchecked ? "" : measured(row.verdict.error)},
                 {"reason", row.reason},
                 {"notes", fmt::to_string(fmt::join(row.notes, "; "))},
                 {"launches", number_or_blank(row.launches)},
                 {"wall_seconds", number_or_blank(row.wall_seconds)}});
  return fields;
}

std::string csv_line(const std::vector<CsvField>& fields, std::string CsvField::* part) {
  std::string line;
  for (const CsvField& field : fields) line += csv_text(printable(field.*part)) + ',';
  line.back() = '\n';
  return line;
}

}  // namespace

std::string csv_text(std::string text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool like_formula =
      first != std::string::npos && std::string_view("=+-@").find(text[first]) != std::string::npos;
  if (like_formula && !std::isfinite(io::parse_number(text).value_or(NAN))) text.insert(0, "'");
  // In some countries a spreadsheet splits at semicolons, and some readers split at tabs.
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string comparison_csv(const Comparison& comparison) {
  std::vector<std::string> varied;
  for (const Row& row : comparison.rows) {
    for (const Varied& one : without(row.varied, size_option)) {
      if (std::ranges::count(varied, one.option) == 0) varied.push_back(one.option);
    }
  }
  std::string text = csv_line(csv_fields({}, varied, comparison.machine), &CsvField::column);
  for (const Row& row : comparison.rows) {
    text += csv_line(csv_fields(row, varied, comparison.machine), &CsvField::text);
  }
  return text;
}

}  // namespace crosslane::tool
