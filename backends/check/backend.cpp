// An interpreter with a GPU's traits. It finds faults in kernels, and is the oracle that the other
// backends are compared with.

#include "backends/check/inspector.hpp"
#include "backends/check/line_counter.hpp"
#include "backends/check/second_width.hpp"
#include "core/runtime/line_profile.hpp"

#include <fmt/core.h>

namespace crosslane::check {
namespace {

constexpr int default_width = 32;
constexpr int second_width = 64;
constexpr std::int64_t most_shared_bytes = std::int64_t{227} * 1024;
constexpr std::string_view lowered_id = "check:lowered";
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
                             .compute_units = 4,
                             .packs_registers = true}};
  // As much as the largest GPUs have, so that their kernels can be checked.
  info.traits.extra_shared_bytes = most_shared_bytes - info.traits.max_shared_bytes;
  info.traits.max_shared_bytes = most_shared_bytes;
  runtime::describe_host_memory(info);
  return info;
}

/// What a device's name says after "check:": a width, a schedule and "lenient", each if it likes.
struct Form {
  int width = default_width;
  Schedule schedule = Schedule::ascending;
  bool is_lenient = false;
};

std::optional<Form> parse_form(std::string_view name) {
  const std::string words = fmt::format("{}:", name);
  std::string_view rest = words;
  const auto take = [&](const std::string& word) {
    const bool is_next = rest.starts_with(word + ':');
    if (is_next) rest.remove_prefix(word.size() + 1);
    return is_next;
  };
  Form form;
  for (const int width : {4, 8, 16, 32, 64}) {
    if (!take(std::to_string(width))) continue;
    form.width = width;
    break;
  }
  if (take("reversed")) {
    form.schedule = Schedule::reversed;
  } else if (take("shuffled")) {
    form.schedule = Schedule::shuffled;
  }
  form.is_lenient = take("lenient");
  return rest.empty() ? std::optional(form) : std::nullopt;
}

DeviceInfo describe(const Form& form) {
  DeviceInfo info = describe(form.width);
  if (form.schedule != Schedule::ascending) {
    const char* const order = form.schedule == Schedule::reversed ? "reversed" : "shuffled";
    info.id += fmt::format(":{}", order);
    info.name += fmt::format(", in {} order", order);
  }
  if (form.is_lenient) {
    info.id += ":lenient";
    info.name += ", checking bounds only";
  }
  return info;
}

class PassRunner final : public backend::Compiler {
 public:
  explicit PassRunner(bool runs_passes) : runs_passes_(runs_passes) {}

  [[nodiscard]] ir::Function lower(const ir::Function& traced,
                                   const passes::Request& request) const override {
    return runs_passes_ ? passes::lower_for_threads(traced, request, {}) : traced;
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
  InterpretedProgram(ir::Function function, Form form, Ledger* ledger,
                     std::shared_ptr<const SecondTrace> second)
      : function_(std::move(function)), form_(form), ledger_(ledger), second_(std::move(second)) {}

  void run(const backend::Dispatch& dispatch) const override {
    Frame frame(function_, dispatch, form_.width, form_.schedule);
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
  Form form_;
  Ledger* ledger_;
  std::shared_ptr<const SecondTrace> second_;
};

class CheckDevice final : public runtime::HostDevice, public runtime::LineProfile {
 public:
  CheckDevice(backend::Target target, Form form) : HostDevice(std::move(target)), form_(form) {}

  std::unique_ptr<backend::Memory> allocate(std::int64_t bytes) override {
    return form_.is_lenient ? HostDevice::allocate(bytes) : std::make_unique<TrackedMemory>(bytes);
  }

  std::unique_ptr<backend::Queue> new_queue() override {
    return track_copies(HostDevice::new_queue());
  }

  std::unique_ptr<backend::Program> load(const ir::Function& lowered,
                                         const std::string& /*binary*/) override {
    return program_of(lowered, nullptr);
  }

  backend::Loader loader_for(const trace::TracedKernel& kernel,
                             const backend::Tracer& tracer) override {
    if (description().info.name != both_widths_name) return HostDevice::loader_for(kernel, tracer);
    Traits wider = description().info.traits;
    wider.subgroup_width = second_width;
    return [this, second = SecondTrace::make(kernel, tracer, wider)](
               const ir::Function& lowered, const std::string& /*binary*/) {
      return program_of(lowered, second);
    };
  }

  [[nodiscard]] std::vector<LineCounts> line_counts() const override { return ledger_.lines(); }

 private:
  std::unique_ptr<backend::Program> program_of(const ir::Function& function,
                                               std::shared_ptr<const SecondTrace> second) {
    return std::make_unique<InterpretedProgram>(
        function, form_, form_.is_lenient ? nullptr : &ledger_, std::move(second));
  }

  Form form_;
  Ledger ledger_;
};

class CheckBackend final : public backend::Backend {
 public:
  [[nodiscard]] int rank() const override { return 100; }
  [[nodiscard]] bool has_driver() const override { return false; }

  std::vector<DeviceInfo> devices() override { return {describe(default_width)}; }

  std::optional<DeviceInfo> unlisted_device(std::string_view name) override {
    if (const std::optional<Form> form = parse_form(name)) return describe(*form);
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
    target.description.checks_accesses = info.id != lowered_id;
    // A GPU's limits, so that launches get split as they are there.
    if (info.id == lowered_id) target.description.max_groups = {INT32_MAX, UINT16_MAX, UINT16_MAX};
    // Merged accesses are beyond the inspector, so the lowered form is lenient.
    const Form form =
        parse_form(info.id.substr(info.id.find(':') + 1)).value_or(Form{.is_lenient = true});
    return std::make_unique<CheckDevice>(std::move(target), form);
  }

  backend::Target target(std::string_view /*architecture*/) override {
    throw UsageError("the backend check interprets kernels and generates no source");
  }
};

}  // namespace
}  // namespace crosslane::check

CROSSLANE_BACKEND(crosslane::check::CheckBackend)
