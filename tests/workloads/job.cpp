#include "tests/workloads/job.hpp"

#include <algorithm>
#include <cmath>

#include "workloads/catalogue.hpp"

namespace crosslane::workloads {

std::unique_ptr<Problem> Job::load(io::Warnings& warnings) const {
  const Workload& found = find_workload(workload);
  return workloads::load(found,
                         {.goal = goal,
                          .files = files,
                          .size = size,
                          .precision = precision,
                          .options = Options(found.options, options)},
                         warnings);
}

Result Workbench::solve(const Job& job, const Device& device, std::string_view output) {
  const std::unique_ptr<Problem> problem = job.load(warnings);
  const std::unique_ptr<Run> run = problem->start(device);
  Progress progress;
  run->upload();
  run->solve(progress);
  run->download();
  device.finish();
  Result result = run->result(warnings);
  if (result.has_output) problem->write(path(output), warnings);
  return result;
}

Verdict Workbench::measure(Problem& problem, const Device& device) {
  const std::unique_ptr<Run> run = problem.start(device);
  problem.poison();
  run->upload();
  run->poison();
  run->restore();
  run->step();
  run->download();
  device.finish();
  return problem.check(Rounding::defined);
}

std::vector<double> Workbench::numbers(std::string_view name) {
  return io::read_array(path(name), {}, warnings).take<double>(warnings);
}

doctest::String Workbench::refusal_of(const Job& job) {
  return io::refusal([&] { return job.load(warnings); });
}

double distance(const std::vector<double>& a, const std::vector<double>& b) {
  if (a.size() != b.size()) return INFINITY;
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i] - b[i])) return INFINITY;
    largest = std::max(largest, std::abs(a[i] - b[i]));
  }
  return largest;
}

}  // namespace crosslane::workloads
