#include <fmt/format.h>
#include <crosslane/half.hpp>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <fstream>
#include <map>

#include "workloads/io/arrays/parsers.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

struct NpyFile {
  std::string_view type;  // Such as "f8".
  bool swapped = false;
  bool column_major = false;
  std::vector<std::size_t> shape;
  std::string_view data;
};

/// What follows `key` in the header, a Python dictionary.
std::string_view dictionary_value(const Input& input, std::string_view header,
                                  std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) input.fail(fmt::format("the NPY header lacks '{}'", key));
  return trim(header.substr(colon + 1));
}

std::vector<std::size_t> parse_npy_shape(const Input& input, std::string_view text) {
  const std::size_t close = text.find(')');
  const auto malformed = [&] { input.fail("the NPY header has a bad shape: " + excerpt(text)); };
  if (!text.starts_with('(') || close == std::string_view::npos) malformed();
  std::vector<std::size_t> shape;
  for (std::string_view rest = trim(text.substr(1, close - 1)); !rest.empty();) {
    const std::size_t comma = std::min(rest.find(','), rest.size());
    std::string_view digits = trim(rest.substr(0, comma));
    if (digits.ends_with('L')) digits.remove_suffix(1);  // Written by Python 2.
    const auto extent = parse_integer<std::size_t>(digits);
    if (!extent) malformed();
    shape.push_back(*extent);
    rest = trim(rest.substr(std::min(comma + 1, rest.size())));
  }
  if (shape.empty()) shape.push_back(1);
  return shape;
}

NpyFile parse_npy_header(const Input& input) {
  const std::string_view bytes = input.bytes;
  constexpr std::size_t length_offset = npy_magic.size() + 2;
  if (bytes.size() < length_offset + 4) input.fail("the file ends inside the NPY header");
  const int version = static_cast<std::uint8_t>(bytes[npy_magic.size()]);
  if (version < 1 || version > 3) input.fail(fmt::format("unknown NPY version {}", version));
  const std::size_t start = length_offset + (version == 1 ? 2 : 4);
  const std::size_t length = unsigned_at(bytes, length_offset, start - length_offset, false);
  if (length > bytes.size() - start) input.fail("the file ends inside the NPY header");
  const std::string_view header = bytes.substr(start, length);

  NpyFile file{.data = bytes.substr(start + length)};
  const std::string_view description = dictionary_value(input, header, "descr");
  if (description.find_first_of("'\"") != 0) {
    input.fail("the array holds records; save a plain array of numbers");
  }
  file.type = description.substr(1, description.find(description.front(), 1) - 1);
  if (file.type.find_first_of("<>=|") == 0) {
    file.swapped = file.type.front() == (native_order == '<' ? '>' : '<');
    file.type.remove_prefix(1);
  }
  file.column_major = dictionary_value(input, header, "fortran_order").starts_with("True");
  file.shape = parse_npy_shape(input, dictionary_value(input, header, "shape"));
  return file;
}

/// Copies the values so that their last index varies fastest.
void copy_in_row_major(const NpyFile& file, std::size_t value_bytes, std::span<char> to) {
  if (!file.column_major) return static_cast<void>(file.data.copy(to.data(), to.size()));
  std::vector<std::size_t> shape = file.shape;
  std::erase(shape, 1);
  for (std::size_t at = 0; at < to.size(); at += value_bytes) {
    std::size_t rest = at / value_bytes;
    std::size_t from = 0;
    for (std::size_t axis = shape.size(); axis-- > 0; rest /= shape[axis]) {
      from = from * shape[axis] + rest % shape[axis];
    }
    file.data.copy(&to[at], value_bytes, from * value_bytes);
  }
}

/// The number of values, once the file is known to hold them.
std::size_t checked_count(const Input& input, const NpyFile& file, std::size_t value_bytes,
                          Warnings& warnings) {
  double count = std::count(file.shape.begin(), file.shape.end(), 0) > 0 ? 0 : 1;
  for (const std::size_t extent : file.shape) count *= static_cast<double>(extent);
  const double promised = count * static_cast<double>(value_bytes);
  const auto held = static_cast<double>(file.data.size());
  if (promised > held) {
    input.fail(fmt::format("the header promises shape {} in {:.0f} bytes, but the file holds {}",
                           describe_shape(file.shape), promised, file.data.size()));
  }
  if (promised < held) {
    warnings.push_back(fmt::format("{}: the {:.0f} bytes after the first array are ignored",
                                   input.path, held - promised));
  }
  require_memory(input.path, "the array", count * std::max(value_bytes, sizeof(double)));
  return static_cast<std::size_t>(count);
}

