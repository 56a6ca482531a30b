// An interpreter with a GPU's traits: the oracle that the other backends are compared with.

#include "backends/check/interpreter.hpp"
#include "core/runtime/host_device.hpp"

#include <fmt/core.h>

namespace crosslane::check {
namespace {

constexpr int default_width = 32;
constexpr std::string_view lowered_id = "check:lowered";

DeviceInfo describe(int subgroup_width) {
  DeviceInfo info{.id = fmt::format("check:{}", subgroup_width),
                  .backend = "check",
                  .index = subgroup_width,
                  .name = fmt::format("Interpreter with subgroups of {}", subgroup_width),
                  .driver = "Crosslane " CROSSLANE_VERSION,
                  .compiler = "none",
                  .simulated = true,
                  .traits = {.subgroup_width = subgroup_width,
                             .native_subgroups = true,
                             .real_shared_memory = true,
                             .access_bytes = ir::widest_access,
                             .groups_may_wait = true,
                             .compute_units = 4}};
  runtime::describe_host_memory(info);
  return info;
}

class PassRunner final : public backend::Compiler {
 public:
  explicit PassRunner(bool runs_passes) : runs_passes_(runs_passes) {}

  [[nodiscard]] ir::Function lower(const ir::Function& traced,
                                   const passes::Request& request) const override {
    return runs_passes_ ? passes::lower_for_threads(traced, request, false) : traced;
  }
  [[nodiscard]] std::string print(const ir::Function& /*lowered*/,
                                  const passes::Request& /*request*/) const override {
    return {};
  }
  [[nodiscard]] std::string compile(const std::string& /*source*/) const override { return {}; }

 private:
  bool runs_passes_;
};

class InterpretedProgram final : public runtime::HostProgram {
 public:
  InterpretedProgram(ir::Function function, int subgroup_width)
      : function_(std::move(function)), subgroup_width_(subgroup_width) {}

  void run(const backend::Dispatch& dispatch) const override {
    interpret(function_, dispatch, subgroup_width_);
  }

 private:
  ir::Function function_;
  int subgroup_width_;
};

class CheckDevice final : public runtime::HostDevice {
 public:
  using HostDevice::HostDevice;

  std::unique_ptr<backend::Program> load(const ir::Function& lowered,
                                         const std::string& /*binary*/) override {
    return std::make_unique<InterpretedProgram>(lowered, description().info.traits.subgroup_width);
  }
};

class CheckBackend final : public backend::Backend {
 public:
  [[nodiscard]] int rank() const override { return 100; }

  std::vector<DeviceInfo> devices() override { return {describe(default_width)}; }

  std::optional<DeviceInfo> unlisted_device(std::string_view name) override {
    for (const int width : {4, 8, 16, 64}) {
      if (name == std::to_string(width)) return describe(width);
    }
    DeviceInfo info = describe(default_width);
    if (fmt::format("check:{}", name) != lowered_id) return {};
    info.id = lowered_id;
    info.name = "Interpreter of kernels as lowered for a GPU";
    info.traits.native_subgroups = false;
    return info;
  }

  std::unique_ptr<backend::Device> open(const DeviceInfo& info,
                                        const DeviceOptions& /*options*/) override {
    backend::Target target{{.info = info}, std::make_unique<PassRunner>(info.id == lowered_id)};
    // A GPU's limits, so that launches get split as they are there.
    if (info.id == lowered_id) target.description.max_groups = {INT32_MAX, UINT16_MAX, UINT16_MAX};
    return std::make_unique<CheckDevice>(std::move(target));
  }

  backend::Target target(std::string_view /*architecture*/) override {
    throw UsageError("the backend check interprets kernels and generates no source");
  }
};

}  // namespace
}  // namespace crosslane::check

CROSSLANE_BACKEND(crosslane::check::CheckBackend)
