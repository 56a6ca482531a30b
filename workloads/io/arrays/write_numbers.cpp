#include <fmt/format.h>

#include <iomanip>
#include <sstream>

#include "workloads/io/arrays/signal.hpp"

namespace crosslane::io {
namespace {

std::string array_extension(const std::string& path) {
  return choose_extension(path, {".csv", ".tsv", ".txt", ".npy", ".mtx"});
}

std::string header_line(const std::vector<std::string>& names, char separator) {
  std::ostringstream line;
  for (const std::string& name : names) {
    const bool is_plain =
        name.find_first_of(std::string("\"\r\n#%") + separator) == std::string::npos;
    (is_plain ? line << name : line << std::quoted(name, '"', '"'))
        << (&name == &names.back() ? '\n' : separator);
  }
  return line.str();
}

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

void write_numbers(const std::string& path, NumberType type, const std::vector<std::size_t>& shape,
                   const std::vector<std::string>& header,
                   const std::function<void(const TakePiece<std::byte>&)>& give) {
  check_array_shape(path, shape);
  const std::string extension = array_extension(path);
  const char separator = extension == ".csv" ? ',' : extension == ".tsv" ? '\t' : ' ';
  const std::size_t rows = Array{.shape = shape}.rows();
  const std::size_t columns = Array{.shape = shape}.columns();
  OutputFile file(path);
  if (extension == ".mtx") {
    file.write(fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n",
                           type.kind == 'f' ? "real" : "integer", rows, columns));
  } else {
    file.write(extension == ".npy" ? npy_header(type.bytes, shape, type.kind)
                                   : header_line(header, separator));
  }
  std::vector<std::byte> kept;
  std::size_t count = 0;
  give([&](std::span<const std::byte> piece) {
    if (extension == ".npy") {
      file.write({reinterpret_cast<const char*>(piece.data()), piece.size()});
    } else if (extension == ".mtx") {
      kept.insert(kept.end(), piece.begin(), piece.end());
    } else {
      for (std::size_t i = 0; i < piece.size() / type.bytes; ++i) {
        file.write(type.spell(&piece[i * type.bytes]) +
                   ((count + i + 1) % columns == 0 ? '\n' : separator));
      }
    }
    count += piece.size() / type.bytes;
  });
  if (count != rows * columns) {
    throw InternalError(
        fmt::format("{} values do not fill the shape {}", count, describe_shape(shape)));
  }
  for (std::size_t i = 0; i < kept.size() / type.bytes; ++i) {
    file.write(type.spell(&kept[(i % rows * columns + i / rows) * type.bytes]) + '\n');
  }
  file.commit();
}

}  // namespace crosslane::io
