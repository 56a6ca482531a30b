#pragma once

#include <chrono>

namespace crosslane::tool {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// How long `work` takes by the host's clock.
template <class Work>
double seconds_for(Work&& work) {
  const Stopwatch watch;
  work();
  return watch.seconds();
}

}  // namespace crosslane::tool
