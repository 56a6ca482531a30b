#pragma once

#include <crosslane/compare/random.hpp>
#include <crosslane/compare/setup.hpp>

#include "workloads/framework/host_array.hpp"
#include "workloads/io/arrays/array.hpp"

namespace crosslane::workloads {

using Bytes = HostArray<std::uint8_t>;

/// One of a workload's arrays, without its C++ type.
struct HostData {
  std::string name;
  detail::ElementLayout layout;
  detail::ArrayRole role;
  Extent extent{0};
  /// Of an array whose rows are shared: its extent over all ranks.
  std::optional<Extent> whole;
  /// The least that a file of it has.
  int dimensions = 1;
  Bytes bytes;
  /// Of an array that is changed in place: what a step starts from.
  Bytes before;
  std::optional<double> tolerance;

  [[nodiscard]] std::int64_t size() const { return extent.x * extent.y * extent.z; }
  [[nodiscard]] bool is_input() const {
    return role == detail::ArrayRole::input || role == detail::ArrayRole::made;
  }
  [[nodiscard]] bool is_read() const { return is_input() || role == detail::ArrayRole::in_place; }
  [[nodiscard]] bool is_result() const {
    return role == detail::ArrayRole::output || role == detail::ArrayRole::in_place;
  }

  /// Like the `compare::Array` that refers to them, it does not guard its elements.
  [[nodiscard]] std::span<std::uint8_t> span() const {
    return {const_cast<std::uint8_t*>(bytes.data()), bytes.size()};
  }
  /// What goes to a device.
  [[nodiscard]] std::span<const std::uint8_t> start() const {
    return role == detail::ArrayRole::in_place ? before : bytes;
  }

  /// Throws `UsageError` unless `host` is all of it, in whole rows.
  void require_whole(std::span<const std::byte> host, std::size_t element_bytes,
                     std::optional<std::int64_t> columns) const;
};

/// The numbers of structs whose members differ in type. The last extent runs over the members.
struct MixedNumbers {
  io::Array numbers;
  std::vector<bool> is_integer;
};

/// "f64" if an array that is no scratch has one, else "f32", "f16" or "bf16", else the largest
/// integer's name.
[[nodiscard]] std::string widest_type(std::span<const HostData> arrays);

/// "5", "800x600".
[[nodiscard]] std::string describe(Extent extent);

[[nodiscard]] inline int dimensions_of(Extent extent) {
  if (extent.z != 1) return 3;
  return extent.y != 1 ? 2 : 1;
}

/// In these two, the array starts at element `first` of the whole.
void fill_randomly(HostData& array, const compare::Random& random, std::int64_t first, double low,
                   double high);
/// The file has all numbers, or just the array's. Throws `UsageError` for one that an integer
/// cannot hold.
void fill_from(HostData& array, io::Array file, std::int64_t first, io::Warnings& warnings);

/// The extent of a file's elements. Throws `UsageError` if it holds no whole number of them, or
/// has more than `dimensions` extents.
[[nodiscard]] Extent extent_in(const io::Array& file, const HostData& array, int dimensions);

/// Throws `UsageError` unless the array can be written in the format of `path`.
void check_format(const HostData& array, const std::string& path);

/// All ranks call it, and the first one writes.
void write(const HostData& array, const Ranks& ranks, const std::string& path,
           io::Warnings& warnings);

/// Nothing if all numbers of the array have one type.
[[nodiscard]] std::optional<MixedNumbers> mixed_numbers(const HostData& array);

/// Of the numbers in an element, the one that comes nearest to its bound or passes it furthest.
[[nodiscard]] compare::Verdict hold_against(const HostData& array, const Bytes& right);

[[nodiscard]] compare::Verdict worse_of(const compare::Verdict& a, const compare::Verdict& b);

/// The value of an array that is a single number, else how many elements it has.
[[nodiscard]] compare::Result::Field summary_of(const HostData& array);

}  // namespace crosslane::workloads
