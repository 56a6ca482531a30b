#pragma once

#include <crosslane/compare.hpp>

#include "compare/cli/program.hpp"
#include "workloads/framework/host_array.hpp"
#include "workloads/framework/random.hpp"
#include "workloads/framework/run.hpp"
#include "workloads/framework/verdict.hpp"
#include "workloads/io/images/samples.hpp"

namespace crosslane::own {

using Bytes = workloads::HostArray<std::uint8_t>;

/// One of a user's arrays, without its C++ type.
struct HostData {
  std::string name;
  detail::ElementLayout layout;
  detail::ArrayRole role;
  Extent extent;
  Bytes bytes;
  /// Of an array that is changed in place: what a step starts from.
  Bytes before;
  std::optional<double> tolerance;

  [[nodiscard]] std::size_t size() const { return bytes.size() / layout.bytes; }
  [[nodiscard]] bool is_result() const { return role != detail::ArrayRole::input; }
};

/// "f32", "u8".
[[nodiscard]] const char* name_of(detail::Type type);

/// "5", "800x600".
[[nodiscard]] std::string describe(Extent extent);

void fill_randomly(HostData& array, const workloads::Random& random);

/// The extent of a file's elements. Throws `UsageError` if it holds no whole number of them, or
/// has more than `dimensions` extents.
[[nodiscard]] Extent extent_in(const io::Array& file, const HostData& array, int dimensions);

/// Takes the file's numbers. Throws `UsageError` for one that an integer cannot hold.
void fill_from(HostData& array, io::Array file, io::Warnings& warnings);

/// Throws `UsageError` unless the array can be written in the format of `path`.
void check_format(const HostData& array, const std::string& path);

void write(const HostData& array, const std::string& path, io::Warnings& warnings);

/// Nothing if all numbers of the array have one type.
[[nodiscard]] std::optional<tool::MixedNumbers> mixed_numbers(const HostData& array);

/// Of the numbers in an element, the one that comes nearest to its bound or passes it furthest.
[[nodiscard]] workloads::Verdict hold_against(const HostData& array, const Bytes& right);

[[nodiscard]] workloads::Verdict worse_of(const workloads::Verdict& a, const workloads::Verdict& b);

/// The value of an array that is a single number.
[[nodiscard]] std::optional<workloads::Result::Field> single_value(const HostData& array);

}  // namespace crosslane::own
