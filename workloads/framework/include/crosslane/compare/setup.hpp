#pragma once

#include <crosslane/compare/plot.hpp>
#include <crosslane/compare/verdict.hpp>
#include <crosslane/compare/work.hpp>
#include <crosslane/compare/workload.hpp>

#include <any>

namespace crosslane {

class Spread;

namespace detail {

/// The numbers within an element, each with its offset.
struct ElementLayout {
  std::size_t bytes = 0;
  std::vector<std::pair<Type, std::size_t>> scalars;
};

template <Storable T>
ElementLayout layout_of() {
  static_assert(!std::is_same_v<T, bool>, "Keep truth values in an array of std::uint8_t.");
  ElementLayout layout{sizeof(T), {}};
  for_each_scalar<T>(T{}, [&](auto scalar, std::size_t offset) {
    layout.scalars.emplace_back(type_of<decltype(scalar)>, offset);
  });
  return layout;
}

enum class ArrayRole : std::uint8_t { input, made, in_place, output, scratch };

struct SetupState;

}  // namespace detail

namespace compare {

/// Whether a file must have the extent that its array is given.
enum class Shape : std::uint8_t { required, only_generated };

/// What one step takes.
struct Cost {
  /// Read and written; 0 stands for each array once, and twice if it is changed in place.
  double bytes = 0;
  double operations = 0;
  /// Gives the rate in GFLOP/s, not GB/s.
  bool rate_of_operations = false;
  /// Gives the rate as `amount` a second in this unit: `keys / 1e9` for "G keys/s".
  double amount = 0;
  std::string unit{};
};

/// What a row says of its problem. Left empty, these follow from the arrays.
struct Label {
  /// "4096" or "800x1143".
  std::string size{};
  /// "f32", "f64", "u8". With "f64" the device must have `double`.
  std::string type{};
  /// True for a solver: the time of its whole job is measured as well as its step.
  bool iterative = false;
};

/// What the user has asked for, and what a workload makes of it. Mistakes are a `UsageError`.
/// It may be used only until the function that receives it returns.
class Setup {
 public:
  explicit Setup(detail::SetupState& state) : state_(state) {}
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;

  /// `--size` or, with files, the extent of the first array that was read without one being given.
  [[nodiscard]] Extent extent() const;
  /// Any number of extents, x first: `--size` as typed, or the shape of the first file.
  [[nodiscard]] std::vector<std::int64_t> sizes() const;
  /// Makes these, at most three, the `extent`.
  void resize(const std::vector<std::int64_t>& sizes);
  /// Throws a `UsageError` that says where the sizes came from.
  [[noreturn]] void refuse_sizes(std::string_view cause) const;

  [[nodiscard]] std::uint64_t seed() const;
  [[nodiscard]] Math math() const;
  [[nodiscard]] const Ranks& ranks() const;
  [[nodiscard]] bool has_files() const;
  /// The path of one of the workload's `files`, which the setup then reads by itself; or nothing.
  [[nodiscard]] std::string file(const std::string& name);

  /// What `--precision` says; without it, true for files that are not all f32. The argument says
  /// that of the files which the setup has read by itself.
  [[nodiscard]] bool wants_double(bool own_files_are_f32 = true) const;
  [[nodiscard]] bool has_precision() const;

  /// True for the command `run`, which does the whole job.
  [[nodiscard]] bool solves() const;
  /// Where the result is to go, or nothing.
  [[nodiscard]] const std::string& output_path() const;
  [[nodiscard]] bool wants_plot() const;
  [[nodiscard]] Warnings& warnings() const;

  /// The workload's own options. `has` is true for one that the user gave.
  [[nodiscard]] bool has(std::string_view option) const;
  [[nodiscard]] std::string text(std::string_view option) const;
  [[nodiscard]] double number(std::string_view option) const;
  [[nodiscard]] std::int64_t integer(std::string_view option, std::int64_t least,
                                     std::int64_t most) const;
  /// Like `text`, for a file or a list that is no part of the input's hash; see `depends_on`.
  [[nodiscard]] std::string source(std::string_view option) const;

  /// Throws `OutOfMemoryError` unless the host has room for so many more bytes in each rank, which
  /// refuses a job before its first array is filled.
  void require_memory(double bytes) const;

  /// The range of the reals that are generated from here on.
  void generate_between(double low, double high);

  /// An array that a step only reads, by default of `extent()`. If its name is among the workload's
  /// `files`, it comes from that file. Otherwise it holds seeded numbers, which may be overwritten
  /// here: reals from 0 up to 1, and integers from 0 to 99.
  template <Storable T>
  Array<T> input(const std::string& name, std::optional<Extent> extent = {},
                 Shape shape = Shape::required) {
    return add<T>(name, detail::ArrayRole::input, extent, shape);
  }

