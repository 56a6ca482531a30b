#pragma once

#include <crosslane/device.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "workloads/framework/progress.hpp"
#include "workloads/io/reading.hpp"

namespace crosslane::workloads {

/// What a solved run has to say.
struct Result {
  using Field = std::variant<std::int64_t, double, std::string, std::uint64_t>;
  /// The members of "result" in the tool's JSON, in order.
  std::vector<std::pair<std::string, Field>> fields;
  /// Why the answer is no, as when a solver does not converge; nothing on success.
  std::string failure;
  /// False where there is nothing worth writing.
  bool has_output = true;
};

/// A problem on one device. A derived class declares its buffers with `input` and `output` when
/// it is constructed, and launches its kernels in `step`.
///
///     Goal::solve     upload, solve, download, result
///     Goal::measure   upload, poison, restore, step, download; then restore and step, many times;
///                     at last, if the problem is iterative: solve, download, result
///
/// All work goes to the device's own queue, and the caller waits for it.
class Run {
 public:
  explicit Run(Device device) : device_(std::move(device)) {}
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  virtual ~Run() = default;

  /// Copies the inputs to the device. It may be called again.
  virtual void upload() { perform(uploads_); }

  /// Copies the host's outputs, which the caller has filled with nonsense, to the device.
  virtual void poison() { perform(poisonings_); }

  /// Undoes what a step changes of its own inputs. It is not timed.
  virtual void restore() {}

  /// Launches the kernels of the step that is timed. It neither waits nor allocates.
  virtual void step() = 0;

  /// Does the whole job from its start. It must end on a device whose reads all give zeros.
  virtual void solve(Progress& /*progress*/) { step(); }

  /// Copies the outputs to the host.
  virtual void download() { perform(downloads_); }

  [[nodiscard]] virtual Result result(io::Warnings& /*warnings*/) { return {}; }

 protected:
  [[nodiscard]] const Device& device() const { return device_; }

  /// A buffer that `upload` fills from `host`; where the device shares memory, `host` itself.
  template <class Host, class T = std::remove_const_t<detail::ElementOf<const Host>>>
  Buffer<T> input(const Host& host) {
    const std::span<const T> from(host);
    if (borrows()) return device_.wrap(from);
    return uploaded(device_.buffer<T>(std::ssize(from)), from);
  }

  /// A buffer that `download` copies to `host`; where the device shares memory, `host` itself.
  template <class Host, class T = detail::ElementOf<Host>>
  Buffer<T> output(Host&& host) {
    const std::span<T> to(host);
    if (borrows()) return device_.wrap(to);
    return downloaded(device_.buffer<T>(std::ssize(to)), to);
  }

  /// Like `input`, for packed rows. A copy has each row start at a multiple of 16 bytes.
  template <class Host, class T = std::remove_const_t<detail::ElementOf<const Host>>>
  View<T, 2> input(const Host& host, std::int64_t columns, std::int64_t rows) {
    if (borrows()) return input(host).as_2d(columns, rows);
    return uploaded(aligned_rows<T>(columns, rows), std::span<const T>(host));
  }

  /// Like `output`, for packed rows. A copy has each row start at a multiple of 16 bytes.
  template <class Host, class T = detail::ElementOf<Host>>
  View<T, 2> output(Host&& host, std::int64_t columns, std::int64_t rows) {
    if (borrows()) return output(host).as_2d(columns, rows);
    return downloaded(aligned_rows<T>(columns, rows), std::span<T>(host));
  }

  /// Unwritten device memory whose rows start at multiples of 16 bytes.
  template <class T>
  [[nodiscard]] View<T, 2> aligned_rows(std::int64_t columns, std::int64_t rows) const {
    std::int64_t pitch = columns;
    while (pitch * sizeof(T) % 16 != 0) ++pitch;
    return device_.buffer<T>(pitch * rows).as_2d(columns, rows, pitch);
  }

 private:
  using Copies = std::vector<std::function<void(const Queue&)>>;

  [[nodiscard]] bool borrows() const { return device_.info().shares_host_memory; }

  void perform(const Copies& copies) const {
    for (const auto& copy : copies) copy(device_.queue());
  }

  template <class T, int Dimensions>
  View<T, Dimensions> uploaded(View<T, Dimensions> view, std::span<const T> from) {
    uploads_.emplace_back([=](const Queue& queue) { queue.write(view, from); });
    return view;
  }

  template <class T, int Dimensions>
  View<T, Dimensions> downloaded(View<T, Dimensions> view, std::span<T> to) {
    poisonings_.emplace_back([=](const Queue& queue) { queue.write(view, to); });
    downloads_.emplace_back([=](const Queue& queue) { queue.read(to, view); });
    return view;
  }

  Device device_;
  Copies uploads_, poisonings_, downloads_;
};

}  // namespace crosslane::workloads
