#pragma once

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include "workloads/framework/files.hpp"
#include "workloads/io/arrays/array.hpp"
#include "workloads/io/text/cell.hpp"
#include "workloads/io/text/number.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::workloads::fir {

/// A list is read like a row of a text table, so that decimal commas work alike.
inline io::Array read_taps(const std::string& given, const io::ReadOptions& options,
                           Warnings& warnings) {
  const std::string text = io::with_plain_numerals(io::trim(given));
  if (text.empty()) throw UsageError("--taps needs numbers or a file");
  const bool is_list =
      io::parse_number(text.substr(0, text.find_first_of(",; \t\r\n"))).has_value();
  if (!is_list) return io::read_array(given, options, warnings);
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

/// The finite taps that --taps or --average gives. Those beyond the first `frames` meet no sample,
/// and are left out.
inline std::vector<double> load_taps(const Setup& setup, std::size_t frames) {
  if (!setup.has("taps")) {
    const std::size_t count = setup.integer("average", 1, std::int64_t{1} << 53);
    std::vector<double> equal(std::min(count, frames), 1 / static_cast<double>(count));
    return equal;
  }
  if (setup.has("average")) throw UsageError("give either --taps or --average, not both");
  io::Array array = read_taps(setup.source("taps"), reading_of(setup), setup.warnings());
  if (array.size() == 0) throw UsageError(array.source + ": no data: a filter needs a tap");
  if (!array.is_vector()) {
    throw UsageError(fmt::format("{}: taps are one row or one column, but the shape is {}{}",
                                 array.source, io::describe_shape(array.shape), array.shape_hint));
  }
  std::vector<double> taps = array.take<double>(setup.warnings());
  const auto bad = std::ranges::find_if(taps, [](double tap) { return !std::isfinite(tap); });
  if (bad != taps.end()) {
    throw UsageError(fmt::format("{}: tap {} is {}", array.source, bad - taps.begin() + 1, *bad));
  }
  taps.resize(std::min(taps.size(), frames));
  return taps;
}

}  // namespace crosslane::workloads::fir
