#pragma once

#include "workloads/framework/run.hpp"
#include "workloads/simulation/nbody/system.hpp"

namespace crosslane::workloads::nbody {

/// The course of a simulation and its result, on whatever devices.
template <class T>
class Evolution : public Run {
 public:
  void solve(Progress& progress) final;
  Result result(io::Warnings& warnings) final;

 protected:
  Evolution(const Device& target, System<T>& system) : Run(target), system_(system) {}

  [[nodiscard]] System<T>& system() const { return system_; }
  [[nodiscard]] bool leaps() const { return system_.settings.integrator == Integrator::leapfrog; }

  /// Puts the bodies where they start. From now on `download` fills `System::after`.
  virtual void begin() = 0;
  virtual void accelerate() = 0;
  /// One step of time. Leapfrog finds the accelerations of the last step's end, and leaves its own.
  /// Unless the bodies are `looked_at` afterwards, it may do some of the next step too.
  virtual void advance(bool looked_at) = 0;
  /// For some slices of the bodies in turn, each body's sum of mass over distance.
  virtual std::vector<double> depths(const std::vector<Body<double>>& bodies) = 0;

 private:
  void record(std::int64_t step);
  /// Kinetic plus potential energy in the user's units, summed in `double`.
  double energy_of(const Phase<T>& phase);

  System<T>& system_;
};

extern template class Evolution<float>;
extern template class Evolution<double>;

}  // namespace crosslane::workloads::nbody
