#include "backends/cuda/compiler.hpp"

#include "backends/cuda/api.hpp"
#include "backends/cuda/dialect.hpp"
#include "core/emit/thread_printer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace crosslane::cuda {
namespace {

std::string nvrtc_name() {
  int major = 0;
  int minor = 0;
  nvrtc().version(&major, &minor);
  return fmt::format("NVRTC {}.{}", major, minor);
}

/// In rising order.
std::vector<int> known_capabilities() {
  int count = 0;
  nvrtc().architecture_count(&count);
  std::vector<int> capabilities(static_cast<std::size_t>(count));
  nvrtc().architectures(capabilities.data());
  return capabilities;
}

bool is_virtual(std::string_view architecture) { return architecture.starts_with("compute_"); }

void require_known(std::string_view architecture) {
  const std::vector<int> known = known_capabilities();
  const auto is_named = [&](int capability) {
    return architecture ==
           fmt::format("{}_{}", is_virtual(architecture) ? "compute" : "sm", capability);
  };
  if (std::ranges::any_of(known, is_named)) return;
  throw UsageError(fmt::format("{} does not know the architecture \"{}\"; it knows sm_{}",
                               nvrtc_name(), architecture, fmt::join(known, ", sm_")));
}

class NvrtcCompiler final : public backend::Compiler {
 public:
  explicit NvrtcCompiler(std::string_view architecture) : architecture_(architecture) {}

  [[nodiscard]] ir::Function lower(const ir::Function& traced,
                                   const passes::Request& request) const override {
    return passes::lower_for_threads(traced, request, true);
  }

  [[nodiscard]] std::string print(const ir::Function& lowered,
                                  const passes::Request& request) const override {
    return emit::print_thread_kernel(lowered,
                                     request.math == Math::exact ? exact_dialect() : dialect());
  }

  [[nodiscard]] std::string compile(const std::string& source) const override {
    const Nvrtc& api = nvrtc();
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
    const char* const option_text = option.c_str();
    if (api.compile(program, 1, &option_text) != 0) {
      throw DeviceError(fmt::format("{} refused the kernel:\n{}", nvrtc_name(),
                                    fetch(api.log_size, api.log).c_str()));
    }
    return is_virtual(architecture_) ? fetch(api.ptx_size, api.ptx)
                                     : fetch(api.cubin_size, api.cubin);
  }

  [[nodiscard]] std::string options() const { return "-arch=" + architecture_; }

 private:
  std::string architecture_;
};

}  // namespace

std::string architecture_for(int capability) {
  const std::vector<int> known = known_capabilities();
  // Machine code, because a driver older than NVRTC refuses its PTX; PTX only for a newer card.
  if (std::ranges::count(known, capability) != 0) return fmt::format("sm_{}", capability);
  const auto newer = std::ranges::upper_bound(known, capability);
  if (newer != known.begin()) return fmt::format("compute_{}", *std::prev(newer));
  throw UnavailableError(fmt::format(
      "{} no longer compiles for compute capability {}.{}; install an older CUDA Toolkit",
      nvrtc_name(), capability / 10, capability % 10));
}

backend::Target make_target(std::string_view architecture) {
  constexpr int typical_multiprocessors = 128;
  auto compiler = std::make_unique<NvrtcCompiler>(architecture);
  DeviceInfo info{.id = "cuda",
                  .backend = "cuda",
                  .name = std::string(architecture),
                  .kind = DeviceKind::gpu,
                  .traits = {.subgroup_width = 32,
                             .native_subgroups = true,
                             .real_shared_memory = true,
                             .access_bytes = ir::widest_access,
                             .groups_may_wait = true,
                             .compute_units = typical_multiprocessors}};
  if (!architecture.empty()) {
    require_known(architecture);
    info.compiler = nvrtc_name();
    info.compiler_options = compiler->options();
  }
  return {{.info = std::move(info),
           .source_extension = ".cu",
           .binary_extension = is_virtual(architecture) ? ".ptx" : ".cubin",
           .architecture = std::string(architecture),
           .max_groups = {INT32_MAX, UINT16_MAX, UINT16_MAX}},
          std::move(compiler)};
}

}  // namespace crosslane::cuda
