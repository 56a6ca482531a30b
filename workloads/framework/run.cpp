#include "workloads/framework/run.hpp"

#include "workloads/framework/device_arrays.hpp"
#include "workloads/framework/divided_work.hpp"

namespace crosslane::workloads {
namespace {

class SingleStep final : public compare::Work {
 public:
  explicit SingleStep(std::function<void()> launches) : launches_(std::move(launches)) {}
  void step() override { launches_(); }

 private:
  std::function<void()> launches_;
};

}  // namespace

Run::Run(const Description& problem, std::shared_ptr<DeviceArrays> arrays,
         const compare::Step& step)
    : problem_(problem), arrays_(std::move(arrays)), buffers_(arrays_) {
  const compare::Buffers& on = *buffers_;
  if (step.makes_work) {
    work_ = step.makes_work(on);
    return;
  }
  work_ = std::make_shared<SingleStep>(
      step.prepares ? step.prepares(on) : [launches = step.launches, &on] { launches(on); });
  arrays_->place_all();
}

Run::Run(const Description& problem, const Team& team)
    : problem_(problem),
      spread_(std::in_place, team, problem.spread ? problem.spread_rows : problem.division->rows()),
      work_(problem.spread ? problem.spread(*spread_) : divide_work(problem, *spread_)) {}

void Run::upload() {
  if (arrays_) arrays_->upload();
  work_->upload();
}

void Run::poison() {
  if (arrays_) arrays_->poison();
  work_->poison();
}

void Run::restore() {
  if (arrays_) arrays_->restore();
  work_->restore();
}

void Run::download() {
  if (arrays_) arrays_->download();
  work_->download();
}

compare::Result Run::result(io::Warnings& warnings) {
  compare::Result result = problem_.known;
  work_->report(result, warnings);
  if (problem_.report) problem_.report(result, warnings);
  if (!result.fields.empty() || !result.failure.empty()) return result;
  for (const HostData& array : problem_.arrays) {
    if (array.is_result()) result.fields.emplace_back(array.name, summary_of(array));
  }
  return result;
}

}  // namespace crosslane::workloads
