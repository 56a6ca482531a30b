#include "backends/openmp/team.hpp"

#include <crosslane/error.hpp>

#include <fmt/core.h>
#include <omp.h>
#include <pthread.h>

#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace crosslane::openmp {
namespace {

/// OpenMP keeps the threads of a thread's last team for its next.
thread_local int pooled_threads = 1;

/// In the child, GCC's runtime would wait for ever for the threads of its parent's pool.
void end_pool_before_fork() {
  if (omp_pause_resource_all(omp_pause_soft) == 0) pooled_threads = 1;
}

const int watching_forks = pthread_atfork(end_pool_before_fork, nullptr, nullptr);

}  // namespace

// OpenMP ends the program when it cannot start a thread.
void require_threads(int threads) {
  std::mutex gate;
  std::vector<std::jthread> trial;
  const std::scoped_lock closed(gate);
  try {
    while (pooled_threads + std::ssize(trial) < threads)
      trial.emplace_back([&] { const std::scoped_lock passing(gate); });
  } catch (const std::system_error&) {
    throw OutOfMemoryError(
        fmt::format("openmp cannot start {} threads: the limits on memory or processes (ulimit -v, "
                    "-s and -u) leave room for {}",
                    threads, pooled_threads + trial.size()));
  }
}

void run_team(int threads, const std::function<void()>& work) {
  if (threads > pooled_threads) require_threads(threads);
  pooled_threads = threads;
#pragma omp parallel num_threads(threads)
  work();
}

}  // namespace crosslane::openmp
