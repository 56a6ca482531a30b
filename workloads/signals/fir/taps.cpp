#include "workloads/signals/fir/taps.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include <algorithm>
#include <cmath>

#include "workloads/io/arrays/array.hpp"
#include "workloads/io/text/cell.hpp"
#include "workloads/io/text/number.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::workloads::fir {
namespace {

bool starts_with_number(std::string_view text) {
  return io::parse_number(text.substr(0, text.find_first_of(",; \t\r\n"))).has_value();
}

/// A list is read like a row of a text table, so that decimal commas work alike.
io::Array read_taps(const std::string& given, const io::ReadOptions& options,
                    io::Warnings& warnings) {
  const std::string text = io::with_plain_numerals(io::trim(given));
  if (text.empty()) throw UsageError("--taps needs numbers or a file");
  if (!starts_with_number(text)) return io::read_array(given, options, warnings);
  // A table would skip an empty cell, and the later taps would move up.
  std::string packed = text;
  std::erase_if(packed, io::is_space);
  if (io::contains(packed, ",,") || io::contains(packed, ";;")) {
    throw UsageError("--taps: a tap is missing between two separators; write 0");
  }
  io::Array list = io::parse_array({"--taps", io::Format::text, text},
                                   {options.decimal_comma, io::FirstRow::data}, warnings);
  if (!list.column_names.empty()) {
    throw UsageError("--taps: " + io::excerpt(text) + " is no list of numbers");
  }
  return list;
}

}  // namespace

std::vector<double> load_taps(const Request& request, std::size_t frames, io::Warnings& warnings) {
  const Options& options = request.options;
  if (!options.has("taps")) {
    const auto count =
        static_cast<std::size_t>(options.integer("average", 1, std::int64_t{1} << 53));
    std::vector<double> equal(std::min(count, frames), 1 / static_cast<double>(count));
    return equal;
  }
  if (options.has("average")) throw UsageError("give either --taps or --average, not both");
  io::Array array = read_taps(options.text("taps"), request.reading, warnings);
  if (array.size() == 0) throw UsageError(array.source + ": no data: a filter needs a tap");
  if (!array.is_vector()) {
    throw UsageError(fmt::format("{}: taps are one row or one column, but the shape is {}{}",
                                 array.source, io::describe_shape(array.shape), array.shape_hint));
  }
  std::vector<double> taps = array.take<double>(warnings);
  const auto bad = std::ranges::find_if(taps, [](double tap) { return !std::isfinite(tap); });
  if (bad != taps.end()) {
    throw UsageError(fmt::format("{}: tap {} is {}", array.source, bad - taps.begin() + 1, *bad));
  }
  taps.resize(std::min(taps.size(), frames));
  return taps;
}

}  // namespace crosslane::workloads::fir
