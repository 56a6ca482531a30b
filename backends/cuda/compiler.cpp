#include "backends/cuda/compiler.hpp"

#include "backends/common/cuda_hip/backend.hpp"
#include "backends/common/ptx/mending.hpp"
#include "backends/cuda/dialect.hpp"
#include "backends/cuda/machine_code.hpp"
#include "backends/cuda/resources.hpp"
#include "core/compiler/emit/thread_printer.hpp"
#include "core/support/exit_mark.hpp"

#include <fmt/core.h>

namespace crosslane::cuda {
namespace {

constinit support::ExitMark end_of_nvrtc;

bool is_virtual(std::string_view architecture) { return architecture.starts_with("compute_"); }

class NvrtcCompiler final : public backend::Compiler {
 public:
  explicit NvrtcCompiler(const Toolchain& toolchain)
      : nvrtc_(toolchain.nvrtc), architecture_(toolchain.architecture) {}

  [[nodiscard]] ir::Function lower(const ir::Function& traced,
                                   const passes::Request& request) const override {
    return passes::lower_for_threads(
        traced, request,
        {.adds_global_floats = true, .adds_shared_floats = true, .divides_in_subroutines = true});
  }

  [[nodiscard]] std::string print(const ir::Function& lowered,
                                  const passes::Request& request) const override {
    return emit::print_thread_kernel(lowered, dialect(request.math));
  }

  [[nodiscard]] std::string compile(const std::string& source) const override {
    return build(source, {}).binary;
  }

  [[nodiscard]] backend::InspectedBinary inspect(const std::string& source,
                                                 int group_size) const override {
    if (is_virtual(architecture_)) return {compile(source)};
    std::vector<const char*> verbose{"--ptxas-options=-v"};
    // What comes from NVRTC's own cache comes without a log.
    if (nvrtc_.version >= Version(12, 9)) verbose.push_back("--no-cache");
    Output output = build(source, verbose);
    return {std::move(output.binary), resources_in(source, output.log, architecture_, group_size)};
  }

  [[nodiscard]] std::string options() const { return "-arch=" + architecture_; }

 private:
  struct Output {
    std::string binary;
    std::string log;
    std::string ptx;
  };

  /// The source guards the selects that are known to be at risk, and compilers make more.
  [[nodiscard]] Output build(std::string source, std::vector<const char*> flags) const {
    Output output = run_nvrtc(source, flags);
    if (ptx::may_lose_negation(output.ptx)) {
      output.ptx = ptx::with_safe_negations(std::move(output.ptx));
      constexpr int first_that_loses_it = 90;
      if (is_virtual(architecture_)) {
        output.binary = output.ptx;
      } else if (std::stoi(architecture_.substr(3)) >= first_that_loses_it) {
        source = ptx::as_cuda_source(output.ptx);
        output = run_nvrtc(source, flags);
      }
    }
    // Older cards have no registers that a warp shares, and other instructions.
    constexpr int first_with_shared_registers = 75;
    if (is_virtual(architecture_) ||
        std::stoi(architecture_.substr(3)) < first_with_shared_registers)
      return output;
    for (const char* level : {"--ptxas-options=-O1", "--ptxas-options=-O0"}) {
      if (!selects_into_shared_register(output.binary)) break;
      flags.push_back(level);
      output = run_nvrtc(source, flags);
      flags.pop_back();
    }
    return output;
  }

  [[nodiscard]] Output run_nvrtc(const std::string& source, std::vector<const char*> flags) const {
    end_of_nvrtc.require_ahead("NVRTC");
    const NvrtcFunctions& api = nvrtc_.api;
    _nvrtcProgram* program = nullptr;
    if (api.create(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr) != 0)
      throw DeviceError("NVRTC could not take the source");
    const std::unique_ptr<_nvrtcProgram*, decltype(api.destroy)> owner(&program, api.destroy);
    const auto fetch = [&](auto size_of, auto contents_of) {
      std::size_t size = 0;
      size_of(program, &size);
      std::string contents(size, '\0');
      contents_of(program, contents.data());
      return contents;
    };

    const std::string option = options();
    flags.push_back(option.c_str());
    const Status result = api.compile(program, static_cast<int>(flags.size()), flags.data());
    end_of_nvrtc.place();
    std::string log = fetch(api.log_size, api.log);
    if (result != 0)
      throw DeviceError(fmt::format("{} refused the kernel:\n{}", nvrtc_.name(), log.c_str()));
    const std::string ptx = fetch(api.ptx_size, api.ptx);
    return {is_virtual(architecture_) ? ptx : fetch(api.cubin_size, api.cubin), std::move(log),
            ptx};
  }

  Nvrtc nvrtc_;
  std::string architecture_;
};

}  // namespace

backend::Target make_target(const Toolchain& toolchain) {
  const std::string& architecture = toolchain.architecture;
  auto compiler = std::make_unique<NvrtcCompiler>(toolchain);
  DeviceInfo info = cuda_hip::describe_target("cuda", architecture, 32);
  info.traits.packs_registers = true;
  describe_shared_memory(info.traits, most_shared_bytes_of(architecture));
  if (!architecture.empty()) {
    info.compiler = toolchain.nvrtc.name();
    info.compiler_options = compiler->options();
  }
  return {{.info = std::move(info),
           .source_extension = ".cu",
           .binary_extension = is_virtual(architecture) ? ".ptx" : ".cubin",
           .architecture = architecture,
           .max_groups = {INT32_MAX, UINT16_MAX, UINT16_MAX}},
          std::move(compiler)};
}

}  // namespace crosslane::cuda
