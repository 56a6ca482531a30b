#pragma once

// The problems of `crosslane survey`. Each takes its input, its reference and its check from a
// workload, and is written again in each programming model that suits it.

#include <string_view>

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::survey {

inline constexpr std::string_view kernel_model = "kernel";

struct Area {
  std::int64_t width = 0;
  std::int64_t height = 0;
};

/// What a version starts from.
struct Given {
  const Device& device;
  Problem& problem;
  /// Where the problem's size is one.
  Area area;
};

struct Version {
  /// "kernel", "streams", "arrays", "pipeline" or "library".
  std::string model;
  std::function<std::unique_ptr<Run>(const Given&)> start;
};

struct Topic {
  std::string name;
  std::string summary;
  /// The workload behind it, and the values of that one's options.
  std::string workload;
  Options::Values options;
  std::string size_meaning;
  std::string default_size;
  /// Whether its size is WxH, where the workload counts elements.
  bool has_area = false;
  /// The kernel comes first.
  std::vector<Version> versions;

  /// Null if there is none in that model.
  [[nodiscard]] const Version* find(std::string_view model) const;
};

/// The topics as workloads without a setup, for the command line.
[[nodiscard]] std::span<const Workload> problems();

[[nodiscard]] const Topic& find_topic(std::string_view name);

/// The problem of a topic's workload, at the topic's size.
class TopicProblem : public Problem {
 public:
  TopicProblem(std::string_view name, const Request& request, io::Warnings& warnings);

  /// Null if the problem is not written in that model.
  [[nodiscard]] std::unique_ptr<Run> start_in(std::string_view model, const Device& device);

 private:
  const Topic& topic_;
  Area area_;
};

}  // namespace crosslane::workloads::survey