  /// An input of zeros, for the setup to fill.
  template <Storable T>
  Array<T> blank(const std::string& name, std::optional<Extent> extent = {}) {
    return add<T>(name, detail::ArrayRole::made, extent);
  }

  /// An input with a copy of these elements.
  template <std::ranges::sized_range Host, class T = std::ranges::range_value_t<Host>>
  Array<T> copy_of(const std::string& name, const Host& elements) {
    const Array<T> array = blank<T>(name, std::size(elements));
    std::ranges::copy(elements, array.begin());
    return array;
  }

  /// An input that a step changes. It is put back before each step, and checked like an output.
  template <Storable T>
  Array<T> in_place(const std::string& name, std::optional<Extent> extent = {},
                    Shape shape = Shape::required) {
    return add<T>(name, detail::ArrayRole::in_place, extent, shape);
  }

  /// An array of which a step writes every element.
  template <Storable T>
  Array<T> output(const std::string& name, std::optional<Extent> extent = {}) {
    return add<T>(name, detail::ArrayRole::output, extent);
  }

  /// Zeros that are neither hashed nor checked. If a step asks for their buffer, it is downloaded.
  template <Storable T>
  Array<T> scratch(Extent extent) {
    return add<T>("", detail::ArrayRole::scratch, extent);
  }

  /// Adds to the input's hash what decides the result, but is in no array and no option's value.
  template <std::ranges::contiguous_range Host>
  void depends_on(const Host& elements) {
    hash(std::as_bytes(std::span(elements)));
  }

  /// The version for every device.
  void step(Step kernels);

  /// The same as a `Work`, which is made from the `Buffers` and copies of the arguments.
  template <std::derived_from<Work> Derived, class... Arguments>
  void step(Arguments... arguments) {
    step([... kept = std::move(arguments)](const Buffers& on) {
      return std::make_shared<Derived>(on, kept...);
    });
  }

  /// The version for a team that shares so many rows, for what a halo cannot express. Without a
  /// `step` it serves for one device too.
  void spread(std::int64_t rows, std::function<std::shared_ptr<Work>(const Spread&)> make);

  /// With a halo: the whole job is so many steps, and each one's output is the next one's input.
  template <class T>
  void repeat(std::int64_t steps, const Array<T>& input, const Array<T>& output) {
    repeat(steps, input.data(), output.data());
  }

  /// With a halo: on a device, zeros fill each row up to a multiple of so many elements.
  void pad_rows(std::int64_t multiple);

  /// The same step in plain C++, on the arrays themselves. It decides what is right, unless there
  /// is a `check`, and is timed as the serial row. A time limit stops one that reports its
  /// progress.
  void reference(std::function<void()> serial);
  void reference(std::function<void(Progress&)> serial);

  /// How far an output may lie from the reference: relatively for reals, absolutely for integers.
  template <class T>
  void tolerance(const Array<T>& array, double error) {
    set_tolerance(array.data(), error);
  }

  /// Judges the outputs in the reference's place, in about a second at most.
  void check(std::function<Verdict()> judge);
  void check(std::function<Verdict(Rounding)> judge);

  /// The version behind one of the workload's `peers`.
  void peer(const std::string& name, Step version);

  /// The step's inputs and outputs as a plain struct, for peers that lie in modules of their own.
  void plain_data(std::any data);

  void cost(const Cost& of_a_step);
  void label(Label label);

  /// These three follow a whole job, whose results are then on the host. Only the first rank writes
  /// and plots; it plots a job that has failed too.
  void report(std::function<void(Result&, Warnings&)> add_to_result);
  void write(std::function<void(const std::string& path, Warnings&)> save);
  void plot(std::function<Plot()> draw);

  /// A member of the result that is known already. They come before those of `report`.
  void field(std::string name, Result::Field value);

  [[nodiscard]] const detail::SetupState& state() const { return state_; }

 private:
  template <class T>
  Array<T> add(const std::string& name, detail::ArrayRole role, std::optional<Extent> extent,
               Shape shape = Shape::required) {
    const auto [data, found] = add(name, detail::layout_of<T>(), role, extent, shape);
    return {static_cast<T*>(data), found};
  }

  std::pair<void*, Extent> add(const std::string& name, detail::ElementLayout layout,
                               detail::ArrayRole role, std::optional<Extent> extent, Shape shape);
  void hash(std::span<const std::byte> bytes) const;
  void repeat(std::int64_t steps, const void* input, const void* output);
  void set_tolerance(const void* array, double error);

  detail::SetupState& state_;
};

/// A setup that is one of two, as `Setup::wants_double` says.
inline std::function<void(Setup&)> by_precision(void (*in_float)(Setup&),
                                                void (*in_double)(Setup&)) {
  return [=](Setup& setup) { (setup.wants_double() ? in_double : in_float)(setup); };
}

}  // namespace compare
}  // namespace crosslane
