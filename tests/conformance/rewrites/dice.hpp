#pragma once

#include <initializer_list>
#include <random>

namespace rewrite_tests {

/// Gives the same numbers everywhere, which the standard's distributions do not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  int below(int count) { return static_cast<int>(engine_() % static_cast<unsigned>(count)); }
  int between(int least, int most) { return least + below(most - least + 1); }
  bool one_in(int count) { return below(count) == 0; }
  int pick(std::initializer_list<int> numbers) {
    return numbers.begin()[below(static_cast<int>(numbers.size()))];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace rewrite_tests
