#include "workloads/images/convolve/mask.hpp"

#include <fmt/format.h>
#include <crosslane/compare/verdict.hpp>
#include <crosslane/error.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "workloads/io/arrays/sparse.hpp"
#include "workloads/io/text/number.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::workloads::convolve {
namespace {

using MaskRows = std::vector<std::vector<double>>;

/// The pieces between `separators`, without empty ones.
std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (end > 0) pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

/// Whether --mask gives the weights themselves rather than the name of a file.
bool spells_weights(const std::string& text) {
  const auto pieces = pieces_of(text, ",; \t\r\n");
  return pieces.empty() ||
         std::ranges::all_of(
             pieces, [](std::string_view piece) { return io::parse_number(piece).has_value(); }) ||
         (pieces.size() > 1 && text.find_first_of(",;") != std::string::npos &&
          io::parse_number(pieces.front()));
}

MaskRows rows_of_text(const std::string& text) {
  // Passing over an empty place would move the later weights up.
  std::string packed = text;
  std::erase_if(packed, io::is_blank);
  if (io::contains(packed, ",,")) {
    throw UsageError("--mask: a weight is missing between two commas; write 0");
  }
  MaskRows rows;
  for (const std::string_view line : pieces_of(text, ";\r\n")) {
    std::vector<double> row;
    for (const std::string_view piece : pieces_of(line, ", \t")) {
      const std::optional<double> weight = io::parse_number(piece);
      if (!weight) {
        throw UsageError(
            fmt::format("--mask: '{}' in row {} is no number", piece, rows.size() + 1));
      }
      row.push_back(*weight);
    }
    if (!row.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

MaskRows rows_of_file(const std::string& path, const io::ReadOptions& reading,
                      io::Warnings& warnings) {
  io::Array array = io::as_dense(io::read_matrix(path, reading, warnings));
  if (array.shape.size() > 2) {
    throw UsageError(fmt::format("{}: a mask has rows and columns, but the array's shape is {}",
                                 path, io::describe_shape(array.shape)));
  }
  const std::vector<double> weights = array.take<double>(warnings);
  const auto width = static_cast<std::ptrdiff_t>(array.columns());
  MaskRows rows;
  for (auto row = weights.begin(); row != weights.end(); row += width)
    rows.emplace_back(row, row + width);
  return rows;
}

Mask mask_of_rows(const MaskRows& rows, const std::string& source) {
  if (rows.empty() || rows[0].empty()) throw UsageError(source + ": the mask has no weights");
  if (std::max(rows.size(), rows[0].size()) > largest_mask_side) {
    throw UsageError(
        fmt::format("{}: a mask has at most {} rows and columns", source, largest_mask_side));
  }
  Mask mask{.width = static_cast<int>(rows[0].size()), .height = static_cast<int>(rows.size())};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (rows[row].size() != rows[0].size()) {
      throw UsageError(fmt::format("{}: row {} has {} weights, but row 1 has {}", source, row + 1,
                                   rows[row].size(), rows[0].size()));
    }
    if (!std::ranges::all_of(rows[row], [](double weight) { return std::abs(weight) <= 1e20; })) {
      throw UsageError(fmt::format("{}: row {} has a weight that is not within -1e20 and 1e20",
                                   source, row + 1));
    }
    mask.weights.insert(mask.weights.end(), rows[row].begin(), rows[row].end());
  }
  return mask;
}

Mask with_whole_weights(Mask mask) {
  for (int scale = 1; scale <= 100'000'000; scale *= 10) {
    const auto is_whole = [&](double weight) {
      return std::abs(weight * scale) < 0x1p53 && std::round(weight * scale) / scale == weight;
    };
    if (!std::ranges::all_of(mask.weights, is_whole)) continue;
    std::int64_t common = scale;
    for (double& weight : mask.weights) {
      weight = std::round(weight * scale);
      common = std::gcd(common, static_cast<std::int64_t>(weight));
    }
    for (double& weight : mask.weights) weight /= static_cast<double>(common);
    mask.divisor = scale / static_cast<double>(common);
    break;
  }
  return mask;
}

bool has_whole_weights(const Mask& mask) {
  const auto is_whole = [](double number) { return std::trunc(number) == number; };
  return mask.magnitude() < 0x1p53 && is_whole(mask.divisor) &&
         std::ranges::all_of(mask.weights, is_whole);
}

}  // namespace

double Mask::magnitude() const {
  double sum = 0;
  for (const double weight : weights) sum += std::abs(weight);
  return sum;
}

bool Mask::is_exact_for(int max_value) const {
  return has_whole_weights(*this) && magnitude() * max_value + divisor / 2 < 0x1p64;
}

double Mask::float_error(int max_value) const {
  return (weights.size() + 4.0) * compare::unit_roundoff<float> * magnitude() / divisor * max_value;
}

Mask read_mask(const std::string& text, const io::ReadOptions& reading, io::Warnings& warnings) {
  return with_whole_weights(spells_weights(text)
                                ? mask_of_rows(rows_of_text(text), "--mask")
                                : mask_of_rows(rows_of_file(text, reading, warnings), text));
}

Mask normalized(Mask mask) {
  const double sum = std::accumulate(mask.weights.begin(), mask.weights.end(), 0.0);
  const bool whole = has_whole_weights(mask);
  if (std::abs(sum) <= (whole ? 0 : 1e-12 * mask.magnitude())) {
    throw UsageError("--normalize divides by the sum of the weights, which is zero");
  }
  mask.divisor = whole ? std::abs(sum) : 1;
  const double sign_or_sum = sum / mask.divisor;
  for (double& weight : mask.weights) weight /= sign_or_sum;
  return mask;
}

}  // namespace crosslane::workloads::convolve
