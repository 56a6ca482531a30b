#pragma once

// The workloads' plain data, and what several peers do with it.

#include <cstdint>
#include <span>

#include "compare/peers/peer.hpp"
#include "workloads/arrays/data.hpp"
#include "workloads/images/data.hpp"
#include "workloads/linear/data.hpp"
#include "workloads/simulation/heat/data.hpp"
#include "workloads/simulation/nbody/data.hpp"

namespace crosslane::peers {

template <class T>
using Arrays = workloads::bandwidth::Data<T>;
template <class T>
using Bodies = workloads::nbody::Data<T>;
template <class T>
using System = workloads::linear_systems::Data<T>;
template <class T>
using Grid = workloads::heat::Data<T>;
template <class Sample>
using Filter = workloads::convolve::Data<Sample>;

using workloads::bandwidth::Operation;

/// For the hand-written peers, which all cover these kinds of data, and some of them `More`.
template <class... More, class Use>
void visit_any_data(const std::any& data, Use use) {
  visit_data<Arrays<float>, Arrays<double>, Bodies<float>, Bodies<double>, System<float>,
             System<double>, Filter<std::uint8_t>, Filter<std::uint16_t>, More...>(data, use);
}

/// How a peer's work differs from ours.
struct Caveat {
  const char* note = "";
  compare::Rounding rounding = compare::Rounding::defined;
  bool races = false;
};

inline constexpr Caveat float_weights{"weights are f32, so each pass may be off by one level",
                                      compare::Rounding::either_way};
inline constexpr Caveat product_alone{"does less than a step: only the product A x is timed"};

class Peer : public Contestant {
 public:
  [[nodiscard]] compare::Rounding rounding() const override { return caveat_.rounding; }
  [[nodiscard]] std::string note() const override { return caveat_.note; }
  [[nodiscard]] bool races() const override { return caveat_.races; }
  void admit(Caveat caveat) { caveat_ = caveat; }

  /// If set, renews before each step, untimed, what the step changes in place.
  std::function<void()> restore;

 private:
  Caveat caveat_;
};

/// Turns the product A x, which a library has left in `next`, into the step's result.
template <class T>
void finish_step(const System<T>& system) {
  for (std::size_t i = 0; i < system.next.size(); ++i) {
    system.next[i] = system.x[i] + (system.b[i] - system.next[i]) / system.diagonal[i];
  }
}

/// Calls `pass(from, to)` for each pass of a filter, such that the last one fills `output`.
template <class In, class Out, class Pass>
void for_each_pass(int passes, In input, Out scratch, Out output, Pass pass) {
  for (int left = passes; left > 0; --left) {
    const Out target = left % 2 == 1 ? output : scratch;
    pass(input, target);
    input = target;
  }
}

inline void require(bool covered, const char* reason) {
  if (!covered) throw UnavailableError(reason);
}

/// For libraries and kernels that count in `int`.
inline int narrow_count(std::size_t count) {
  require(count < (std::size_t{1} << 31) - (std::size_t{1} << 16),
          "the peer counts in 32 bits, which this size exceeds");
  return static_cast<int>(count);
}

/// For libraries, which filter every channel and saturate at the type's limit.
template <class Sample>
void require_plain_image(const Filter<Sample>& filter) {
  require(filter.channels % 2 == 1, "the library would filter the alpha channel too");
  require(filter.max_value == (1 << (8 * sizeof(Sample))) - 1,
          "the library cannot saturate at this image's white level");
}

}  // namespace crosslane::peers
