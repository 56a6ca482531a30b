#pragma once

// Workloads that are exact on integers work on `float`, `double` or `Word`. One integer type serves
// for all those of files, so that each kernel is built once more and not eight times.

#include <optional>

#include "workloads/framework/host_array.hpp"
#include "workloads/framework/problem.hpp"
#include "workloads/io/arrays/array.hpp"

namespace crosslane::workloads {

using Word = std::uint64_t;

/// Holds every integer of a file, and any sum of them.
__extension__ using Whole = __int128;

/// How a file's numbers become the elements that kernels work on, and results come back.
template <class T>
struct Elements {
  [[nodiscard]] HostArray<T> take(io::Array& file, io::Warnings& warnings) const {
    return HostArray<T>(file.take<T>(warnings));
  }
  void write(const std::string& path, std::span<const T> values,
             const std::vector<std::size_t>& shape) const {
    io::write_array(path, values, shape);
  }
  [[nodiscard]] std::string name() const { return real_name<T>; }
  [[nodiscard]] Result::Field field(T value) const { return double{value}; }
  [[nodiscard]] Elements ordered() const { return {}; }
};

/// A word is an integer plus `offset`, modulo 2^64.
template <>
struct Elements<Word> {
  int bits = 64;
  bool is_signed = true;
  Word offset = 0;

  /// Nothing for a file of reals, or where the user asks for a precision.
  [[nodiscard]] static std::optional<Elements> of(const Request& request, const io::Array& file);

  [[nodiscard]] HostArray<Word> take(io::Array& file, io::Warnings& warnings) const;
  /// The values must fit the type.
  void write(const std::string& path, std::span<const Word> words,
             const std::vector<std::size_t>& shape) const;
  /// "i32", "u8".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] Result::Field field(Word word) const;

  /// Words with the order of their integers, in their lowest `bits`. They cannot be added.
  [[nodiscard]] Elements ordered() const { return {bits, is_signed, static_cast<Word>(-least())}; }
  [[nodiscard]] Elements widest() const { return {64, is_signed, offset}; }

  [[nodiscard]] Whole least() const { return is_signed ? -(Whole{1} << (bits - 1)) : 0; }
  [[nodiscard]] Whole most() const { return least() + (Whole{1} << bits) - 1; }
  [[nodiscard]] bool holds(Whole value) const { return value >= least() && value <= most(); }
  [[nodiscard]] Word word_of(Whole value) const { return static_cast<Word>(value) + offset; }
  [[nodiscard]] Whole value_of(Word word) const {
    return is_signed ? Whole{static_cast<std::int64_t>(word - offset)} : Whole{word - offset};
  }
};

/// Makes a `Typed<T>(elements, request, file, warnings)` for the T that suits the file.
template <template <class> class Typed>
std::unique_ptr<Problem> make_exact_problem(const Request& request, io::Array& file,
                                            io::Warnings& warnings) {
  if (const auto integers = Elements<Word>::of(request, file)) {
    return std::make_unique<Typed<Word>>(*integers, request, file, warnings);
  }
  if (request.precision_for(file.is_f32()) == Precision::f32) {
    return std::make_unique<Typed<float>>(Elements<float>{}, request, file, warnings);
  }
  return std::make_unique<Typed<double>>(Elements<double>{}, request, file, warnings);
}

}  // namespace crosslane::workloads
