// The entry points that read numbers: each hands the file to the parser of its format.
#include <fmt/format.h>

#include <utility>

#include <crosslane/error.hpp>

#include "workloads/io/arrays/matrix_market.hpp"
#include "workloads/io/arrays/npy.hpp"
#include "workloads/io/arrays/sparse.hpp"
#include "workloads/io/images/samples.hpp"
#include "workloads/io/sound/signal.hpp"
#include "workloads/io/text/table.hpp"
#include "workloads/io/text/text_table.hpp"

namespace crosslane::io {
namespace {

Matrix parse_matrix(const Input& input, const ReadOptions& options, Warnings& warnings) {
  switch (input.format) {
    case Format::npy: return parse_npy(input, warnings);
    case Format::sound: return decode_sound(input, warnings).samples;
    case Format::matrix_market: return parse_matrix_market(input, options, warnings);
    case Format::text: return parse_text_matrix(input, options, warnings);
    default:
      input.fail(
          "the file is an image, but numbers are needed: a text table, NPY or Matrix Market");
  }
}

Table split_into_columns(const Array& array) {
  if (array.shape.size() > 2) {
    throw UsageError(fmt::format("{}: a table has rows and columns, but the array's shape is {}",
                                 array.source, describe_shape(array.shape)));
  }
  Table table{.source = array.source, .rows = array.rows(), .is_f32 = array.is_f32()};
  // Without rows, nothing in the file vouches for the number of columns.
  table.columns.resize(table.rows > 0 ? array.columns() : 0);
  const auto split = [&]<class T>(const std::vector<T>& values) {
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      auto& column = table.columns[i].values.template emplace<std::vector<T>>(table.rows);
      for (std::size_t row = 0; row < table.rows; ++row) {
        column[row] = values[row * table.columns.size() + i];
      }
    }
  };
  std::visit(split, array.values);
  return table;
}

}  // namespace

Array as_dense(Matrix matrix) {
  if (const auto* sparse = std::get_if<SparseMatrix>(&matrix)) return sparse->to_dense();
  return std::move(std::get<Array>(matrix));
}

Matrix read_matrix(const std::string& path, const ReadOptions& options, Warnings& warnings) {
  return read_matrix(path, options, {}, warnings);
}

Matrix read_matrix(const std::string& path, const ReadOptions& options, const ChooseRows& choose,
                   Warnings& warnings) {
  const Input input = load_input(path);
  if (input.format != Format::matrix_market) return parse_matrix(input, options, warnings);
  Matrix matrix = parse_matrix_market(input, options, warnings, choose);
  // Those who keep a matrix sparse compute with `values`, and must hear if those are rounded.
  if (auto* sparse = std::get_if<SparseMatrix>(&matrix); sparse != nullptr && sparse->integers) {
    sparse->values = Array{.source = path, .values = *sparse->integers}.take<double>(warnings);
  }
  return matrix;
}

Array read_array(const std::string& path, const ReadOptions& options, Warnings& warnings) {
  return parse_array(load_input(path), options, warnings);
}

Signal read_signal(const std::string& path, const ReadOptions& options, Warnings& warnings) {
  const Input input = load_input(path);
  if (input.format == Format::npy) return parse_npy_signal(input, warnings);
  if (input.format == Format::sound) {
    Sound sound = decode_sound(input, warnings);
    return {.samples = std::move(sound.samples), .sound = sound.format};
  }
  return {.samples = as_dense(parse_matrix(input, options, warnings)),
          .is_text = input.format == Format::text};
}

Array parse_array(const Input& input, const ReadOptions& options, Warnings& warnings) {
  Array array = as_dense(parse_matrix(input, options, warnings));
  if (input.format == Format::text && (array.rows() <= 1 || array.columns() == 1)) {
    array.shape = {array.size()};
  }
  return array;
}

Table read_table(const std::string& path, const ReadOptions& options, Warnings& warnings) {
  const Input input = load_input(path);
  if (input.format == Format::text) return parse_text_columns(input, options, warnings);
  return split_into_columns(as_dense(parse_matrix(input, options, warnings)));
}

}  // namespace crosslane::io
