#include "compare/own/arrays.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include <cstring>

#include "compare/results/deviation.hpp"
#include "workloads/io/images/image.hpp"
#include "workloads/io/output_file.hpp"

namespace crosslane::own {
namespace {

using detail::Type;

/// Calls `visit` with a zero of the type.
template <class Visit>
void with_type(Type type, Visit visit) {
  switch (type) {
    case Type::boolean:
    case Type::u8: return visit(std::uint8_t{});
    case Type::i8: return visit(std::int8_t{});
    case Type::i16: return visit(std::int16_t{});
    case Type::u16: return visit(std::uint16_t{});
    case Type::i32: return visit(std::int32_t{});
    case Type::u32: return visit(std::uint32_t{});
    case Type::i64: return visit(std::int64_t{});
    case Type::u64: return visit(std::uint64_t{});
    case Type::f32: return visit(float{});
    default: return visit(double{});
  }
}

/// One of the numbers in an element, over all elements.
template <class T>
struct Column {
  std::size_t index;
  std::size_t offset;
  std::size_t stride;

  [[nodiscard]] T get(const Bytes& bytes, std::size_t element) const {
    T value;
    std::memcpy(&value, &bytes[element * stride + offset], sizeof(T));
    return value;
  }

  void set(Bytes& bytes, std::size_t element, T value) const {
    std::memcpy(&bytes[element * stride + offset], &value, sizeof(T));
  }
};

template <class Visit>
void for_each_column(const detail::ElementLayout& layout, Visit visit) {
  for (std::size_t k = 0; k < layout.scalars.size(); ++k) {
    with_type(layout.scalars[k].first,
              [&]<class T>(T) { visit(Column<T>{k, layout.scalars[k].second, layout.bytes}); });
  }
}

/// The type of all numbers in an element, if they have one and lie without gaps.
std::optional<Type> packed_type(const detail::ElementLayout& layout) {
  const Type type = layout.scalars[0].first;
  bool is_packed = true;
  for_each_column(layout, [&]<class T>(Column<T> column) {
    is_packed = is_packed && layout.scalars[column.index].first == type &&
                column.offset == column.index * sizeof(T) &&
                layout.bytes == layout.scalars.size() * sizeof(T);
  });
  return is_packed ? std::optional(type) : std::nullopt;
}

std::vector<std::size_t> shape_of(const HostData& array) {
  std::vector<std::size_t> shape;
  if (array.extent.z != 1) shape.push_back(array.extent.z);
  if (array.extent.y != 1 || !shape.empty()) shape.push_back(array.extent.y);
  shape.push_back(array.extent.x);
  if (array.layout.scalars.size() > 1) shape.push_back(array.layout.scalars.size());
  return shape;
}

template <class T>
std::span<const T> numbers_of(const HostData& array) {
  return {reinterpret_cast<const T*>(array.bytes.data()), array.bytes.size() / sizeof(T)};
}

template <class T>
io::Image image_of(const HostData& array) {
  const std::span<const T> samples = numbers_of<T>(array);
  return {static_cast<std::size_t>(array.extent.x), static_cast<std::size_t>(array.extent.y),
          array.layout.scalars.size(), std::numeric_limits<T>::max(),
          std::vector<T>(samples.begin(), samples.end())};
}

}  // namespace

const char* name_of(Type type) {
  constexpr std::array names{"bool", "i8",  "u8",  "i16", "u16", "i32",
                             "u32",  "i64", "u64", "f32", "f64"};
  return names[static_cast<std::size_t>(type)];
}

std::string describe(Extent extent) {
  if (extent.z != 1) return fmt::format("{}x{}x{}", extent.x, extent.y, extent.z);
  return extent.y != 1 ? fmt::format("{}x{}", extent.x, extent.y) : fmt::to_string(extent.x);
}

void fill_randomly(HostData& array, const workloads::Random& random) {
  const std::size_t columns = array.layout.scalars.size();
  const std::size_t size = array.size();
  for_each_column(array.layout, [&]<class T>(Column<T> column) {
    const int whole_numbers = array.layout.scalars[column.index].first == Type::boolean ? 2 : 100;
    for (std::size_t i = 0; i < size; ++i) {
      const std::uint64_t index = i * columns + column.index;
      if constexpr (std::is_integral_v<T>) {
        column.set(array.bytes, i, random.bits(index) % whole_numbers);
      } else {
        column.set(array.bytes, i, random.uniform<T>(index));
      }
    }
  });
}

Extent extent_in(const io::Array& file, const HostData& array, int dimensions) {
  std::vector<std::size_t> shape = file.shape;
  const auto refuse = [&](const std::string& need) {
    throw UsageError(fmt::format("{}: the shape is {}, but {} needs {}{}", file.source,
                                 io::describe_shape(file.shape), array.name, need,
                                 file.shape_hint));
  };
  if (const std::size_t columns = array.layout.scalars.size(); columns > 1 && file.size() > 0) {
    if (shape.back() != columns) refuse(fmt::format("{} numbers for each element", columns));
    shape.pop_back();
  }
  while (std::ssize(shape) > dimensions && shape.back() == 1) shape.pop_back();
  if (std::ssize(shape) > dimensions) refuse(fmt::format("at most {} dimensions", dimensions));
  shape.insert(shape.begin(), 3 - shape.size(), 1);
  return {shape[2], shape[1], shape[0]};
}

void fill_from(HostData& array, io::Array file, io::Warnings& warnings) {
  if (packed_type(array.layout) == Type::f32) {
    std::ranges::copy(file.take<float>(warnings), reinterpret_cast<float*>(array.bytes.data()));
    return;
  }
  const std::size_t columns = array.layout.scalars.size();
  const std::size_t count = file.size();
  for_each_column(array.layout, [&]<class T>(Column<T> column) {
    using Limits = std::numeric_limits<T>;
    const Type type = array.layout.scalars[column.index].first;
    const long double most = type == Type::boolean ? 1 : Limits::max();
    bool has_warned = false;
    for (std::size_t i = column.index; i < count; i += columns) {
      const long double value = io::number_at(file.values, i);
      const bool is_whole = value == std::floor(value);
      if (Limits::is_integer && (!is_whole || value < Limits::lowest() || value > most)) {
        throw UsageError(fmt::format("{}: number {} is {}, but {} holds {} there", file.source,
                                     i + 1, io::spell_exactly(value), array.name, name_of(type)));
      }
      const auto held = static_cast<T>(value);
      column.set(array.bytes, i / columns, held);
      const bool is_lost =
          (is_whole && std::abs(value) <= 0x1p64L) || held == 0 || std::isinf(held);
      if (held == value || !is_lost || std::exchange(has_warned, true)) continue;
      warnings.push_back(fmt::format("{}: {} cannot hold {}, which becomes {}", file.source,
                                     name_of(type), io::spell_exactly(value),
                                     io::spell_exactly(held)));
    }
  });
}

void check_format(const HostData& array, const std::string& path) {
  if (!io::is_image_output(path)) return io::check_array_shape(path, shape_of(array));
  const std::optional<Type> type = packed_type(array.layout);
  const bool has_pixels = array.layout.scalars.size() <= 4 && array.extent.z == 1;
  if ((type == Type::u8 || type == Type::u16) && has_pixels && array.size() > 0) return;
  throw UsageError(fmt::format(
      "{} is no image, which has rows of pixels with 1 to 4 samples of u8 or u16", array.name));
}

void write(const HostData& array, const std::string& path, io::Warnings& warnings) {
  check_format(array, path);
  const std::optional<Type> type = packed_type(array.layout);
  if (io::is_image_output(path)) {
    const auto convert = type == Type::u8 ? image_of<std::uint8_t> : image_of<std::uint16_t>;
    return io::write_image(path, convert(array), warnings);
  }
  if (type) {
    return with_type(
        *type, [&]<class T>(T) { io::write_array(path, numbers_of<T>(array), shape_of(array)); });
  }
  const io::Array table = mixed_numbers(array)->numbers;
  const auto& values = std::get<std::vector<long double>>(table.values);
  const auto write_as = [&]<class T>(T) {
    const auto holds = [](long double value) {
      using Limits = std::numeric_limits<T>;
      if (Limits::is_integer && (value < Limits::lowest() || value > Limits::max())) return false;
      return !std::islessgreater(static_cast<long double>(static_cast<T>(value)), value);
    };
    if (!std::ranges::all_of(values, holds)) return false;
    io::write_array<T>(path, std::vector<T>(values.begin(), values.end()), table.shape);
    return true;
  };
  const bool has_reals = std::ranges::any_of(array.layout.scalars, [](const auto& scalar) {
    return scalar.first == Type::f32 || scalar.first == Type::f64;
  });
  if (has_reals ? write_as(double{}) : write_as(std::int64_t{}) || write_as(std::uint64_t{}))
    return;
  if (io::extension_of(path) == ".npy") {
    throw UsageError(fmt::format(
        "cannot write {}: no one type of NPY holds all numbers of {} exactly, but .csv does", path,
        array.name));
  }
  io::write_array<long double>(path, values, table.shape);
}

std::optional<tool::MixedNumbers> mixed_numbers(const HostData& array) {
  if (packed_type(array.layout)) return std::nullopt;
  const std::size_t columns = array.layout.scalars.size();
  std::vector<long double> values(array.size() * columns);
  std::vector<bool> is_integer;
  for_each_column(array.layout, [&]<class T>(Column<T> column) {
    is_integer.push_back(std::is_integral_v<T>);
    for (std::size_t i = 0; i < array.size(); ++i) {
      values[i * columns + column.index] = column.get(array.bytes, i);
    }
  });
  return {{{.shape = shape_of(array), .values = std::move(values)}, std::move(is_integer)}};
}

workloads::Verdict worse_of(const workloads::Verdict& a, const workloads::Verdict& b) {
  const auto share = [](const workloads::Verdict& one) {
    return std::pair(one.error == 0 ? 0 : one.error / one.bound, one.bound);
  };
  return share(a) < share(b) ? b : a;
}

workloads::Verdict hold_against(const HostData& array, const Bytes& right) {
  const std::size_t size = array.size();
  workloads::Verdict worst;
  for_each_column(array.layout, [&]<class T>(Column<T> column) {
    workloads::Verdict verdict;
    if constexpr (std::is_integral_v<T>) {
      verdict.bound = array.tolerance.value_or(0);
      for (std::size_t i = 0; i < size; ++i) {
        const auto [low, high] = std::minmax({column.get(array.bytes, i), column.get(right, i)});
        verdict.include(static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low));
      }
    } else {
      verdict.bound = array.tolerance.value_or(tool::usual_tolerance(sizeof(T) == 8));
      const double mean =
          tool::mean_magnitude(size, [&](std::size_t i) { return column.get(right, i); });
      for (std::size_t i = 0; i < size; ++i) {
        verdict.include(
            tool::relative_deviation(column.get(array.bytes, i), column.get(right, i), mean));
      }
    }
    worst = worse_of(worst, verdict);
  });
  return worst;
}

std::optional<workloads::Result::Field> single_value(const HostData& array) {
  std::optional<workloads::Result::Field> field;
  if (array.size() * array.layout.scalars.size() != 1) return field;
  for_each_column(array.layout, [&]<class T>(Column<T> column) {
    const T value = column.get(array.bytes, 0);
    if constexpr (std::is_floating_point_v<T>) {
      field = static_cast<double>(value);
    } else if (std::in_range<std::int64_t>(value)) {
      field = static_cast<std::int64_t>(value);
    } else {
      field = static_cast<std::uint64_t>(value);
    }
  });
  return field;
}

}  // namespace crosslane::own
