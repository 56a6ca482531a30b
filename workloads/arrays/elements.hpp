#pragma once

// Workloads that are exact on integers work on `float`, `double` or `Word`. One integer type serves
// for all those of files, so that each kernel is built once more and not eight times.

#include "workloads/framework/files.hpp"

namespace crosslane::workloads {

using Word = std::uint64_t;

/// Holds every integer of a file, and any sum of them.
__extension__ using Whole = __int128;

/// How a file's numbers become the elements that kernels work on, and results come back.
struct Elements {
  /// Holds nothing, in the type of the file's integers.
  io::Numbers type;
  /// 0 for reals.
  int bits = 0;
  bool is_signed = false;
  /// A word is an integer plus this, modulo 2^64.
  Word offset = 0;

  template <class T>
  static Elements like(const std::vector<T>& /*integers*/) {
    return {std::vector<T>(), 8 * sizeof(T), std::is_signed_v<T>};
  }

  /// A file's integers count as reals where the user asks for a precision.
  static Elements of(const Setup& setup, const io::Array& file) {
    if (setup.has_precision() || !file.holds_integers()) return {};
    return std::visit([](const auto& integers) { return like(integers); }, file.values);
  }

  /// Words with the order of their integers, in their lowest `bits`. They cannot be added.
  [[nodiscard]] Elements ordered() const {
    return {type, bits, is_signed, bits == 0 ? 0 : static_cast<Word>(-least())};
  }
  [[nodiscard]] Elements widest() const {
    return is_signed ? like<std::int64_t>({}) : like<std::uint64_t>({});
  }

  /// "i32" or "u8", and nothing for reals.
  [[nodiscard]] std::string name() const {
    return bits == 0 ? "" : (is_signed ? "i" : "u") + std::to_string(bits);
  }
  [[nodiscard]] Whole least() const { return is_signed ? -(Whole{1} << (bits - 1)) : 0; }
  [[nodiscard]] Whole most() const { return least() + (Whole{1} << bits) - 1; }
  [[nodiscard]] bool holds(Whole value) const { return value >= least() && value <= most(); }
  [[nodiscard]] Word word_of(Whole value) const { return static_cast<Word>(value) + offset; }
  [[nodiscard]] Whole value_of(Word word) const {
    return is_signed ? Whole{static_cast<std::int64_t>(word - offset)} : Whole{word - offset};
  }

  [[nodiscard]] Result::Field field(Real auto real) const { return double{real}; }
  [[nodiscard]] Result::Field field(Word word) const {
    if (is_signed) return static_cast<std::int64_t>(value_of(word));
    return word - offset;
  }

  /// Moves the file's numbers into an input, row after row. Without files they are seeded, from -1
  /// up to 1, and the job is to need `job_bytes` for each.
  template <class T>
  Array<T> take(Setup& setup, const std::string& array, io::Array& file, double job_bytes) const {
    if constexpr (Real<T>) {
      if (setup.has_files()) return setup.copy_of(array, file.take<T>(setup.warnings()));
      setup.require_memory(setup.extent().x * job_bytes);
      setup.generate_between(-1, 1);
      return setup.input<T>(array);
    } else {
      const Array words = setup.blank<Word>(array, file.size());
      const auto convert = [&](const auto& integers) {
        std::ranges::transform(integers, words.begin(), [&](Whole one) { return word_of(one); });
      };
      std::visit(convert, std::exchange(file.values, {}));
      return words;
    }
  }

  /// Words must fit the type.
  template <class T>
  void write(const std::string& path, Array<T> all, const std::vector<std::size_t>& shape) const {
    if constexpr (Real<T>) {
      io::write_array<T>(path, all, shape);
    } else {
      const auto write_as = [&]<class Integer>(std::vector<Integer> integers) {
        integers.reserve(all.size());
        for (const Word word : all) integers.push_back(static_cast<Integer>(word - offset));
        io::write_array<Integer>(path, integers, shape);
      };
      std::visit(write_as, type);
    }
  }
};

using TypedSetup = void (*)(Setup&, io::Array& file, const Elements&);

/// A setup that reads a file, if it was given, and is one of three as suits that.
inline std::function<void(Setup&)> by_elements(const char* name, TypedSetup in_float,
                                               TypedSetup in_double, TypedSetup in_words) {
  return [=](Setup& setup) {
    io::Array file = read_array(setup, name).value_or(io::Array{});
    const Elements elements = Elements::of(setup, file);
    if (elements.bits == 0) {
      return (setup.wants_double(file.is_f32()) ? in_double : in_float)(setup, file, elements);
    }
    setup.label({.type = elements.name()});
    in_words(setup, file, elements);
  };
}

}  // namespace crosslane::workloads
