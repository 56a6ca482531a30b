// The entry points that read numbers: each hands the file to the parser of its format.
#include "workloads/io/arrays/parsers.hpp"

namespace crosslane::io {
namespace {

Signal parse_dense(const Input& input, const ReadOptions& options, bool takes_complex,
                   Warnings& warnings) {
  switch (input.format) {
    case Format::npy: return parse_npy(input, takes_complex, warnings);
    case Format::matrix_market: return {as_dense(parse_matrix_market(input, options, warnings))};
    case Format::text:
      return {.samples = parse_text_matrix(input, options, warnings), .is_text = true};
    case Format::sound: break;
    default:
      input.fail(
          "the file is an image, but numbers are needed: a text table, NPY or Matrix Market");
  }
  Sound sound = decode_sound(input, warnings);
  Signal signal{.samples = {input.path, {sound.frames}}, .sound = sound.format};
  if (sound.channels > 1) signal.samples.shape.push_back(sound.channels);
  std::visit([&](auto& samples) { signal.samples.values = std::move(samples); }, sound.samples);
  return signal;
}

}  // namespace

Matrix read_matrix(const std::string& path, const ReadOptions& options, Warnings& warnings,
                   const ChooseRows& choose) {
  const Input input = load_input(path);
  if (input.format != Format::matrix_market)
    return parse_dense(input, options, false, warnings).samples;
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

Array parse_array(const Input& input, const ReadOptions& options, Warnings& warnings) {
  Array array = parse_dense(input, options, false, warnings).samples;
  if (input.format == Format::text && (array.rows() <= 1 || array.columns() == 1)) {
    array.shape = {array.size()};
  }
  return array;
}

Signal read_signal(const std::string& path, const ReadOptions& options, Warnings& warnings) {
  return parse_signal(load_input(path), options, warnings);
}

Signal parse_signal(const Input& input, const ReadOptions& options, Warnings& warnings) {
  return parse_dense(input, options, true, warnings);
}

Table read_table(const std::string& path, const ReadOptions& options, Warnings& warnings) {
  const Input input = load_input(path);
  if (input.format == Format::text) return parse_text_columns(input, options, warnings);
  const Array array = parse_array(input, options, warnings);
  if (array.shape.size() > 2) {
    input.fail("a table has rows and columns, but the array's shape is " +
               describe_shape(array.shape));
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

}  // namespace crosslane::io
