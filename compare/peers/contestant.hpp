#pragma once

#include <string>

#include <crosslane/compare/verdict.hpp>

namespace crosslane::tool {

struct Row;

/// One way to compute a problem's step: our kernels, a peer, or plain serial code. Every call
/// returns when its work is done.
class Contestant {
 public:
  Contestant() = default;
  Contestant(const Contestant&) = delete;
  Contestant& operator=(const Contestant&) = delete;
  virtual ~Contestant() = default;

  /// False where the inputs and the output stay in the host's memory.
  [[nodiscard]] virtual bool transfers() const { return false; }
  virtual void upload() {}
  /// Copies the host's output, which has been filled with nonsense, to the device.
  virtual void poison() {}
  /// Leaves the step's result in the problem's `step_output`.
  virtual void download() {}

  /// Flushes the device's cache and does one step. Returns the seconds of the step alone, which the
  /// first time include what `compile_seconds` grows by.
  [[nodiscard]] virtual double timed_step() = 0;

  /// All the time spent on compiling so far.
  [[nodiscard]] virtual double compile_seconds() const { return 0; }
  [[nodiscard]] virtual compare::Rounding rounding() const { return compare::Rounding::defined; }
  /// True for a row that is shown although its result depends on chance. It is held to no bound,
  /// and so gets no rank; only a NaN makes it wrong.
  [[nodiscard]] virtual bool races() const { return false; }
  /// What a reader must know to compare this row with others, or nothing.
  [[nodiscard]] virtual std::string note() const { return {}; }

  /// Adds whatever else there is to a row that has been timed.
  virtual void complete(Row& /*row*/) {}
};

}  // namespace crosslane::tool
