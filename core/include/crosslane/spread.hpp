#pragma once

#include <crosslane/detail/spread_array.hpp>
#include <crosslane/team.hpp>

#include <functional>
#include <optional>

namespace crosslane {

/// An array of a `Spread`, whatever its elements. Copies refer to the same one.
class AnySpreadArray {
 public:
  AnySpreadArray() = default;

 private:
  friend class Spread;
  friend class Part;
  detail::ArrayPointer state_;
};

/// Rows that lie on the devices of a `Spread`. With one dimension a kernel sees them end to end.
template <Storable T, int Dimensions = 1>
class SpreadArray : public AnySpreadArray {
  static_assert(Dimensions == 1 || Dimensions == 2, "A SpreadArray has 1 or 2 dimensions.");
};

struct RowShape {
  /// The elements of a row.
  std::int64_t length = 1;
  /// How many rows before and after its own a part reads. Those beyond the ends hold zeros.
  std::int64_t halo = 0;
};

/// Stands for an `Index` argument of `Spread::launch`: the row at which `item()` is 0.
struct FirstRow {};

/// Some rows of a launch, on one device.
class Part {
 public:
  [[nodiscard]] const Device& device() const { return *device_; }
  /// The device's place in `Team::devices`.
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] Rows rows() const { return rows_; }

  /// These rows of an array; all of a shared or a summed one.
  template <class T, int Dimensions>
  [[nodiscard]] View<T, Dimensions> own(const SpreadArray<T, Dimensions>& array) const {
    return View<T, Dimensions>(view(array, false));
  }

  /// All that the part may read: these rows between their halos, or all of a gathered array.
  template <class T, int Dimensions>
  [[nodiscard]] View<T, Dimensions> seen(const SpreadArray<T, Dimensions>& array) const {
    return View<T, Dimensions>(view(array, true));
  }

 private:
  friend struct detail::SpreadState;
  Part(const detail::SpreadState& spread, const Device& device, std::size_t index, Rows rows)
      : spread_(&spread), device_(&device), index_(index), rows_(rows) {}

  [[nodiscard]] detail::RawView view(const AnySpreadArray& array, bool all_it_sees) const;

  const detail::SpreadState* spread_;
  const Device* device_;
  std::size_t index_;
  Rows rows_;
};

/// What one device has done of a job.
struct Share {
  /// From 0 to 1, of all ranks' rows in all launches so far.
  double done = 0;
  /// The rows that it has now.
  Rows rows;
};

/// A job of so many rows, divided among the ranks and devices of a team. Its arrays say what is
/// divided and what is shared, and it moves the rows that each launch needs. All ranks make the
/// same calls in the same order. Copies refer to the same job.
class Spread {
 public:
  using Written = std::vector<std::reference_wrapper<const AnySpreadArray>>;
  using Work = std::function<void(const Part&)>;

  Spread(const Team& team, std::int64_t rows);

  [[nodiscard]] const Team& team() const;
  /// The rows of this rank, which are those that its host gives and takes.
  [[nodiscard]] Rows rows() const;

  /// Unwritten rows, each of which lies only where it is computed or is a halo.
  template <Storable T, int Dimensions = 1>
  [[nodiscard]] SpreadArray<T, Dimensions> divided(RowShape shape = {}) const {
    return add<T, Dimensions>({.length = shape.length, .halo = shape.halo});
  }

  /// Unwritten rows, of which each part writes its own and reads all.
  template <Storable T, int Dimensions = 1>
  [[nodiscard]] SpreadArray<T, Dimensions> gathered(std::int64_t length = 1) const {
    return add<T, Dimensions>({.role = Role::gathered, .length = length});
  }

  /// Zeros on each device, for kernels to add to; see `total`.
  template <Number T>
  [[nodiscard]] SpreadArray<T> summed(std::int64_t count = 1) const {
    return add<T, 1>({.role = Role::summed, .length = count});
  }

