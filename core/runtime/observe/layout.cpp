#include "core/runtime/observe/layout.hpp"

#include <crosslane/half.hpp>

#include <algorithm>
#include <cmath>

namespace crosslane::observation {
namespace {

void add_unless_covered(Layout& layout, Layout::Field field) {
  const bool is_covered = std::ranges::any_of(layout.fields, [&](const Layout::Field& other) {
    return other.offset < field.offset + ir::size_of(field.type) &&
           field.offset < other.offset + ir::size_of(other.type);
  });
  if (!is_covered) layout.fields.push_back(field);
}

/// A vector of four floats becomes four floats, as another device's kernel may see it.
void simplify(Layout& layout) {
  std::ranges::sort(layout.fields, {}, &Layout::Field::offset);
  const ir::Type type = layout.fields[0].type;
  const auto alike = std::ranges::count(layout.fields, type, &Layout::Field::type);
  if (alike * ir::size_of(type) == layout.element_bytes) layout = {ir::size_of(type), {{0, type}}};
}

std::uint64_t hash_at(std::int64_t index, std::uint64_t bits) {
  bits =
      (bits ^ static_cast<std::uint64_t>(index) * 0x9e37'79b9'7f4a'7c15U) * 0xd6e8'feb8'6659'fd93U;
  bits = (bits ^ bits >> 32U) * 0xd6e8'feb8'6659'fd93U;
  return bits ^ bits >> 32U;
}

template <class T>
void sum_up(const std::byte* first, Series& series) {
  constexpr double marks_absence = 1e30;
  double magnitudes = 0;
  std::int64_t ordinary = 0;
  std::uint64_t exact_hash = 0;
  for (std::int64_t start = 0; start < series.count; start += series.block) {
    const std::int64_t end = std::min(start + series.block, series.count);
    double sum = 0;
    for (std::int64_t index = start; index < end; ++index) {
      T number;
      std::memcpy(static_cast<void*>(&number), first + index * series.pitch, sizeof(T));
      const auto value = static_cast<double>(number);
      if constexpr (std::is_integral_v<T>) {
        exact_hash += hash_at(index, static_cast<std::make_unsigned_t<T>>(number));
      } else if (!std::isfinite(value)) {
        exact_hash += hash_at(index, std::isnan(value) ? 1 : 2 + static_cast<int>(value > 0));
        if (series.block > 1) continue;
      }
      sum += sign_at(index) * value;
      if (std::abs(value) < marks_absence) {
        magnitudes += std::abs(value);
        ++ordinary;
      }
    }
    series.sums.push_back(sum);
  }
  series.typical = ordinary > 0 ? magnitudes / static_cast<double>(ordinary) : 0;
  series.exact_hash = exact_hash;
}

template <class... T>
void sum_up_as_one_of(const std::byte* first, Series& series) {
  ((series.type == detail::type_of<T> ? sum_up<T>(first, series) : void()), ...);
}

}  // namespace

void Layout::inherit(const Layout& older) {
  if (older.element_bytes != element_bytes) return;
  for (const Field& field : older.fields) add_unless_covered(*this, field);
}

std::vector<Layout> layouts_stored_by(const ir::Function& kernel, std::size_t buffers) {
  std::vector<Layout> layouts(buffers);
  ir::for_each_statement(kernel.body, [&](const ir::Statement& access) {
    if (!access.is_access() || access.stored().empty()) return;
    const ir::Type type = kernel.accessed_type(access);
    const std::int64_t size = ir::size_of(type);
    const std::size_t scalars = access.kind == ir::Kind::store ? access.stored().size() : 1;
    std::vector<std::uint32_t> targets = access.alternatives;
    targets.push_back(access.target);
    for (const std::uint32_t target : targets) {
      const ir::Memory& memory = kernel.memories[target];
      if (memory.space != ir::Space::global || memory.argument >= buffers) continue;
      Layout& layout = layouts[memory.argument];
      if (layout.fields.empty())
        layout.element_bytes =
            access.axes > 0 ? std::max<std::int64_t>(memory.element_bytes, size) : size;
      for (std::size_t k = 0; k < scalars; ++k) {
        const std::int64_t offset = (access.offset + static_cast<std::int64_t>(k)) * size;
        const std::int64_t period = layout.element_bytes;
        add_unless_covered(layout, {(offset % period + period) % period, type});
      }
    }
  });
  return layouts;
}

std::vector<Series> series_of(std::span<const std::byte> data, Layout layout, std::int64_t phase,
                              std::int64_t most_sums) {
  simplify(layout);
  const std::int64_t pitch = layout.element_bytes;
  const std::int64_t sums_each = std::max<std::int64_t>(most_sums / std::ssize(layout.fields), 1);
  std::vector<Series> all;
  for (const auto& [place, type] : layout.fields) {
    const std::int64_t offset = ((place - phase) % pitch + pitch) % pitch;
    const std::int64_t room = std::ssize(data) - offset - ir::size_of(type);
    if (room < 0) continue;
    Series& series = all.emplace_back(Series{type, offset, pitch, room / pitch + 1});
    while (series.block * sums_each < series.count) series.block *= 2;
    sum_up_as_one_of<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                     std::uint32_t, std::int64_t, std::uint64_t, half, bfloat16, float, double>(
        data.data() + offset, series);
  }
  return all;
}

}  // namespace crosslane::observation
