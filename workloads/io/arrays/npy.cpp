#include "workloads/io/arrays/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string_view>

#include "workloads/io/arrays/array_pieces.hpp"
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
    const char* const end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, shape.emplace_back());
    if (stop != end || error != std::errc{}) malformed();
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
  std::size_t length = 0;
  for (std::size_t i = start; i-- > length_offset;) {
    length = length << 8U | static_cast<std::uint8_t>(bytes[i]);
  }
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

struct Half {
  std::uint16_t bits;

  explicit operator float() const {
    const int exponent = bits >> 10 & 0x1F;
    const int fraction = bits & 0x3FF;
    float magnitude = std::ldexp(static_cast<float>(exponent == 0 ? fraction : fraction + 0x400),
                                 std::max(exponent, 1) - 25);
    if (exponent == 0x1F) {
      magnitude = fraction == 0 ? std::numeric_limits<float>::infinity()
                                : std::numeric_limits<float>::quiet_NaN();
    }
    return bits >> 15 != 0 ? -magnitude : magnitude;
  }
};

/// Reorders values whose first index varies fastest so that the last one does.
template <class T>
std::vector<T> to_row_major(const std::vector<T>& values, std::vector<std::size_t> shape) {
  std::erase(shape, 1);
  std::vector<std::size_t> strides(shape.size(), 1);
  for (std::size_t axis = 1; axis < shape.size(); ++axis) {
    strides[axis] = strides[axis - 1] * shape[axis - 1];
  }
  std::vector<T> reordered(values.size());
  std::vector<std::size_t> index(shape.size());
  std::size_t from = 0;
  for (T& value : reordered) {
    value = values[from];
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      from += strides[axis];
      if (++index[axis] < shape[axis]) break;
      from -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
  return reordered;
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
  require_memory(input.path, "the array", count * sizeof(double));
  return static_cast<std::size_t>(count);
}

template <class Stored, class T = Stored>
Array load_npy(const Input& input, const NpyFile& file, Warnings& warnings) {
  std::vector<T> values(checked_count(input, file, sizeof(Stored), warnings));
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::array<char, sizeof(Stored)> raw{};
    std::memcpy(raw.data(), file.data.data() + i * raw.size(), raw.size());
    if (file.swapped) std::reverse(raw.begin(), raw.end());
    values[i] = static_cast<T>(std::bit_cast<Stored>(raw));
  }
  if (file.column_major) values = to_row_major(values, file.shape);
  return {.source = input.path, .shape = file.shape, .values = std::move(values), .is_npy = true};
}

template <class T>
Array load_complex_npy(const Input& input, const NpyFile& file, Warnings& warnings) {
  using Pair = std::array<T, 2>;
  std::vector<T> parts(2 * checked_count(input, file, sizeof(Pair), warnings));
  const auto bytes = std::as_writable_bytes(std::span(parts));
  std::ranges::copy(std::as_bytes(std::span(file.data)).first(bytes.size()), bytes.begin());
  for (std::size_t at = 0; file.swapped && at < bytes.size(); at += sizeof(T)) {
    std::ranges::reverse(bytes.subspan(at, sizeof(T)));
  }
  if (file.column_major && !parts.empty()) {
    std::vector<Pair> pairs(parts.size() / 2);
    std::memcpy(pairs.data(), bytes.data(), bytes.size());
    std::memcpy(bytes.data(), to_row_major(pairs, file.shape).data(), bytes.size());
  }
  Array array{
      .source = input.path, .shape = file.shape, .values = std::move(parts), .is_npy = true};
  array.shape.push_back(2);
  return array;
}

Array load_real_npy(const Input& input, const NpyFile& file, Warnings& warnings) {
  struct Loader {
    std::string_view type;
    Array (*load)(const Input&, const NpyFile&, Warnings&);
  };
  static constexpr std::array<Loader, 12> loaders{{
      {"f2", load_npy<Half, float>},
      {"f4", load_npy<float, float>},
      {"f8", load_npy<double>},
      {"i1", load_npy<std::int8_t>},
      {"i2", load_npy<std::int16_t>},
      {"i4", load_npy<std::int32_t>},
      {"i8", load_npy<std::int64_t>},
      {"b1", load_npy<std::uint8_t>},
      {"u1", load_npy<std::uint8_t>},
      {"u2", load_npy<std::uint16_t>},
      {"u4", load_npy<std::uint32_t>},
      {"u8", load_npy<std::uint64_t>},
  }};
  for (const auto& [type, load] : loaders) {
    if (type == file.type) return load(input, file, warnings);
  }
  input.fail(fmt::format("the array's type is {}{}; save real numbers of up to 64 bits",
                         excerpt(file.type), file.type.starts_with('c') ? " (complex)" : ""));
}

}  // namespace

Array parse_npy(const Input& input, Warnings& warnings) {
  return load_real_npy(input, parse_npy_header(input), warnings);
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
  Array array = load_real_npy(head, file, warnings);
  array.shape = shape;
  return array;
}

Signal parse_npy_signal(const Input& input, Warnings& warnings) {
  const NpyFile file = parse_npy_header(input);
  if (file.type == "c8") return {load_complex_npy<float>(input, file, warnings), true};
  if (file.type == "c16") return {load_complex_npy<double>(input, file, warnings), true};
  return {parse_npy(input, warnings)};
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
