#include <fmt/format.h>

#include <string_view>

#include <crosslane/error.hpp>

#include "workloads/io/arrays/array.hpp"
#include "workloads/io/arrays/array_pieces.hpp"
#include "workloads/io/arrays/npy.hpp"
#include "workloads/io/output_file.hpp"
#include "workloads/io/sound/signal.hpp"
#include "workloads/io/text/number.hpp"

namespace crosslane::io {
namespace {

std::string array_extension(const std::string& path) {
  return choose_extension(path, {".csv", ".tsv", ".txt", ".npy", ".mtx"});
}

std::string header_line(const std::vector<std::string>& names, char separator) {
  std::string line;
  for (const std::string& name : names) {
    if (name.find_first_of(std::string("\"\r\n#%") + separator) == std::string::npos) {
      line += name;
    } else {
      line += '"';
      for (const char c : name) line.append(c == '"' ? 2 : 1, c);
      line += '"';
    }
    line += &name == &names.back() ? '\n' : separator;
  }
  return line;
}

template <class T>
void write_value(OutputFile& file, T value, char after) {
  std::string text;
  if constexpr (std::is_integral_v<T>) {
    text = std::to_string(value);
  } else if constexpr (std::is_same_v<T, long double>) {
    text = spell_exactly(value);
  } else {
    append_number(text, value);
  }
  file.write(text += after);
}

/// An array in a format that goes row after row, which it takes in any pieces.
template <class T>
class RowWriter {
 public:
  RowWriter(const std::string& path, const std::vector<std::size_t>& shape,
            const std::vector<std::string>& header)
      : extension_(array_extension(path)), columns_(Array{.shape = shape}.columns()), file_(path) {
    const char kind = !std::is_integral_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
    file_.write(extension_ == ".npy" ? npy_header(sizeof(T), shape, kind)
                                     : header_line(header, separator()));
  }

  void add(std::span<const T> values) {
    if (extension_ == ".npy") {
      return file_.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    }
    const char between = separator();
    for (const T value : values)
      write_value(file_, value, ++count_ % columns_ == 0 ? '\n' : between);
  }

  void commit() { file_.commit(); }

 private:
  [[nodiscard]] char separator() const {
    return extension_ == ".csv" ? ',' : extension_ == ".tsv" ? '\t' : ' ';
  }

  std::string extension_;
  std::size_t columns_, count_ = 0;
  OutputFile file_;
};

}  // namespace

void check_array_output(const std::string& path) {
  check_writable(path);
  static_cast<void>(array_extension(path));
}

void check_signal_output(const std::string& path) {
  check_writable(path);
  if (is_sound_output(path)) return;
  // The sound formats are here for the message.
  static_cast<void>(choose_extension(
      path, {".csv", ".tsv", ".txt", ".npy", ".mtx", ".wav", ".flac", ".aiff", ".ogg", ".mp3"}));
}

void check_array_shape(const std::string& path, const std::vector<std::size_t>& shape) {
  if (shape.size() <= 2 || array_extension(path) == ".npy") return;
  throw UsageError(fmt::format("cannot write {}: only .npy holds an array of shape {}", path,
                               describe_shape(shape)));
}

template <class T>
void write_array(const std::string& path, std::span<const T> values,
                 const std::vector<std::size_t>& shape, const std::vector<std::string>& header) {
  const std::string extension = array_extension(path);
  const Array layout{.shape = shape};
  const std::size_t rows = layout.rows();
  const std::size_t columns = layout.columns();
  if (layout.size() != values.size()) {
    throw InternalError(
        fmt::format("{} values do not fill the shape {}", values.size(), describe_shape(shape)));
  }
  check_array_shape(path, shape);
  if (extension != ".mtx") {
    RowWriter<T> writer(path, shape, header);
    writer.add(values);
    return writer.commit();
  }
  OutputFile file(path);
  file.write(fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n",
                         std::is_integral_v<T> ? "integer" : "real", rows, columns));
  for (std::size_t i = 0; i < values.size(); ++i) {
    write_value(file, values[i % rows * columns + i / rows], '\n');
  }
  file.commit();
}

template <class T>
void write_array_in_pieces(const std::string& path, const std::vector<std::size_t>& shape,
                           const std::function<void(const TakePiece<T>&)>& give) {
  check_array_shape(path, shape);
  if (array_extension(path) == ".mtx") {
    std::vector<T> values;
    give(
        [&](std::span<const T> piece) { values.insert(values.end(), piece.begin(), piece.end()); });
    return write_array<T>(path, values, shape);
  }
  RowWriter<T> writer(path, shape, {});
  give([&](std::span<const T> piece) { writer.add(piece); });
  writer.commit();
}

using Extents = std::vector<std::size_t>;
using Names = std::vector<std::string>;
template void write_array_in_pieces<float>(const std::string&, const Extents&,
                                           const std::function<void(const TakePiece<float>&)>&);
template void write_array_in_pieces<double>(const std::string&, const Extents&,
                                            const std::function<void(const TakePiece<double>&)>&);
template void write_array(const std::string&, std::span<const std::int8_t>, const Extents&,
                          const Names&);
template void write_array(const std::string&, std::span<const std::uint8_t>, const Extents&,
                          const Names&);
template void write_array(const std::string&, std::span<const std::int16_t>, const Extents&,
                          const Names&);
template void write_array(const std::string&, std::span<const std::uint16_t>, const Extents&,
                          const Names&);
template void write_array(const std::string&, std::span<const std::int32_t>, const Extents&,
                          const Names&);
template void write_array(const std::string&, std::span<const std::uint32_t>, const Extents&,
                          const Names&);
template void write_array(const std::string&, std::span<const std::int64_t>, const Extents&,
                          const Names&);
template void write_array(const std::string&, std::span<const std::uint64_t>, const Extents&,
                          const Names&);
template void write_array(const std::string&, std::span<const long double>, const Extents&,
                          const Names&);
template void write_array(const std::string&, std::span<const float>, const Extents&, const Names&);
template void write_array(const std::string&, std::span<const double>, const Extents&,
                          const Names&);

template <class T>
void write_complex_array(const std::string& path, std::span<const T> parts,
                         const std::vector<std::size_t>& shape) {
  const Array layout{.shape = shape};
  if (array_extension(path) != ".npy") {
    return write_array(path, parts, {layout.rows(), 2 * layout.columns()});
  }
  OutputFile file(path);
  file.write(npy_header(2 * sizeof(T), shape, 'c'));
  file.write({reinterpret_cast<const char*>(parts.data()), parts.size_bytes()});
  file.commit();
}
template void write_complex_array(const std::string&, std::span<const float>,
                                  const std::vector<std::size_t>&);
template void write_complex_array(const std::string&, std::span<const double>,
                                  const std::vector<std::size_t>&);

}  // namespace crosslane::io
