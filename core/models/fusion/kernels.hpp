#pragma once

// The two kinds of kernel that a plan becomes.

#include "core/models/fusion/plan.hpp"
#include "core/models/workspace.hpp"

namespace crosslane::models {

/// Stores the plan's outcomes at each of `positions`.
void run_elementwise(const Device& device, Job job, const Shape& positions, KernelShelf& shelf,
                     Location where);

/// How the outcomes of a plan are combined.
struct Fold {
  std::string name;
  /// Takes all outcomes together. Without it, each has its own operation.
  detail::CombineScalars combine;
  KernelShelf* shelf = nullptr;
  Location where;
};

/// Combines the outcomes along one dimension of `positions`, or else all, into packed `results`.
/// The buffer of an outcome's place counts among those. A length of 1 comes after all others.
void run_fold(const std::shared_ptr<detail::Workspace>& workspace, const Fold& fold, Job job,
              Shape positions, std::optional<int> dimension,
              std::span<const detail::RawView> results);

}  // namespace crosslane::models
