#pragma once

// The input that reduce, scan and sort have in common: one sequence of numbers.

#include <crosslane/compare/random.hpp>
#include "workloads/framework/elements.hpp"
#include "workloads/framework/host_memory.hpp"

namespace crosslane::workloads::reduce {

/// The request's file, or an array without a source if it has none. Warns of a matrix, unless
/// `takes_matrices` and nothing hints at a misreading.
[[nodiscard]] io::Array read_sequence(const Request& request, bool takes_matrices,
                                      io::Warnings& warnings);

/// The numbers of that array row after row, or seeded ones from -1 up to 1. The result is to take
/// `result_bytes` for each.
template <class T>
HostArray<T> take_sequence(const Elements<T>& elements, const Request& request, io::Array& file,
                           io::Warnings& warnings, std::size_t result_bytes = 0) {
  if (!request.files.empty()) return elements.take(file, warnings);
  const auto count = static_cast<std::size_t>(parse_count(request.size));
  require_host_memory(1.0 * count * (sizeof(T) + result_bytes));
  HostArray<T> numbers(count);
  if constexpr (std::is_floating_point_v<T>) Random(request.seed, 0).fill<T>(numbers, -1, 1);
  return numbers;
}

/// A workload whose problems are a `Typed<T>(elements, request, file, warnings)`.
template <template <class> class Typed>
Workload sequence_workload(const char* name, const char* summary, Option option,
                           bool takes_matrices = false) {
  const auto load = [=](const Request& request, io::Warnings& warnings) {
    io::Array file = read_sequence(request, takes_matrices, warnings);
    return make_exact_problem<Typed>(request, file, warnings);
  };
  return {.name = name,
          .summary = summary,
          .files = "X",
          .most_files = 1,
          .size_meaning = "elements",
          .default_size = "16M",
          .options = {std::move(option)},
          .check_output = io::check_array_output,
          .load = load,
          .in_short_set = false};
}

}  // namespace crosslane::workloads::reduce
