// An interpreter with a GPU's traits. It finds faults in kernels, and is the oracle that the other
// backends are compared with.

#include "backends/check/inspector.hpp"
#include "backends/check/line_counter.hpp"
#include "backends/check/second_width.hpp"

#include <fmt/core.h>

namespace crosslane::check {
namespace {

constexpr int default_width = 32;
constexpr int second_width = 64;
constexpr std::string_view lowered_id = "check:lowered";
constexpr std::string_view lenient_ending = ":lenient";
constexpr std::string_view both_widths_name = "Interpreter with subgroups of 32, compared with 64";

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
  /// Without a ledger it only keeps accesses within their memories.
  InterpretedProgram(ir::Function function, int subgroup_width, Ledger* ledger)
      : function_(std::move(function)), subgroup_width_(subgroup_width), ledger_(ledger) {}

  void compare_with(const backend::SecondTrace& second) override { second_ = second; }

  void run(const backend::Dispatch& dispatch) const override {
    Frame frame(function_, dispatch, subgroup_width_);
    if (ledger_ == nullptr) return interpret(frame, {});
    std::optional<SecondRun> second_run;
    if (second_) second_run.emplace(*second_, dispatch);
    LineCounter counter(frame);
    interpret(frame, {make_inspector(frame).get(), &counter});
    counter.add_to(*ledger_);
    if (second_run) second_run->compare_with(frame);
  }

 private:
  ir::Function function_;
  int subgroup_width_;
  Ledger* ledger_;
  std::optional<backend::SecondTrace> second_;
};

class CheckDevice final : public runtime::HostDevice {
 public:
  CheckDevice(backend::Target target, bool inspects)
      : HostDevice(std::move(target)), inspects_(inspects) {}

  std::unique_ptr<backend::Memory> allocate(std::int64_t bytes) override {
    return inspects_ ? std::make_unique<TrackedMemory>(bytes) : HostDevice::allocate(bytes);
  }

  std::unique_ptr<backend::Queue> new_queue() override {
    return track_copies(HostDevice::new_queue());
  }

  std::unique_ptr<backend::Program> load(const ir::Function& lowered,
                                         const std::string& /*binary*/) override {
    return std::make_unique<InterpretedProgram>(lowered, description().info.traits.subgroup_width,
                                                inspects_ ? &ledger_ : nullptr);
  }

  [[nodiscard]] std::vector<LineCounts> line_counts() const override { return ledger_.lines(); }

 private:
  bool inspects_;
  Ledger ledger_;
};

class CheckBackend final : public backend::Backend {
 public:
  [[nodiscard]] int rank() const override { return 100; }

  std::vector<DeviceInfo> devices() override { return {describe(default_width)}; }

  std::optional<DeviceInfo> unlisted_device(std::string_view name) override {
    for (const int width : {4, 8, 16, 32, 64}) {
      DeviceInfo info = describe(width);
      if (name == std::to_string(width)) return info;
      if (name != fmt::format("{}{}", width, lenient_ending)) continue;
      info.id += lenient_ending;
      info.name += ", checking bounds only";
      return info;
    }
    DeviceInfo info = describe(default_width);
    if (name.empty()) {
      info.name = both_widths_name;
      return info;
    }
    if (fmt::format("check:{}", name) != lowered_id) return {};
    info.id = lowered_id;
    info.name = "Interpreter of kernels as lowered for a GPU";
    info.traits.native_subgroups = false;
    return info;
  }

  std::unique_ptr<backend::Device> open(const DeviceInfo& info,
                                        const DeviceOptions& /*options*/) override {
    backend::Target target;
    target.description.info = info;
    target.compiler = std::make_unique<PassRunner>(info.id == lowered_id);
    // A GPU's limits, so that launches get split as they are there.
    if (info.id == lowered_id) target.description.max_groups = {INT32_MAX, UINT16_MAX, UINT16_MAX};
    if (info.name == both_widths_name) target.description.second_subgroup_width = second_width;
    const bool inspects = info.id != lowered_id && !info.id.ends_with(lenient_ending);
    return std::make_unique<CheckDevice>(std::move(target), inspects);
  }

  backend::Target target(std::string_view /*architecture*/) override {
    throw UsageError("the backend check interprets kernels and generates no source");
  }
};

}  // namespace
}  // namespace crosslane::check

CROSSLANE_BACKEND(crosslane::check::CheckBackend)
