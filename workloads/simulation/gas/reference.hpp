#pragma once

#include <utility>

#include "workloads/framework/vocabulary.hpp"
#include "workloads/simulation/gas/data.hpp"

namespace crosslane::workloads::gas {

template <class Wide, class T>
std::array<Wide, 3> as_array(const Vec<T, 3>& v) {
  return {v.x, v.y, v.z};
}

/// For each cell of the box, a linked list of its particles.
template <class T>
class LinkedCells {
 public:
  explicit LinkedCells(const Data<T>& gas) : gas_(gas), next_(gas.size()) {
    const double for_one_each = std::pow(gas.size(), 1.0 / gas.dimensions);
    along_ = static_cast<int>(std::fmax(1, std::fmin(gas.box, for_one_each)));
    heads_.assign(std::size_t{1} * along_ * along_ * (gas.dimensions == 3 ? along_ : 1), none);
    for (int i = 0; i < gas.size(); ++i) {
      const auto [x, y, z] = gas.before[i];
      next_[i] = std::exchange(heads_[cell(place(x), place(y), place(z))], i);
    }
  }

  /// Calls `visit(offset, distance squared)` for each other particle that is near particle `i`.
  template <class Number, class Visit>
  void visit_near(int i, Visit visit) const {
    const std::array<Number, 3> own = as_array<Number>(gas_.before[i]);
    const int last_z = gas_.dimensions == 3 ? place(own[2] + reach) : 0;
    for (int z = place(own[2] - reach); z <= last_z; ++z) {
      for (int y = place(own[1] - reach); y <= place(own[1] + reach); ++y) {
        for (int x = place(own[0] - reach); x <= place(own[0] + reach); ++x) {
          for (int j = heads_[cell(x, y, z)]; j != none; j = next_[j]) {
            const Vec<T, 3>& other = gas_.before[j];
            const std::array<Number, 3> d{other.x - own[0], other.y - own[1], other.z - own[2]};
            const Number square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
            if (j != i && square < reach) visit(d, square);
          }
        }
      }
    }
  }

 private:
  static constexpr int none = -1;
  /// It includes the pairs that rounding may bring into touch.
  static constexpr double reach = 1.001;

  [[nodiscard]] int place(double coordinate) const {
    return std::clamp(static_cast<int>(coordinate * cells_per_length()), 0, along_ - 1);
  }
  [[nodiscard]] double cells_per_length() const { return along_ / double{gas_.box}; }
  [[nodiscard]] int cell(int x, int y, int z) const { return (z * along_ + y) * along_ + x; }

  const Data<T>& gas_;
  int along_ = 1;
  std::vector<int> heads_, next_;
};

/// A particle after a step without walls.
template <class Number>
struct Flight {
  std::array<Number, 3> position, velocity;
  /// For each axis, the sum of the magnitudes of the velocity's terms.
  std::array<Number, 3> magnitude;
  int neighbours = 0;
};

template <class Number, class T>
Flight<Number> flight_of(const Data<T>& gas, const LinkedCells<T>& cells, int i) {
  Flight<Number> flight{as_array<Number>(gas.before[i]),
                        as_array<Number>(gas.before[gas.size() + i])};
  for (int d = 0; d < 3; ++d) flight.magnitude[d] = std::abs(flight.velocity[d]);
  const Number kick = Number{3 * repulsion} * gas.dt / gas.masses[i];
  cells.template visit_near<Number>(i, [&](const std::array<Number, 3>& offset, Number square) {
    const Number depth = std::max<Number>(1 - square, 0);
    for (int d = 0; d < 3; ++d) {
      flight.velocity[d] -= kick * depth * depth * offset[d];
      flight.magnitude[d] += kick * std::abs(offset[d]);
    }
    ++flight.neighbours;
  });
  for (int d = 0; d < 3; ++d) flight.position[d] += flight.velocity[d] * gas.dt;
  return flight;
}

/// Whether the particle was beyond a wall.
template <class Number>
bool mirror(Number& place, Number box) {
  if (place >= 0 && place <= box) return false;
  place = std::clamp<Number>(place < 0 ? -place : 2 * box - place, 0, box);
  return true;
}

template <class T>
Verdict check_particle(const Data<T>& gas, const LinkedCells<T>& cells, int i) {
  using Wide = Wider<T>;
  Flight<Wide> flight = flight_of<Wide>(gas, cells, i);
  const std::array<T, 3> start = as_array<T>(gas.before[i]);
  const std::array<T, 3> position = as_array<T>(gas.after[i]);
  const std::array<T, 3> velocity = as_array<T>(gas.after[gas.size() + i]);
  Verdict verdict{.bound = (24 + flight.neighbours) * unit_roundoff<T>};
  for (int d = 0; d < 3; ++d) {
    Wide& place = flight.position[d];
    const Wide magnitude = start[d] + flight.magnitude[d] * gas.dt;
    // A particle that ends within rounding of a wall may have bounced or not.
    const bool grazes =
        std::min(std::abs(place), std::abs(place - gas.box)) <= verdict.bound * magnitude;
    Wide speed = mirror<Wide>(place, gas.box) ? -flight.velocity[d] : flight.velocity[d];
    if (grazes) speed = std::copysign(speed, velocity[d]);
    verdict.include(relative_error(position[d], place, magnitude));
    verdict.include(relative_error(velocity[d], speed, flight.magnitude[d]));
  }
  return verdict;
}

template <class T>
void step_serially(const Data<T>& gas, Progress& progress) {
  const LinkedCells<T> cells(gas);
  progress.each(gas.size(), 32, [&](int i) {
    auto [position, velocity, magnitude, neighbours] = flight_of<T>(gas, cells, i);
    for (int d = 0; d < 3; ++d) {
      if (mirror(position[d], gas.box)) velocity[d] = -velocity[d];
    }
    gas.after[i] = {position[0], position[1], position[2]};
    gas.after[gas.size() + i] = {velocity[0], velocity[1], velocity[2]};
  });
}

template <class T>
Verdict check_step(const Data<T>& gas) {
  const LinkedCells<T> cells(gas);
  // Each particle's error is scaled to the bound of one without neighbours.
  const double bound = 24 * unit_roundoff<T>;
  return worst_error(gas.size(), 4096, bound, [&](std::size_t i) {
    const Verdict own = check_particle(gas, cells, static_cast<int>(i));
    return own.error * bound / own.bound;
  });
}

}  // namespace crosslane::workloads::gas
