#pragma once

#include <crosslane/models/arrays.hpp>
#include <crosslane/models/streams.hpp>

#include <deque>

#include "compare/survey/survey.hpp"

namespace crosslane::workloads::survey {

// Those of the model, not of a workload or a plot.
using crosslane::Array;
using crosslane::Axis;

/// What is timed.
using Step = std::function<void()>;

/// The run of one version: it gives the version its inputs and outputs, and gets its step.
class Bench final : public Work {
 public:
  using Setup = Step (*)(Bench&);

  Bench(const Buffers& on, const Given& given, Setup setup)
      : on_(on), data_(given.problem.plain_data()), area_(given.area), step_(setup(*this)) {}

  [[nodiscard]] const Device& device() const { return on_.device(); }
  [[nodiscard]] const Buffers& on() const { return on_; }

  template <class Data>
  [[nodiscard]] const Data& data() const {
    return std::any_cast<const Data&>(data_);
  }
  [[nodiscard]] const Area& area() const { return area_; }

  /// An input as an array. The bench keeps a vector that it is given.
  [[nodiscard]] Array<float> array(std::span<const float> host, Extent shape);
  [[nodiscard]] Array<float> array(std::vector<float> host);

  /// An array that the step assigns to. Its elements lie `stride` apart on the host.
  [[nodiscard]] Array<float>& result_array(float* host, Extent shape, std::size_t stride = 1);

  void step() override { step_(); }
  void upload() override;
  void poison() override;
  void download() override;

 private:
  struct ResultArray {
    Array<float> array;
    float* host;
    std::size_t stride;
  };

  Buffers on_;
  std::any data_;
  Area area_;
  std::deque<std::pair<std::vector<float>, Buffer<float>>> kept_;
  std::deque<ResultArray> results_;
  Step step_;
};

[[nodiscard]] Version version(std::string model, Bench::Setup setup);

[[nodiscard]] Topic matrix_add_topic();
[[nodiscard]] Topic triad_topic();
[[nodiscard]] Topic moving_average_topic();
[[nodiscard]] Topic jacobi_topic();
[[nodiscard]] Topic nbody_topic();

}  // namespace crosslane::workloads::survey
