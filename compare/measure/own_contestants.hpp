#pragma once

#include <crosslane/error.hpp>
#include <crosslane/team.hpp>

#include <memory>

#include "compare/measure/cache_flush.hpp"
#include "compare/peers/contestant.hpp"
#include "workloads/framework/problem.hpp"

namespace crosslane::tool {

/// Ends a row that cannot finish within the time limit.
class TimeLimitError : public Error {
 public:
  using Error::Error;
};

/// The workload's own kernels. `problem` and `flush` outlive the result.
[[nodiscard]] std::unique_ptr<Contestant> start_kernels(workloads::Problem& problem,
                                                        const Device& device,
                                                        const DeviceFlush& flush,
                                                        double time_limit);

/// The same on several devices, for a `Spreadable` problem. The shares settle before it is timed.
[[nodiscard]] std::unique_ptr<Contestant> start_team(workloads::Problem& problem, const Team& team,
                                                     double time_limit);

/// One of a survey's models. Several share a device, each with kernels of its own.
[[nodiscard]] std::unique_ptr<Contestant> start_model(std::unique_ptr<workloads::Run> run,
                                                      const Device& device,
                                                      const DeviceFlush& flush);

/// The workload's plain C++. It gives up as soon as a step is seen to need more than the limit.
[[nodiscard]] std::unique_ptr<Contestant> start_serial(workloads::Problem& problem,
                                                       double time_limit);

/// A peer that the workload's setup gives.
[[nodiscard]] std::unique_ptr<Contestant> start_own_peer(workloads::Problem& problem,
                                                         const std::string& name,
                                                         const Device& device,
                                                         const DeviceFlush& flush);

}  // namespace crosslane::tool
