#include "core/runtime/observe/understudy.hpp"

#include "core/compiler/passes/passes.hpp"
#include "core/compiler/trace/trace.hpp"
#include "core/runtime/host_device.hpp"
#include "core/runtime/services.hpp"

#include <crosslane/library.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::observation {
namespace {

/// A kernel as the CPU runs it, for any arguments.
struct Acted {
  std::unique_ptr<backend::Program> program;
  std::array<std::int64_t, 3> covers{};
};

class ActedProgram final : public runtime::HostProgram {
 public:
  explicit ActedProgram(std::shared_ptr<const Acted> acted) : acted_(std::move(acted)) {}

  /// `dispatch` counts the target's groups. Its first part stands for the whole launch.
  void run(const backend::Dispatch& dispatch) const override {
    if (std::ranges::max(dispatch.scalars.subspan(ir::slot::first_group, 3)) > 0) return;
    std::vector<std::uint64_t> scalars(dispatch.scalars.begin(), dispatch.scalars.end());
    backend::Dispatch whole{.buffers = dispatch.buffers, .scalars = scalars};
    for (std::size_t d = 0; d < 3; ++d) {
      const auto extent = static_cast<std::int64_t>(scalars[ir::slot::extent + d]);
      whole.count[d] = (extent + acted_->covers[d] - 1) / acted_->covers[d];
      scalars[ir::slot::group_count + d] = whole.count[d];
    }
    static_cast<const HostProgram&>(*acted_->program).run(whole);
  }

 private:
  std::shared_ptr<const Acted> acted_;
};

class Understudy final : public runtime::HostDevice {
 public:
  Understudy(backend::Target target, std::unique_ptr<backend::Device> cpu, Math math)
      : HostDevice(std::move(target)), cpu_(std::move(cpu)), math_(math) {}

  std::unique_ptr<backend::Program> load(const ir::Function& /*lowered*/,
                                         const std::string& /*binary*/) override {
    throw InternalError("an understudy runs what was traced, not what was lowered");
  }

  backend::Loader loader_for(const trace::TracedKernel& kernel,
                             const backend::Tracer& /*tracer*/) override {
    // Much that is traced is never launched.
    return [this, traced = kernel.function, acted = std::make_shared<Acted>()](const auto&...) {
      if (!acted->program) *acted = act(traced);
      return std::make_unique<ActedProgram>(acted);
    };
  }

 private:
  Acted act(ir::Function traced) {
    const backend::Description& cpu = cpu_->description();
    passes::Request request{.traits = cpu.info.traits, .math = math_};
    request.traits.subgroup_width = description().info.traits.subgroup_width;
    // The rewrites that were planned are the target's.
    traced.tunables.clear();
    traced.variants.clear();
    const backend::Compiler& compiler = cpu_->compiler();
    const ir::Function lowered =
        compiler.lower(passes::declare_choices(std::move(traced), request.traits), request);
    const std::string source = compiler.print(lowered, request);
    const std::string key =
        fmt::format("An understudy of Crosslane {}\n{}\n{}\n{}\n{}\n{}", version(), cpu.info.name,
                    cpu.info.compiler, cpu.info.compiler_options, cpu.architecture, source);
    const std::string binary =
        runtime::cached_binary(key, [&] { return compiler.compile(source); });
    return {cpu_->load(lowered, binary), lowered.group.value_or(ir::GroupShape{}).covers};
  }

  std::unique_ptr<backend::Device> cpu_;
  Math math_;
};

}  // namespace

std::unique_ptr<backend::Device> make_understudy(backend::Target target,
                                                 const DeviceOptions& options) {
  std::unique_ptr<backend::Device> cpu = runtime::open_named("cpu", {.threads = options.threads});
  DeviceInfo& info = target.description.info;
  info.memory_bytes = info.max_buffer_bytes = cpu->description().info.memory_bytes;
  return std::make_unique<Understudy>(std::move(target), std::move(cpu), options.math);
}

}  // namespace crosslane::observation