  /// This rank's rows, for kernels to read. An input borrows `host`, which must outlive it.
  template <Storable T, int Dimensions = 1>
  [[nodiscard]] SpreadArray<T, Dimensions> divided_input(std::span<const T> host,
                                                         std::int64_t length = 1) const {
    return add<T, Dimensions>({.length = length, .is_input = true, .host = std::as_bytes(host)});
  }

  /// The same for rows of any lengths, which begin at `starts`; the last of those ends them.
  template <Storable T>
  [[nodiscard]] SpreadArray<T> ragged_input(std::span<const T> host,
                                            std::span<const std::uint32_t> starts) const {
    return add<T, 1>(
        {.is_input = true, .host = std::as_bytes(host), .is_ragged = true, .starts = starts});
  }

  /// An input of any size, all of which each part reads.
  template <Storable T>
  [[nodiscard]] SpreadArray<T> shared_input(std::span<const T> host) const {
    return add<T, 1>({.role = Role::shared,
                      .length = std::ssize(host),
                      .is_input = true,
                      .host = std::as_bytes(host)});
  }

  /// For the library: an array whose views have elements of the layout's size, whatever their type.
  [[nodiscard]] SpreadArray<std::uint8_t> untyped(const detail::ArrayLayout& layout) const {
    SpreadArray<std::uint8_t> array;
    array.state_ = add_raw(layout);
    return array;
  }

  /// A temporary would not outlive the input that borrows it.
  template <Storable T, int Dimensions = 1>
  void divided_input(std::vector<T>&& host, std::int64_t length = 1) const = delete;
  template <Storable T>
  void ragged_input(std::vector<T>&& host, std::span<const std::uint32_t> starts) const = delete;
  template <Storable T>
  void ragged_input(std::span<const T> host, std::vector<std::uint32_t>&& starts) const = delete;
  template <Storable T>
  void shared_input(std::vector<T>&& host) const = delete;

  /// Runs `kernel` over the rows, or over {length, rows} if it writes an array of two dimensions.
  /// An `In` gets `Part::seen` of its array, and an `Out` or `InOut` gets `Part::own`.
  template <class... P, class... Arguments>
  void launch(const Kernel<void(P...)>& kernel, const Arguments&... arguments) const {
    static_assert(sizeof...(P) == sizeof...(Arguments), "The kernel takes other arguments.");
    Written written;
    (note_written(written, static_cast<P*>(nullptr), arguments), ...);
    const std::optional<std::int64_t> width = width_of(written);
    launch(written, [&](const Part& part) {
      const std::int64_t count = part.rows().size();
      part.device().launch(kernel, width ? Extent(*width, count) : Extent(count),
                           argument_in(part, static_cast<P*>(nullptr), arguments)...);
    });
  }

  /// Calls `work` for parts that cover this rank's rows, those of different devices at the same
  /// time. It gives its device's own queue work that writes its rows of `written`, and reads no
  /// other rows of those. Throws `OutOfMemoryError` if the devices cannot hold the arrays.
  void launch(const Written& written, const Work& work) const;

  /// The same for what is no part of a step, such as copies: it is neither timed nor counted.
  void visit(const Written& written, const Work& work) const;

  /// Starts a step: the launches until the next call. It may change the shares by the times of
  /// earlier steps. Where steps differ, `work` is in proportion to what this one will take.
  void balance(double work = 1) const;

  /// Says how many steps are to come, so that a long job tries its other devices sooner.
  void expect_steps(std::int64_t steps) const;

  /// Divides this rank's rows by a weight for each device, from now on.
  void fix_shares(std::span<const double> weights) const;

  /// Whether the lead has all rows of the job. Launches then do not wait.
  [[nodiscard]] bool alone() const;

  /// For each of the team's devices.
  [[nodiscard]] std::vector<Share> shares() const;

  /// Copies the inputs to the devices. The first launch does that too, but no later one.
  void upload() const;

