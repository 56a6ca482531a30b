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

class BorrowedProblem final : public TopicProblem {
 public:
  BorrowedProblem(const Topic& topic, Request request, io::Warnings& warnings) : topic_(topic) {
    const Workload& workload = find_workload(topic.workload);
    if (topic.has_area) {
      area_ = parse_area(request.size);
      request.size = std::to_string(area_.width * area_.height);
    }
    request.options = Options(workload.options, topic.options);
    inner_ = workload.load(request, warnings);
  }

  [[nodiscard]] Facts facts() const override {
    Facts facts = inner_->facts();
    if (topic_.has_area)
      facts.size = std::to_string(area_.width) + 'x' + std::to_string(area_.height);
    facts.iterative = false;
    return facts;
  }

  std::unique_ptr<Run> start_in(std::string_view model, const Device& device) override {
    const Version* const version = topic_.find(model);
    return version ? version->start({device, *inner_, area_}) : nullptr;
  }
  std::unique_ptr<Run> start(const Device& device) override {
    return start_in(kernel_model, device);
  }

  [[nodiscard]] std::uint64_t input_hash() const override { return inner_->input_hash(); }
  std::span<std::byte> step_output() override { return inner_->step_output(); }
  void serial_step(Progress& progress) override { inner_->serial_step(progress); }
  Verdict check(Rounding rounding) override { return inner_->check(rounding); }
  std::any plain_data() override { return inner_->plain_data(); }
  void write(const std::string& path, io::Warnings& warnings) const override {
    inner_->write(path, warnings);
  }

 private:
  const Topic& topic_;
  Area area_;
  std::unique_ptr<Problem> inner_;
};

}  // namespace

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
                      .size_meaning = topic.size_meaning,
                      .default_size = topic.default_size,
                      .load = [&topic](const Request& request, io::Warnings& warnings) {
                        return std::make_unique<BorrowedProblem>(topic, request, warnings);
                      }});
    }
    return made;
  }();
  return all;
}

const Topic& find_topic(std::string_view name) {
  return topics()[&find_workload(name, problems()) - problems().data()];
}

}  // namespace crosslane::workloads::survey
