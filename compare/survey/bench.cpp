#include "compare/survey/bench.hpp"

#include <limits>

namespace crosslane::workloads::survey {

Array<float> Bench::array(std::span<const float> host, Extent shape) {
  return {device(), on_[host].as_3d(shape)};
}

Array<float> Bench::array(std::vector<float> host) {
  const Buffer<float> buffer = device().buffer<float>(std::ssize(host));
  kept_.emplace_back(std::move(host), buffer);
  return {device(), buffer.as_3d(buffer.size())};
}

Array<float>& Bench::result_array(float* host, Extent shape, std::size_t stride) {
  results_.push_back({{device(), shape}, host, stride});
  return results_.back().array;
}

void Bench::upload() {
  for (const auto& [host, buffer] : kept_) device().queue().write(buffer, host);
}

void Bench::poison() {
  for (ResultArray& result : results_) {
    result.array = std::numeric_limits<float>::quiet_NaN();
    static_cast<void>(result.array.edit_view<3>());
  }
}

void Bench::download() {
  for (const auto& [array, host, stride] : results_) {
    const View<float, 3> view = array.view<3>();
    if (stride == 1) {
      view.read({host, static_cast<std::size_t>(view.size())});
      continue;
    }
    const std::vector<float> packed = view.read();
    for (std::size_t i = 0; i < packed.size(); ++i) host[i * stride] = packed[i];
  }
}

Version version(std::string model, Bench::Setup setup) {
  return {std::move(model), [setup](const Given& given) {
            return given.problem.start(given.device, [&](const Buffers& on) {
              return std::make_shared<Bench>(on, given, setup);
            });
          }};
}

}  // namespace crosslane::workloads::survey