  /// Sets this rank's rows of a divided or gathered array.
  template <class T, int Dimensions>
  void write(const SpreadArray<T, Dimensions>& to,
             std::type_identity_t<std::span<const T>> from) const {
    write_raw(to, std::as_bytes(from));
  }

  /// Waits, and copies this rank's rows of a divided or gathered array.
  template <class T, int Dimensions>
  void read(std::type_identity_t<std::span<T>> to, const SpreadArray<T, Dimensions>& from) const {
    read_raw(std::as_writable_bytes(to), from);
  }

  /// All of a gathered array, on the team's lead.
  template <class T, int Dimensions>
  [[nodiscard]] View<T, Dimensions> whole(const SpreadArray<T, Dimensions>& array) const {
    return View<T, Dimensions>(whole_raw(array));
  }

  /// Waits, and adds up a summed array over all devices and ranks.
  template <Number T>
  [[nodiscard]] std::vector<T> total(const SpreadArray<T>& array) const {
    std::vector<T> terms;
    const std::vector<detail::RawView> views = terms_of(array);
    for (const detail::RawView& view : views) {
      for (const T term : View<T>(view).read()) terms.push_back(term);
    }
    terms = team().ranks().gather(terms);
    std::vector<T> sums(static_cast<std::size_t>(views.front().size()));
    for (std::size_t i = 0; i < terms.size(); ++i) sums[i % sums.size()] += terms[i];
    return sums;
  }

 private:
  using Role = detail::ArrayLayout::Role;

  template <class T, int Dimensions>
  [[nodiscard]] SpreadArray<T, Dimensions> add(detail::ArrayLayout layout) const {
    layout.element_bytes = sizeof(T);
    layout.dimensions = Dimensions;
    SpreadArray<T, Dimensions> array;
    array.state_ = add_raw(layout);
    return array;
  }

  static void note_written(Written& /*written*/, const void* /*parameter*/, const auto& /*value*/) {
  }
  template <class T, int Dimensions, detail::Access access>
  static void note_written(Written& written, Argument<T, Dimensions, access>* /*parameter*/,
                           const SpreadArray<T, Dimensions>& array) {
    if (access != detail::Access::read) written.emplace_back(array);
  }

  template <class P>
  static detail::HostType<P> argument_in(const Part& /*part*/, P* /*parameter*/,
                                         const detail::HostType<P>& value) {
    return value;
  }
  /// A plain view lies on one device only: pass an array of this Spread.
  template <class T, int Dimensions, detail::Access access>
  static View<T, Dimensions> argument_in(const Part& part,
                                         Argument<T, Dimensions, access>* parameter,
                                         const View<T, Dimensions>& view) = delete;
  static std::int64_t argument_in(const Part& part, Index* /*parameter*/, FirstRow /*value*/) {
    return part.rows().first;
  }
  template <class T, int Dimensions, detail::Access access>
  static View<T, Dimensions> argument_in(const Part& part,
                                         Argument<T, Dimensions, access>* /*parameter*/,
                                         const SpreadArray<T, Dimensions>& array) {
    return access == detail::Access::read ? part.seen(array) : part.own(array);
  }

  [[nodiscard]] detail::ArrayPointer add_raw(const detail::ArrayLayout& layout) const;
  void run(const Written& written, const Work& work, bool counts) const;
  [[nodiscard]] std::optional<std::int64_t> width_of(const Written& written) const;
  void write_raw(const AnySpreadArray& to, std::span<const std::byte> from) const;
  void read_raw(std::span<std::byte> to, const AnySpreadArray& from) const;
  [[nodiscard]] detail::RawView whole_raw(const AnySpreadArray& array) const;
  [[nodiscard]] std::vector<detail::RawView> terms_of(const AnySpreadArray& array) const;

  detail::Held<detail::SpreadState> state_;
};

}  // namespace crosslane
