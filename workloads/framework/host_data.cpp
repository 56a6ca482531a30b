#include "workloads/framework/host_data.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include <cstring>

#include "workloads/framework/deviation.hpp"
#include "workloads/io/arrays/sparse.hpp"
#include "workloads/io/images/image.hpp"
#include "workloads/io/output_file.hpp"

namespace crosslane::workloads {
namespace {

using builder::name_of;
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
    case Type::f16: return visit(half{});
    case Type::bf16: return visit(bfloat16{});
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
  const Extent extent = array.whole.value_or(array.extent);
  std::vector<std::size_t> shape;
  for (const std::int64_t count : {extent.z, extent.y, extent.x}) shape.push_back(count);
  shape.erase(shape.begin(), shape.end() - std::max(array.dimensions, dimensions_of(extent)));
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

bool is_real(Type type) {
  return type == Type::f16 || type == Type::bf16 || type == Type::f32 || type == Type::f64;
}

/// Reals go to the file piece by piece, so that no rank holds all.
void write_from_ranks(const HostData& array, const Ranks& ranks, const std::string& path,
                      io::Warnings& warnings) {
  const auto write_pieces = [&]<class T>(T) {
    const auto give = [&](const io::TakePiece<T>& take) {
      ranks.collect<T>(numbers_of<T>(array), take);
    };
    ranks.index() == 0 ? io::write_array_in_pieces<T>(path, shape_of(array), give) : give({});
  };
  const std::optional<Type> type = packed_type(array.layout);
  if (type == Type::f32) return write_pieces(float{});
  if (type == Type::f64) return write_pieces(double{});
  HostData all{array.name, array.layout, array.role, *array.whole, {}, array.dimensions};
  if (ranks.index() == 0) all.bytes = Bytes(all.size() * all.layout.bytes);
  std::uint8_t* next = all.bytes.data();
  ranks.collect<std::uint8_t>(array.bytes,
                              [&](auto piece) { next = std::ranges::copy(piece, next).out; });
  if (ranks.index() == 0) write(all, Ranks(), path, warnings);
}

}  // namespace

void HostData::require_whole(std::span<const std::byte> host, std::size_t element_bytes,
                             std::optional<std::int64_t> columns) const {
  if (host.size() != bytes.size() || element_bytes != layout.bytes) {
    throw UsageError(fmt::format("only all of {}, in its own type, has a buffer", name));
  }
  if (columns && (*columns < 1 || size() % *columns != 0)) {
    throw UsageError(
        fmt::format("the {} elements of {} make no rows of {}", size(), name, *columns));
  }
}

std::string widest_type(std::span<const HostData> arrays) {
  const auto rank = [](Type type) {
    std::tuple<bool, std::size_t, bool> key;
    with_type(type, [&]<class T>(T) { key = {is_real(type), sizeof(T), std::is_unsigned_v<T>}; });
    return key;
  };
  Type widest = Type::i8;
  for (const HostData& array : arrays) {
    if (array.role == detail::ArrayRole::scratch) continue;
    for (const auto& scalar : array.layout.scalars) {
      widest = std::ranges::max(widest, scalar.first, {}, rank);
    }
  }
  return std::string(name_of(widest));
}

std::string describe(Extent extent) {
  if (extent.z != 1) return fmt::format("{}x{}x{}", extent.x, extent.y, extent.z);
  return extent.y != 1 ? fmt::format("{}x{}", extent.x, extent.y) : fmt::to_string(extent.x);
}

void fill_randomly(HostData& array, const compare::Random& random, std::int64_t first, double low,
                   double high) {
  const std::size_t columns = array.layout.scalars.size();
  for_each_column(array.layout, [&]<class T>(Column<T> column) {
    const int whole_numbers = array.layout.scalars[column.index].first == Type::boolean ? 2 : 100;
    compare::for_each_piece(array.size(), 1 << 18, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const std::uint64_t index = (first + i) * columns + column.index;
        if constexpr (std::is_integral_v<T>) {
          column.set(array.bytes, i, random.bits(index) % whole_numbers);
        } else {
          using Wide = Computed<T>;
          column.set(array.bytes, i,
                     Wide(low) + (Wide(high) - Wide(low)) * random.uniform<T>(index));
        }
      }
    });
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

void fill_from(HostData& array, io::Array file, std::int64_t first, io::Warnings& warnings) {
  const std::size_t columns = array.layout.scalars.size();
  const std::size_t count = array.size() * columns;
  const std::size_t held_by_file = std::visit([](auto& all) { return all.size(); }, file.values);
  const std::size_t skipped = held_by_file == count ? 0 : first * columns;
  if (held_by_file < skipped + count) {
    throw UsageError(
        fmt::format("{}: on several ranks, the NPY file of {} must have the job's rows",
                    file.source, array.name));
  }
  const auto take_as = [&]<class T>(T) {
    std::copy_n(file.take<T>(warnings).begin() + skipped, count,
                reinterpret_cast<T*>(array.bytes.data()));
  };
  if (packed_type(array.layout) == Type::f32) return take_as(float{});
  if (packed_type(array.layout) == Type::f64) return take_as(double{});
  for_each_column(array.layout, [&]<class T>(Column<T> column) {
    using Limits = std::numeric_limits<T>;
    const Type type = array.layout.scalars[column.index].first;
    const long double most = type == Type::boolean ? 1 : +Limits::max();
    bool has_warned = false;
    for (std::size_t i = column.index; i < count; i += columns) {
      const long double value = io::number_at(file.values, skipped + i);
      const bool is_whole = value == std::floor(value);
      if (Limits::is_integer && (!is_whole || value < Limits::lowest() || value > most)) {
        throw UsageError(fmt::format("{}: number {} is {}, but {} holds {} there", file.source,
                                     first * columns + i + 1, io::spell_exactly(value), array.name,
                                     name_of(type)));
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
  const bool has_pixels =
      array.layout.scalars.size() <= 4 && array.whole.value_or(array.extent).z == 1;
  if ((type == Type::u8 || type == Type::u16) && has_pixels && (array.whole || array.size() > 0))
    return;
  throw UsageError(fmt::format(
      "{} is no image, which has rows of pixels with 1 to 4 samples of u8 or u16", array.name));
}

void write(const HostData& array, const Ranks& ranks, const std::string& path,
           io::Warnings& warnings) {
  check_format(array, path);
  if (ranks.count() > 1 && array.whole) return write_from_ranks(array, ranks, path, warnings);
  if (ranks.index() != 0) return;
  const std::optional<Type> type = packed_type(array.layout);
  if (io::is_image_output(path)) {
    const auto convert = type == Type::u8 ? image_of<std::uint8_t> : image_of<std::uint16_t>;
    return io::write_image(path, convert(array), warnings);
  }
  // NPY has no such type, and `float` holds it exactly.
  if (type == Type::bf16) {
    const std::span<const bfloat16> numbers = numbers_of<bfloat16>(array);
    return io::write_array<float>(path, std::vector<float>(numbers.begin(), numbers.end()),
                                  shape_of(array));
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
  const bool has_reals = std::ranges::any_of(
      array.layout.scalars, [](const auto& scalar) { return is_real(scalar.first); });
  if (has_reals ? write_as(double{}) : write_as(std::int64_t{}) || write_as(std::uint64_t{}))
    return;
  if (io::extension_of(path) == ".npy") {
    throw UsageError(fmt::format(
        "cannot write {}: no one type of NPY holds all numbers of {} exactly, but .csv does", path,
        array.name));
  }
  io::write_array<long double>(path, values, table.shape);
}

std::optional<MixedNumbers> mixed_numbers(const HostData& array) {
  if (packed_type(array.layout)) return std::nullopt;
  const std::size_t columns = array.layout.scalars.size();
  std::vector<long double> values(array.size() * columns);
  std::vector<bool> is_integer;
  for_each_column(array.layout, [&]<class T>(Column<T> column) {
    is_integer.push_back(std::is_integral_v<T>);
    for (std::int64_t i = 0; i < array.size(); ++i) {
      values[i * columns + column.index] = column.get(array.bytes, i);
    }
  });
  return {{{.shape = shape_of(array), .values = std::move(values)}, std::move(is_integer)}};
}

compare::Verdict worse_of(const compare::Verdict& a, const compare::Verdict& b) {
  const auto share = [](const compare::Verdict& one) {
    return std::pair(one.error == 0 ? 0 : one.error / one.bound, one.bound);
  };
  return share(a) < share(b) ? b : a;
}

compare::Verdict hold_against(const HostData& array, const Bytes& right) {
  const std::size_t size = array.size();
  compare::Verdict worst;
  for_each_column(array.layout, [&]<class T>(Column<T> column) {
    constexpr std::size_t piece = 1 << 18;
    compare::Verdict verdict;
    if constexpr (std::is_integral_v<T>) {
      verdict = compare::worst_error(size, piece, array.tolerance.value_or(0), [&](std::size_t i) {
        const auto [low, high] = std::minmax({column.get(array.bytes, i), column.get(right, i)});
        return static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
      });
    } else {
      const double bound = array.tolerance.value_or(detail::usual_tolerance(detail::type_of<T>));
      const double mean = mean_magnitude(size, [&](std::size_t i) { return column.get(right, i); });
      verdict = compare::worst_error(size, piece, bound, [&](std::size_t i) {
        return relative_deviation(column.get(array.bytes, i), column.get(right, i), mean);
      });
    }
    worst = worse_of(worst, verdict);
  });
  return worst;
}

compare::Result::Field summary_of(const HostData& array) {
  compare::Result::Field field = describe(array.whole.value_or(array.extent)) + " elements";
  if (array.whole || array.size() * array.layout.scalars.size() != 1) return field;
  for_each_column(array.layout, [&]<class T>(Column<T> column) {
    const T value = column.get(array.bytes, 0);
    if constexpr (Real<Computed<T>>) {
      field = static_cast<double>(value);
    } else if (std::in_range<std::int64_t>(value)) {
      field = static_cast<std::int64_t>(value);
    } else {
      field = static_cast<std::uint64_t>(value);
    }
  });
  return field;
}

}  // namespace crosslane::workloads
