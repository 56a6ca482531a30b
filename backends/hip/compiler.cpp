#include "backends/hip/compiler.hpp"

#include "backends/common/amd/code_object.hpp"
#include "backends/common/amd/rocm.hpp"
#include "backends/common/cuda_hip/backend.hpp"
#include "backends/hip/dialect.hpp"
#include "core/compiler/emit/exact_source.hpp"
#include "core/compiler/emit/thread_printer.hpp"
#include "core/support/process.hpp"

#include <crosslane/library.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

namespace crosslane::hip {
namespace {

std::string helper_program() { return module_folder() + "/crosslane-hiprtc"; }

std::string_view last_line(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  return text.substr(text.rfind('\n') + 1);
}

std::vector<std::string> options_for(const amd::Architecture& architecture) {
  // Kernels read one array as several types. Division is correctly rounded unasked.
  std::vector<std::string> options{"--offload-arch=" + architecture.name, "-fno-strict-aliasing",
                                   "-fno-gpu-flush-denormals-to-zero", "-w"};
  // As hipcc does. hiprtc 5 would give a group half the registers: those of one compute unit.
  if (architecture.wave_width == 32) options.emplace_back("-mno-cumode");
  return options;
}

class HiprtcCompiler final : public backend::Compiler {
 public:
  HiprtcCompiler(amd::Architecture architecture, HiprtcLibrary hiprtc)
      : architecture_(std::move(architecture)), hiprtc_(std::move(hiprtc)) {}

  [[nodiscard]] ir::Function lower(const ir::Function& traced,
                                   const passes::Request& request) const override {
    return passes::lower_for_threads(traced, request,
                                     {.adds_global_floats = true, .adds_shared_floats = true});
  }

  [[nodiscard]] std::string print(const ir::Function& lowered,
                                  const passes::Request& request) const override {
    return emit::print_thread_kernel(lowered, dialect(request.math));
  }

  [[nodiscard]] std::string compile(const std::string& source) const override {
    support::Compilation compiled = run_hiprtc(source, architecture_);
    if (!compiled.binary) explain_failure(compiled.log);
    const int width = amd::wave_width_in(*compiled.binary).value_or(architecture_.wave_width);
    if (width == architecture_.wave_width) return std::move(*compiled.binary);
    throw DeviceError(fmt::format("{} compiles for waves of {} on {}, and the GPU has waves of {}",
                                  hiprtc_.name, width, architecture_.name,
                                  architecture_.wave_width));
  }

  [[nodiscard]] backend::InspectedBinary inspect(const std::string& source,
                                                 int group_size) const override {
    backend::InspectedBinary inspected{compile(source)};
    inspected.resources = amd::resources_in(inspected.binary, architecture_, group_size);
    return inspected;
  }

 private:
  [[nodiscard]] support::Compilation run_hiprtc(const std::string& source,
                                                const amd::Architecture& architecture) const {
    std::vector<std::string> command = options_for(architecture);
    command.insert(command.begin(), {helper_program(), hiprtc_.file});
    if (emit::is_exact(source)) command.emplace_back("-ffp-contract=off");
    return support::run_compiler(std::move(command), source);
  }

  /// hiprtc has no list of its architectures, and some versions crash on one that they lack.
  [[noreturn]] void explain_failure(const std::string& log) const {
    const std::string empty = "extern \"C\" __global__ void empty() {}\n";
    if (!run_hiprtc(empty, architecture_).binary &&
        run_hiprtc(empty, amd::Architecture::well_known()).binary) {
      architecture_.refuse_old(hiprtc_.name);
    }
    throw DeviceError(fmt::format("{} refused the kernel:\n{}", hiprtc_.name, log));
  }

  amd::Architecture architecture_;
  HiprtcLibrary hiprtc_;
};

}  // namespace

HiprtcLibrary find_hiprtc(const std::string& folder) {
  if (access(helper_program().c_str(), X_OK) != 0) {
    throw UnavailableError(fmt::format(
        "{} is missing or cannot be run; it must travel with the library", helper_program()));
  }
  std::vector<std::string> folders = amd::rocm_folders("lib");
  if (!folder.empty()) folders.insert(folders.begin(), folder + "/");
  std::vector<std::string> command{helper_program(), "--find"};
  for (const std::string& place : folders) {
    // Early versions of ROCm 5 have hiprtc only inside the runtime.
    for (const char* name :
         {"libhiprtc.so", "libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5", "libamdhip64.so.5"})
      command.push_back(place + name);
  }
  const support::ProcessResult found = support::run_process(command);
  const std::string file(last_line(found.output));
  if (!found.succeeded || !file.starts_with('/'))
    throw UnavailableError(fmt::format("hiprtc did not load: {}", file));
  // Only the file's name tells the version: hiprtcVersion gives 9.0 for many of them.
  const std::size_t ending = file.rfind(".so.");
  return {file, "hiprtc " + (ending == std::string::npos ? file : file.substr(ending + 4))};
}

backend::Target make_target(const amd::Architecture& architecture, const HiprtcLibrary& hiprtc) {
  DeviceInfo info = cuda_hip::describe_target("hip", architecture.name, architecture.wave_width);
  info.traits.max_shared_bytes = architecture.shared_bytes;
  info.compiler = hiprtc.name;
  info.compiler_options = fmt::format("{}", fmt::join(options_for(architecture), " "));
  return {{.info = std::move(info),
           .source_extension = ".hip",
           .binary_extension = ".hsaco",
           .architecture = architecture.name,
           .max_groups = {INT32_MAX, UINT16_MAX, UINT16_MAX},
           .max_threads_along_x = UINT32_MAX},
          std::make_unique<HiprtcCompiler>(architecture, hiprtc)};
}

}  // namespace crosslane::hip
