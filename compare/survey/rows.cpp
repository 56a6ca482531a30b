#include "compare/survey/rows.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "compare/peers/registry.hpp"
#include "compare/results/lines.hpp"
#include "compare/survey/survey.hpp"

namespace crosslane::tool {

namespace survey = workloads::survey;

std::vector<std::string> models_of(const std::string& problem) {
  std::vector<std::string> models;
  for (const survey::Version& version : survey::find_topic(problem).versions) {
    models.push_back(version.model == survey::kernel_model ? "" : version.model);
  }
  return models;
}

std::vector<std::string> survey_peers(const std::string& problem, const std::string& backend) {
  return peers::peers_for(survey::find_topic(problem).workload, backend);
}

void describe_version(Row& row) {
  row.model = row.peer.empty() ? survey::kernel_model : row.peer;
  const survey::Topic& topic = survey::find_topic(row.workload);
  std::string stem = fmt::format("compare/survey/{}/{}", topic.name, row.model);
  std::ranges::replace(stem, '-', '_');
  if (!topic.find(row.model)) {
    row.model = peer_model;
    stem = peers::version_stem(topic.workload, row.peer);
  }
  // A version without a file of its own is the workload's kernel.
  if (auto files = files_of_version(stem); !files.empty()) row.kernel_files = std::move(files);
  count_lines(row);
}

std::string version_name(const Row& row) {
  const bool is_peer = row.model.empty() ? !row.peer.empty() : row.model == peer_model;
  return is_peer ? "peer " + row.peer : row.model;
}

std::string share_of_kernel(const Row& row) {
  return !row.model.empty() && row.standing.ratio ? fmt::format("{:.2f}", 1 / *row.standing.ratio)
                                                  : "";
}

std::string launches_text(const Row& row) {
  if (!row.step_work) return row.launches ? std::to_string(*row.launches) : "";
  const WorkCounts& work = *row.step_work;
  if (work.copies == 0) return std::to_string(work.launches);
  return fmt::format("{} + {} cop{}", work.launches, work.copies, work.copies == 1 ? "y" : "ies");
}

}  // namespace crosslane::tool
