#include "compare/survey/survey.hpp"

#include <algorithm>

#include "compare/survey/bench.hpp"
#include "workloads/catalogue.hpp"

namespace crosslane::workloads::survey {
namespace {

const std::vector<Topic>& topics() {
  static const std::vector<Topic> all{matrix_add_topic(), triad_topic(), moving_average_topic(),
                                      jacobi_topic(), nbody_topic()};
  return all;
}

/// A single count is both sides.
Area area_of(const Topic& topic, const Request& request) {
  if (!topic.has_area) return {};
  const std::vector<std::int64_t> sides = parse_sizes(request.size);
  if (sides.size() == 1) return area_of(topic, {.size = request.size + 'x' + request.size});
  if (sides.size() == 2) return {sides[0], sides[1]};
  throw UsageError("--size takes WxH, such as 800x600, not '" + request.size + "'");
}

Request borrowed(const Topic& topic, Request request) {
  const Area area = area_of(topic, request);
  if (topic.has_area) request.size = std::to_string(area.width * area.height);
  request.options = Options(find_workload(topic.workload).options, topic.options);
  return request;
}

}  // namespace

TopicProblem::TopicProblem(std::string_view name, const Request& request, io::Warnings& warnings)
    : Problem(find_workload(find_topic(name).workload), borrowed(find_topic(name), request),
              warnings),
      topic_(find_topic(name)),
      area_(area_of(topic_, request)) {
  shown_facts().iterative = false;
  if (topic_.has_area) {
    shown_facts().size = std::to_string(area_.width) + 'x' + std::to_string(area_.height);
  }
}

std::unique_ptr<Run> TopicProblem::start_in(std::string_view model, const Device& device) {
  const Version* const version = topic_.find(model);
  return version ? version->start({device, *this, area_}) : nullptr;
}

const Version* Topic::find(std::string_view model) const {
  const auto found = std::ranges::find(versions, model, &Version::model);
  return found == versions.end() ? nullptr : &*found;
}

std::span<const Workload> problems() {
  static const std::vector<Workload> all = [] {
    std::vector<Workload> made;
    for (const Topic& topic : topics()) {
      made.push_back({.name = topic.name,
                      .summary = topic.summary,
                      .size = topic.default_size,
                      .size_meaning = topic.size_meaning});
    }
    return made;
  }();
  return all;
}

const Topic& find_topic(std::string_view name) {
  return topics()[&find_workload(name, problems()) - problems().data()];
}

}  // namespace crosslane::workloads::survey
