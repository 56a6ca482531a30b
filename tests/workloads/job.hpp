#pragma once

#include "tests/support/devices.hpp"
#include "tests/workloads/io/scratch.hpp"
#include "tests/workloads/problems.hpp"
#include "workloads/framework/problem.hpp"
#include "workloads/io/arrays/array.hpp"

namespace crosslane::workloads {

/// A command line, as far as a workload sees it.
struct Job {
  std::string workload;
  std::vector<std::string> files;
  Options::Values options;
  std::string size = "1";
  std::optional<Precision> precision;
  Goal goal = Goal::solve;

  [[nodiscard]] std::unique_ptr<Problem> load(io::Warnings& warnings) const;
};

/// A test fixture that runs jobs as the tool does.
class Workbench : public io::Scratch {
 public:
  /// Solves the job, and writes its result, if any, to the scratch file `output`.
  Result solve(const Job& job, const Device& device, std::string_view output = "out.csv");

  /// The verdict on one step, whose output is poisoned first.
  static Verdict measure(Problem& problem, const Device& device);

  /// The numbers in a scratch file.
  std::vector<double> numbers(std::string_view name = "out.csv");

  /// Why the job is refused.
  doctest::String refusal_of(const Job& job);
};

template <class T>
T field(const Result& result, std::string_view name) {
  for (const auto& [key, value] : result.fields) {
    if (key == name) return std::get<T>(value);
  }
  throw std::out_of_range("the result lacks " + std::string(name));
}

/// The largest difference between elements; infinite if the lengths differ or one is NaN.
double distance(const std::vector<double>& a, const std::vector<double>& b);

}  // namespace crosslane::workloads
