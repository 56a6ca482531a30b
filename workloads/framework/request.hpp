#pragma once

#include <crosslane/compare/setup.hpp>

#include "workloads/framework/options.hpp"
#include "workloads/io/reading.hpp"

namespace crosslane::workloads {

enum class Precision : std::uint8_t { f32, f64 };

enum class Goal : std::uint8_t {
  /// The whole job, once.
  solve,
  /// One step, checked and then timed.
  measure,
};

/// The option of users' workloads that picks one of several outputs.
inline constexpr const char* result_option = "result";

/// What the user asked for.
struct Request {
  Goal goal = Goal::solve;
  /// Without files, the input is generated from `size` and `seed`.
  std::vector<std::string> files;
  io::ReadOptions reading;
  /// As typed, else the workload's default.
  std::string size;
  std::uint64_t seed = 1;
  std::optional<Precision> precision;
  Math math = Math::standard;
  Options options;
  /// Where the result is to go, or nothing.
  std::string output;
  bool wants_plot = false;
  /// With several, each holds only its own rows, and the problem has no reference.
  Ranks ranks;
};

struct Facts {
  /// "4096" or "800x1143".
  std::string size;
  /// The type of the data: "f32", "f64", "u8". With "f64" the device must have `double`.
  std::string type;
  /// With its `bytes`, `amount` and `unit` filled in.
  compare::Cost cost;
  /// True for a solver: its time to solution is measured as well as its step.
  bool iterative = false;
};

}  // namespace crosslane::workloads
