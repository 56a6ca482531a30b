#pragma once

#include <crosslane/device.hpp>

#include <functional>

namespace crosslane {

/// What became of one set of values that the tuner tried.
struct TuneTrial {
  enum class Status : std::uint8_t {
    timed,
    /// It breaks a constraint, or a limit of the device.
    invalid,
    wrong,
    /// The compiler or the device failed.
    failed,
  };

  /// Those that differ from the defaults, named "kernel.name".
  std::vector<Tunable> tunables;
  Status status = Status::timed;
  double seconds = 0;
  /// Why it was not timed.
  std::string reason;
};

struct TuneResult {
  /// The winner's values, named "kernel.name"; none if nothing beat the defaults beyond the noise.
  std::vector<Tunable> tunables;
  /// Of one run of the job: with the defaults, and with `tunables`.
  double default_seconds = 0;
  double seconds = 0;
  std::vector<TuneTrial> trials;
  /// Whether the time ran out before the candidates did.
  bool out_of_time = false;
  /// Whether the winner was written to the tuning file.
  bool saved = false;
};

namespace detail {

/// How far right results of a real type may differ, relatively. With 16 bits that is two steps.
constexpr double usual_tolerance(Type type) {
  if (type == Type::f16) return 2e-3;
  if (type == Type::bf16) return 2e-2;
  return type == Type::f64 ? 1e-10 : 1e-5;
}

/// A view that a tuned job writes.
struct TunedView {
  struct Field {
    std::size_t offset = 0;
    Type type = Type::u8;
  };

  RawView view;
  std::vector<Field> fields;
  bool in_place = false;
  std::optional<double> tolerance;
};

}  // namespace detail

/// Searches the tunables of all the kernels that a job launches. The device uses the winner from
/// then on, and so do later programs:
///
///     xl::Tuner(device).tune(saxpy, y.size(), y, x, 2.0f);
///     xl::Tuner(device, 30).in_place(keys).tune([&] { sort.enqueue(device.queue(), keys); });
///
/// Each candidate must give the result that the defaults give. Afterwards the views hold what they
/// held before.
class Tuner {
 public:
  /// Each search has a budget of `seconds`, compiling included.
  explicit Tuner(Device device, double seconds = 10);

  /// A result of the job. A real number may differ by `tolerance` (1e-5 for `float`, 1e-10 for
  /// `double`, 2e-3 for `half`, 2e-2 for `bfloat16`) times the larger of its own magnitude and the
  /// mean one; an integer may not differ.
  template <class T, int Dimensions>
  Tuner& output(const View<T, Dimensions>& view, std::optional<double> tolerance = {}) {
    return add<T>({.view = view.raw(), .tolerance = tolerance});
  }

  /// A result that the job also reads. It is restored before each run.
  template <class T, int Dimensions>
  Tuner& in_place(const View<T, Dimensions>& view, std::optional<double> tolerance = {}) {
    return add<T>({.view = view.raw(), .in_place = true, .tolerance = tolerance});
  }

  /// Judges the finished job, in place of the comparison with the defaults' result.
  Tuner& check(std::function<bool()> is_right);

  /// `job` launches its kernels from the calling thread, and runs many times. Throws what the job
  /// throws with the defaults, and `UsageError` if their result is wrong or does not repeat.
  TuneResult tune(const std::function<void()>& job) const;  // NOLINT(modernize-use-nodiscard)

  /// The job is one launch. Its `Out` arguments count as `output`, its `InOut` ones as `in_place`.
  template <class... P>
  TuneResult tune(const Kernel<void(P...)>& kernel, const LaunchSize& size,
                  const detail::HostType<P>&... arguments) const {
    Tuner complete = *this;
    (complete.add_argument(static_cast<const P*>(nullptr), arguments), ...);
    return complete.tune([&] { device_.launch(kernel, size, arguments...); });
  }

 private:
  template <class T>
  Tuner& add(detail::TunedView view) {
    detail::for_each_scalar<T>(T{}, [&](auto scalar, std::size_t offset) {
      view.fields.push_back({offset, detail::type_of<decltype(scalar)>});
    });
    return add_view(std::move(view));
  }

  template <class T, int Dimensions, detail::Access access>
  void add_argument(const Argument<T, Dimensions, access>* /*parameter*/,
                    const View<T, Dimensions>& view) {
    if (access == detail::Access::write) output(view);
    if (access == detail::Access::read_write) in_place(view);
  }

  template <class X>
  void add_argument(const void* /*parameter*/, const X& /*value*/) {}

  Tuner& add_view(detail::TunedView view);

  Device device_;
  double seconds_;
  std::vector<detail::TunedView> views_;
  std::function<bool()> is_right_;
};

/// The tuned values that launches on this device have taken so far, named "kernel.name".
[[nodiscard]] std::vector<Tunable> tuned_values(const Device& device);

/// Such as "gemm.depth=8 gemm.rows=4".
[[nodiscard]] std::string describe_tunables(const std::vector<Tunable>& tunables);

/// CROSSLANE_TUNING_FILE, else tuning.txt in the folder of the kernel cache. Empty if the file is
/// switched off, or the user has no home.
[[nodiscard]] std::string tuning_file_path();

struct TuningStatus {
  std::string file;
  /// One for each device, kernel and size class.
  std::int64_t results = 0;
};

[[nodiscard]] TuningStatus tuning_status();

}  // namespace crosslane
