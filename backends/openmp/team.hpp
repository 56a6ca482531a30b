#pragma once

#include <functional>

namespace crosslane::openmp {

/// Throws `OutOfMemoryError` unless the system lets so many threads, this one among them, run.
void require_threads(int threads);

/// Calls `work` on so many of OpenMP's threads, and waits for them.
void run_team(int threads, const std::function<void()>& work);

}  // namespace crosslane::openmp
