#pragma once

#include "workloads/framework/run.hpp"
#include "workloads/framework/vocabulary.hpp"

namespace crosslane::workloads {

/// One input of a workload, on the host. It knows what is right.
class Problem {
 public:
  /// Reads or generates the input. Throws `UsageError`.
  Problem(const compare::Workload& workload, const Request& request, io::Warnings& warnings)
      : made_(describe(workload, request, warnings)) {}
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;
  ~Problem() = default;

  [[nodiscard]] const Facts& facts() const { return made_.facts; }
  [[nodiscard]] const std::any& plain_data() const { return made_.plain_data; }

  /// Covers all that decides the result of a step.
  [[nodiscard]] std::uint64_t input_hash() const;
  [[nodiscard]] std::uint64_t output_hash() const;

  /// These set up buffers, but copy nothing. The problem outlives the run.
  [[nodiscard]] std::unique_ptr<Run> start(const Device& device);
  [[nodiscard]] std::unique_ptr<Run> start(const Team& team) const;
  /// Another step on the same input, in buffers of its own.
  [[nodiscard]] std::unique_ptr<Run> start(const Device& device, const compare::Step& step) const;
  /// One of the workload's own peers, in the buffers of the kernels while those run on the device.
  /// Throws `UnavailableError` if the setup gave none.
  [[nodiscard]] std::unique_ptr<Run> start_peer(const Device& device, const std::string& name);

  /// Fills the outputs on the host with nonsense.
  void poison();

  /// Makes the host's arrays what `serial_step` expects.
  void restore();
  void serial_step(compare::Progress& progress) { made_.reference(progress); }

  /// Judges the outputs on the host.
  [[nodiscard]] compare::Verdict check(compare::Rounding rounding);

  /// The output that stands for the result, unless the workload writes that by itself.
  [[nodiscard]] const HostData& result() const { return made_.arrays[made_.result]; }
  [[nodiscard]] bool writes_by_itself() const { return made_.write != nullptr; }

  /// These two follow a run that was solved and downloaded. All ranks call `write`.
  void write(const std::string& path, io::Warnings& warnings) const;
  [[nodiscard]] compare::Plot plot() const { return made_.plot ? made_.plot() : compare::Plot(); }

 protected:
  [[nodiscard]] Facts& shown_facts() { return made_.facts; }

 private:
  void compute_right();

  Description made_;
  /// What the reference gives for each array that is a result.
  std::vector<Bytes> right_;
  std::weak_ptr<DeviceArrays> placed_;
};

/// Throws `UsageError` unless the workload's result could be written at a path.
void check_output(const compare::Workload& workload, const std::string& path);

}  // namespace crosslane::workloads
