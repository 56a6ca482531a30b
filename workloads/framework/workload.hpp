#pragma once

// A workload is three things: a `Workload` describes it and loads a `Problem`, which is one input
// on the host and knows what is right; a `Run` is that problem on one device.

#include <any>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "workloads/framework/options.hpp"
#include "workloads/framework/plot.hpp"
#include "workloads/framework/progress.hpp"
#include "workloads/framework/run.hpp"
#include "workloads/framework/verdict.hpp"
#include "workloads/io/reading.hpp"

namespace crosslane::workloads {

enum class Precision : std::uint8_t { f32, f64 };

enum class Goal : std::uint8_t {
  /// The whole job, once: `Run::solve`, then `Run::result` and `Problem::write`.
  solve,
  /// One step, checked and then timed: `Run::step`, `Problem::serial_step`, `Problem::check`.
  measure,
};

/// What the user asked for.
struct Request {
  Goal goal = Goal::solve;
  /// Without files, the input is generated from `size` and `seed`.
  std::vector<std::string> files;
  io::ReadOptions reading;
  /// As typed, else the workload's default; see `parse_count` and `parse_area`.
  std::string size;
  std::uint64_t seed = 1;
  std::optional<Precision> precision;
  Math math = Math::standard;
  Options options;
  /// Where the result is to go, or nothing.
  std::string output;
  /// Whether `Problem::plot` will be called.
  bool wants_plot = false;

  /// The precision that was asked for; else f32 for generated input and f32 files, else f64.
  [[nodiscard]] Precision precision_for(bool files_are_f32) const {
    return precision.value_or(files.empty() || files_are_f32 ? Precision::f32 : Precision::f64);
  }
};

/// What one step of a problem costs.
struct Cost {
  /// The least that must be read and written.
  double bytes = 0;
  double operations = 0;
  /// The rate that is shown is `amount` a second: `bytes / 1e9` for "GB/s".
  double amount = 0;
  std::string unit;

  static Cost by_bandwidth(double bytes, double operations) {
    return {bytes, operations, bytes / 1e9, "GB/s"};
  }
};

struct Facts {
  /// "4096" or "800x1143".
  std::string size;
  /// The type of the data: "f32", "f64", "u8". With "f64" the device must have `double`.
  std::string type;
  Cost cost;
  /// True for a solver: its time to solution is measured as well as its step.
  bool iterative = false;
};

class Problem {
 public:
  Problem() = default;
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;
  virtual ~Problem() = default;

  [[nodiscard]] virtual Facts facts() const = 0;

  /// Covers all that decides the result of a step; see `Hasher`.
  [[nodiscard]] virtual std::uint64_t input_hash() const = 0;

  /// Sets up buffers on `device`, but copies nothing. The problem outlives the run.
  [[nodiscard]] virtual std::unique_ptr<Run> start(const Device& device) = 0;

  /// The host memory that receives the result of a step, whoever computes it. It is poisoned
  /// before a step and hashed after it.
  [[nodiscard]] virtual std::span<std::byte> step_output() = 0;

  /// One step in plain C++ on this thread, in the problem's precision, into `step_output`.
  /// Reports to `progress` every millisecond or so, which is how a time limit stops it.
  virtual void serial_step(Progress& progress) = 0;

  /// Holds `step_output` against a reference in higher precision. It is called once for each row
  /// of a comparison and should take about a second at most: beyond that, check a sample.
  [[nodiscard]] virtual Verdict check(Rounding rounding) = 0;

  /// A step's inputs and `step_output` as a struct from the workload's data.hpp, for peers.
  [[nodiscard]] virtual std::any plain_data() { return {}; }

  /// Saves the result of a run that was solved and downloaded.
  virtual void write(const std::string& path, io::Warnings& warnings) const = 0;

  /// A picture of a run that was solved and downloaded, even if it failed; see `Workload::plot`.
  [[nodiscard]] virtual Plot plot() const { return {}; }
};

struct Workload {
  std::string name;
  /// One line, without a full stop.
  std::string summary;
  /// The input files as the usage line shows them, such as "A [b]", and how many there may be.
  std::string files;
  std::size_t most_files = 0;
  /// What `--size` counts, and its default: a step should take 2 cores some milliseconds.
  std::string size_meaning;
  std::string default_size;
  std::vector<Option> options;
  /// Throws `UsageError` unless the result can be written at a path: `io::check_array_output`.
  std::function<void(const std::string&)> check_output;
  /// Reads or generates the input. Throws `UsageError`.
  std::function<std::unique_ptr<Problem>(const Request&, io::Warnings&)> load;
  /// Whether `crosslane compare` runs it when no workload is named.
  bool in_short_set = true;
  /// What `--plot` shows, such as "the spectrum". If empty, the workload has no such option.
  std::string plot;
};

/// Makes a `Typed<float>` or a `Typed<double>` from `arguments`.
template <template <class> class Typed, class... Arguments>
std::unique_ptr<Problem> make_problem(Precision precision, Arguments&&... arguments) {
  if (precision == Precision::f32) {
    return std::make_unique<Typed<float>>(std::forward<Arguments>(arguments)...);
  }
  return std::make_unique<Typed<double>>(std::forward<Arguments>(arguments)...);
}

/// `Facts::type` for `float` and `double`.
template <class T>
inline constexpr const char* real_name = sizeof(T) == sizeof(float) ? "f32" : "f64";

}  // namespace crosslane::workloads