Signal load_npy(const Input& input, const NpyFile& file, bool takes_complex, Warnings& warnings) {
  const std::map<std::string_view, Numbers> types{
      {"f2", std::vector<std::uint16_t>()}, {"f4", std::vector<float>()},
      {"f8", std::vector<double>()},        {"c8", std::vector<float>()},
      {"c16", std::vector<double>()},       {"b1", std::vector<std::uint8_t>()},
      {"i1", std::vector<std::int8_t>()},   {"u1", std::vector<std::uint8_t>()},
      {"i2", std::vector<std::int16_t>()},  {"u2", std::vector<std::uint16_t>()},
      {"i4", std::vector<std::int32_t>()},  {"u4", std::vector<std::uint32_t>()},
      {"i8", std::vector<std::int64_t>()},  {"u8", std::vector<std::uint64_t>()}};
  const bool is_complex = file.type.starts_with('c');
  if (!types.contains(file.type) || (is_complex && !takes_complex)) {
    input.fail(fmt::format("the array's type is {}{}; save real numbers of up to 64 bits",
                           excerpt(file.type), is_complex ? " (complex)" : ""));
  }
  Array array{
      .source = input.path, .shape = file.shape, .values = types.at(file.type), .is_npy = true};
  const auto load = [&]<class T>(std::vector<T>& values) {
    const std::size_t parts = is_complex ? 2 : 1;
    values.resize(parts * checked_count(input, file, parts * sizeof(T), warnings));
    const std::span bytes(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
    copy_in_row_major(file, parts * sizeof(T), bytes);
    for (std::size_t at = 0; file.swapped && at < bytes.size(); at += sizeof(T)) {
      std::ranges::reverse(bytes.subspan(at, sizeof(T)));
    }
  };
  std::visit(load, array.values);
  if (file.type == "f2") {
    const auto halves = std::move(std::get<std::vector<std::uint16_t>>(array.values));
    std::ranges::transform(halves, array.values.emplace<std::vector<float>>(halves.size()).begin(),
                           half::from_bits);
  }
  if (is_complex) array.shape.push_back(2);
  return {std::move(array), is_complex};
}

}  // namespace

Signal parse_npy(const Input& input, bool takes_complex, Warnings& warnings) {
  return load_npy(input, parse_npy_header(input), takes_complex, warnings);
}

std::optional<Array> read_npy_rows(const std::string& path, const ChooseRows& choose,
                                   Warnings& warnings) {
  std::ifstream stream(path, std::ios::binary);
  const auto read_at = [&](std::size_t start, std::size_t size) {
    require_memory(path, "a part of the file", static_cast<double>(size));
    std::string bytes(size, '\0');
    stream.seekg(static_cast<std::streamoff>(start)).read(bytes.data(), std::ssize(bytes));
    return bytes;
  };
  constexpr std::uintmax_t longest_header = 1 << 20;
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return std::nullopt;
  const Input head{.path = path, .bytes = read_at(0, std::min(size, longest_header))};
  if (!stream || !head.bytes.starts_with(npy_magic)) return std::nullopt;

  NpyFile file = parse_npy_header(head);
  const std::size_t start = head.bytes.size() - file.data.size();
  const std::vector<std::size_t> shape = file.shape;
  double bytes = file.type.size() == 2 ? file.type[1] - '0' : 0;
  for (const std::size_t extent : shape) bytes *= static_cast<double>(extent);
  if (file.column_major || bytes <= 0 || bytes != static_cast<double>(size - start)) {
    return std::nullopt;
  }
  const std::size_t row_bytes = (size - start) / shape[0];
  const Rows rows = choose(static_cast<std::int64_t>(shape[0]));
  const std::string data = read_at(start + rows.first * row_bytes, rows.size() * row_bytes);
  if (!stream) return std::nullopt;
  file.data = data;
  file.shape[0] = rows.size();
  Array array = load_npy(head, file, false, warnings).samples;
  array.shape = shape;
  return array;
}

std::string npy_header(std::size_t value_bytes, const std::vector<std::size_t>& shape, char kind) {
  std::string extents;
  for (const std::size_t extent : shape) extents += fmt::format("{}, ", extent);
  std::string dictionary =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({})}}",
                  value_bytes == 1 ? '|' : native_order, kind, value_bytes, extents);
  // The format asks that the values begin at a multiple of 64 bytes.
  constexpr std::size_t prefix_bytes = npy_magic.size() + 4;
  dictionary.append(63 - (prefix_bytes + dictionary.size()) % 64, ' ').append("\n");
  std::string header(npy_magic);
  header +=
      {1, 0, static_cast<char>(dictionary.size()), static_cast<char>(dictionary.size() >> 8U)};
  return header + dictionary;
}

}  // namespace crosslane::io
