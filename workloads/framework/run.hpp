#pragma once

#include <crosslane/spread.hpp>

#include "workloads/framework/description.hpp"

namespace crosslane::workloads {

class DeviceArrays;

/// A problem on a device or a team: its `Work`, with the copies of its arrays around that. The
/// order of the calls is `compare::Work`'s, and the caller waits for them.
class Run {
 public:
  /// The step may share `arrays` with other runs.
  Run(const Description& problem, std::shared_ptr<DeviceArrays> arrays, const compare::Step& step);
  Run(const Description& problem, const Team& team);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() = default;

  void upload();
  void poison();
  void restore();
  void step() { work_->step(); }
  void solve(compare::Progress& progress) { work_->solve(progress); }
  void download();
  [[nodiscard]] compare::Result result(io::Warnings& warnings);

  /// Nothing for a step that was written for one device.
  [[nodiscard]] const std::optional<Spread>& spread() const { return spread_; }

 private:
  const Description& problem_;
  std::shared_ptr<DeviceArrays> arrays_;
  std::optional<Spread> spread_;
  /// A prepared step may refer to them.
  std::optional<compare::Buffers> buffers_;
  std::shared_ptr<compare::Work> work_;
};

}  // namespace crosslane::workloads
