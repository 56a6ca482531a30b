#pragma once

// What a workload does on a device.

#include <crosslane/compare/array.hpp>
#include <crosslane/compare/progress.hpp>
#include <crosslane/device.hpp>
#include <crosslane/ranks.hpp>

#include <functional>
#include <variant>

namespace crosslane {

namespace detail {

/// Finds the device's copy of elements on the host.
class Placement {
 public:
  Placement() = default;
  Placement(const Placement&) = delete;
  Placement& operator=(const Placement&) = delete;
  virtual ~Placement() = default;

  [[nodiscard]] virtual const Device& device() const = 0;
  [[nodiscard]] virtual Rows rows() const = 0;
  /// In two dimensions, if `columns` is given.
  virtual RawView view(std::span<const std::byte> host, std::size_t element_bytes,
                       std::optional<std::int64_t> columns) = 0;
};

}  // namespace detail

namespace compare {

/// A workload's arrays on one device. Copies refer to the same memory.
class Buffers {
 public:
  explicit Buffers(std::shared_ptr<detail::Placement> placement)
      : placement_(std::move(placement)) {}

  [[nodiscard]] const Device& device() const { return placement_->device(); }

  /// Of a workload with a halo: the rows that this call of the step computes.
  [[nodiscard]] Rows rows() const { return placement_->rows(); }

  /// The buffer of an `Array`, or of a span of all its elements.
  template <std::ranges::contiguous_range Host, class T = std::ranges::range_value_t<Host>>
  [[nodiscard]] Buffer<T> operator[](const Host& host) const {
    return Buffer<T>(placement_->view(std::as_bytes(std::span(host)), sizeof(T), {}));
  }

  /// The same in rows. Where this is the first use of an array, in a step that prepares, a copy on
  /// the device has each row start at a multiple of 16 bytes.
  template <std::ranges::contiguous_range Host, class T = std::ranges::range_value_t<Host>>
  [[nodiscard]] View<T, 2> in_rows(const Host& host, std::int64_t columns) const {
    return View<T, 2>(placement_->view(std::as_bytes(std::span(host)), sizeof(T), columns));
  }

 private:
  std::shared_ptr<detail::Placement> placement_;
};

/// Sentences for the user.
using Warnings = std::vector<std::string>;

/// What a whole job has to say.
struct Result {
  using Field = std::variant<std::int64_t, double, std::string, std::uint64_t>;
  /// The members of "result" in the tool's JSON, in order.
  std::vector<std::pair<std::string, Field>> fields;
  /// Why the answer is no, as when a solver does not converge; nothing on success.
  std::string failure;
  /// False where there is nothing worth writing.
  bool has_output = true;
};

/// A step with state of its own, or with a job beyond it. It gives all to the device's own queue,
/// and the caller waits for that.
///
///     run       upload, solve, download, report
///     compare   upload, poison, restore, step, download; then restore and step, many times
class Work {
 public:
  Work() = default;
  Work(const Work&) = delete;
  Work& operator=(const Work&) = delete;
  virtual ~Work() = default;

  /// What is timed. It neither waits nor allocates.
  virtual void step() = 0;

  /// Undoes, untimed, what a step has changed of the work's own state.
  virtual void restore() {}

  /// The whole job from its start. It must end on a device whose reads all give zeros, as `emit`'s.
  virtual void solve(Progress& /*progress*/) {
    restore();
    step();
  }

  virtual void report(Result& /*result*/, Warnings& /*warnings*/) {}

  /// The copies of memory that does not come from `Buffers`. `poison` copies the host's outputs,
  /// which then hold nonsense, to the device.
  virtual void upload() {}
  virtual void poison() {}
  virtual void download() {}
};

/// The work that is timed: a function of `const Buffers&` that gives it to the device's own queue.
/// Or one that prepares, once for each device, and returns the work: as a function of nothing, or
/// as a pointer to a `Work`, for which only the arrays that it asks for go to the device.
class Step {
 public:
  Step() = default;

  template <std::invocable<const Buffers&> Function>
  Step(Function function) {
    using Made = std::invoke_result_t<Function&, const Buffers&>;
    if constexpr (std::is_void_v<Made>) {
      launches = std::move(function);
    } else if constexpr (std::is_convertible_v<Made, std::shared_ptr<Work>>) {
      makes_work = std::move(function);
    } else {
      static_assert(std::is_invocable_v<Made&>, "A step returns nothing, or its work.");
      // Shared, so that the work may own what cannot be copied.
      prepares = [function = std::move(function)](const Buffers& on) mutable {
        return [work = std::make_shared<Made>(function(on))] { (*work)(); };
      };
    }
  }

  /// One of these is set.
  std::function<void(const Buffers&)> launches;
  std::function<std::function<void()>(const Buffers&)> prepares;
  std::function<std::shared_ptr<Work>(const Buffers&)> makes_work;
};

}  // namespace compare
}  // namespace crosslane
