#include "compare/survey/rows.hpp"

#include <fmt/format.h>

#include "compare/peers/lines.hpp"
#include "compare/peers/registry.hpp"
#include "compare/survey/survey.hpp"

namespace crosslane::tool {
namespace {

namespace survey = workloads::survey;

/// The workload and the peer under which the build counted the row's lines.
std::pair<std::string, std::string> counted_as(const Row& row) {
  const survey::Topic& topic = survey::find_topic(row.workload);
  const survey::Version* const version = topic.find(row.model);
  if (version) return {topic.marker_of(*version), ""};
  return {topic.workload, row.peer};
}

}  // namespace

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
  if (!survey::find_topic(row.workload).find(row.model)) row.model = peer_model;
  const auto [workload, peer] = counted_as(row);
  row.lines_of_code = peers::lines_of_code(workload, peer);
}

std::string source_of_version(const Row& row) {
  const auto [workload, peer] = counted_as(row);
  return std::string(peers::counted_source(workload, peer));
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
  if (!row.step_work) return "";
  const WorkCounts& work = *row.step_work;
  if (work.copies == 0) return std::to_string(work.launches);
  return fmt::format("{} + {} cop{}", work.launches, work.copies, work.copies == 1 ? "y" : "ies");
}

}  // namespace crosslane::tool
