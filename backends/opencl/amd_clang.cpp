#include "backends/opencl/amd_clang.hpp"

#include "backends/common/amd/code_object.hpp"
#include "backends/common/amd/rocm.hpp"
#include "backends/opencl/dialect.hpp"
#include "core/compiler/emit/exact_source.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace crosslane::opencl {
namespace {

constexpr int newest_clang = 23;
constexpr int oldest_clang = 15;

std::vector<std::string> clang_candidates() {
  std::vector<std::string> commands;
  for (const std::string& folder : amd::rocm_folders("llvm/bin")) {
    if (!folder.empty()) commands.push_back(folder + "clang");
  }
  for (int version = newest_clang; version >= oldest_clang; --version)
    commands.push_back(fmt::format("clang-{}", version));
  commands.emplace_back("clang");
  return commands;
}

std::string find_device_libraries() {
  std::vector<std::string> folders = amd::rocm_folders("amdgcn/bitcode");
  std::erase(folders, "");
  folders.emplace_back("/usr/lib/" CROSSLANE_LIBRARY_ARCHITECTURE "/amdgcn/bitcode/");
  for (int version = newest_clang; version >= oldest_clang; --version)
    folders.push_back(fmt::format("/usr/lib/llvm-{0}/lib/clang/{0}/amdgcn/bitcode/", version));
  for (const std::string& folder : folders) {
    if (access((folder + "opencl.bc").c_str(), R_OK) == 0) return folder;
  }
  throw UnavailableError(
      "compiling OpenCL for AMD needs ROCm's device libraries; install rocm-device-libs, or name "
      "ROCm's folder in ROCM_PATH");
}

}  // namespace

AmdClang::AmdClang(amd::Architecture architecture)
    : architecture_(std::move(architecture)), libraries_(find_device_libraries()) {
  for (const std::string& command : clang_candidates()) {
    const support::ProcessResult version = support::run_process({command, "-dumpversion"});
    if (!version.succeeded) continue;
    command_ = command;
    name_ = fmt::format("Clang {} with {}", version.output.substr(0, version.output.find('\n')),
                        libraries_);
    return;
  }
  throw UnavailableError(fmt::format(
      "compiling OpenCL for AMD needs Clang {} or later; install it, or name ROCm's folder in "
      "ROCM_PATH",
      oldest_clang));
}

support::Compilation AmdClang::run(const std::string& source,
                                   const amd::Architecture& architecture) const {
  std::vector<std::string> command{
      command_, "-xcl", has_standard_fence(source) ? "-cl-std=CL2.0" : "-cl-std=CL1.2", "-w", "-O3",
      "-c", "--target=amdgcn-amd-amdhsa", "-mcpu=" + architecture.name,
      // Newer Clangs default to one that needs ROCm 6.3's libraries.
      "-mcode-object-version=5", "--rocm-device-lib-path=" + libraries_};
  // Older libraries ask this one whether denormals are flushed, and newer Clangs leave it out.
  const std::string denormals = libraries_ + "oclc_daz_opt_off.bc";
  if (access(denormals.c_str(), R_OK) == 0)
    command.insert(command.end(), {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", denormals});
  if (emit::is_exact(source)) command.emplace_back("-cl-fp32-correctly-rounded-divide-sqrt");
  return support::run_compiler(std::move(command), source);
}

backend::InspectedBinary AmdClang::compile(const std::string& source, int group_size) const {
  const support::Compilation compiled = run(source, architecture_);
  if (compiled.binary)
    return {*compiled.binary, amd::resources_in(*compiled.binary, architecture_, group_size)};
  const std::string empty = "__kernel void empty() {}\n";
  if (!run(empty, architecture_).binary && run(empty, amd::Architecture::well_known()).binary)
    architecture_.refuse_old(name_);
  throw DeviceError(fmt::format("{} refused the kernel:\n{}", name_, compiled.log));
}

}  // namespace crosslane::opencl
