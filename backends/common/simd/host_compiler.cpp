#include "backends/common/simd/host_compiler.hpp"

#include "core/support/environment.hpp"
#include "core/support/process.hpp"
#include "core/support/warning.hpp"

#include <crosslane/error.hpp>

#include <fmt/core.h>

namespace crosslane::simd {
namespace {

using support::ProcessResult;
using support::run_process;

std::string cpu_option(std::string_view architecture) {
#ifdef __x86_64__
  return fmt::format("-march={}", architecture);
#else
  return fmt::format("-mcpu={}", architecture);
#endif
}

/// `command` is the compiler and its options.
support::Compilation build_library(const std::vector<std::string>& command, std::string text) {
  const auto with = [&](std::initializer_list<std::string> more) {
    std::vector<std::string> arguments = command;
    arguments.insert(arguments.end(), more);
    return arguments;
  };
  // Nearly all the time goes into this stage, which has no file that an interruption could leave.
  ProcessResult result = support::run_filter(
      with({"-w", "-Wno-narrowing", "-fPIC", "-S", "-x", "c++", "-", "-o", "-"}), text);
  if (!result.succeeded) return {std::nullopt, result.output};

  const support::TemporaryFolder folder;
  // Searching the C++ library would double the time of the link.
  result = folder.run(with({"-w", "-shared", "-nostdlib", folder.write("kernel.s", text), "-o",
                            folder.path_of("kernel.so"), "-lm", "-lc", "-lgcc"}));
  std::optional<std::string> binary = result.succeeded ? folder.read("kernel.so") : std::nullopt;
  if (!binary) folder.require_room();
  return {std::move(binary), result.output};
}

}  // namespace

HostCompiler HostCompiler::find() {
  std::vector<std::string> candidates{CROSSLANE_BUILD_COMPILER, "c++", "g++", "clang++"};
  const std::string_view chosen = support::environment_value("CROSSLANE_CXX");
  if (!chosen.empty()) candidates = {std::string(chosen)};
  std::string failure;
  for (const std::string& command : candidates) {
    const ProcessResult result = run_process({command, "--version"});
    if (result.succeeded) return {command, result.output.substr(0, result.output.find('\n'))};
    support::require_compiler_had_resources(result.output);
    if (failure.empty()) failure = fmt::format("{}: {}", command, result.output);
  }
  throw UnavailableError(fmt::format(
      "there is no C++ compiler for the kernels ({}); install g++, or name one in CROSSLANE_CXX",
      failure));
}

std::vector<std::string> HostCompiler::options(std::string_view architecture,
                                               [[maybe_unused]] int vector_bytes) {
  return {"-std=c++17",
          "-O2",
          cpu_option(architecture),
#ifdef __x86_64__
          fmt::format("-mprefer-vector-width={}", 8 * vector_bytes),
#endif
          "-ffp-contract=fast",
          "-fno-math-errno",
          "-fno-trapping-math",
          "-fopenmp-simd",
          "-fwrapv",
          "-fno-strict-aliasing",
          "-fno-exceptions"};
}

int HostCompiler::vector_bytes(std::string_view architecture) const {
  const ProcessResult macros =
      run_process({command, cpu_option(architecture), "-dM", "-E", "-x", "c++", "/dev/null"});
  if (!macros.succeeded) {
    support::require_compiler_had_resources(macros.output);
    throw UsageError(
        fmt::format("{} does not know the CPU \"{}\":\n{}", command, architecture, macros.output));
  }
  const auto has = [&](std::string_view macro) {
    return macros.output.find(macro) != std::string::npos;
  };
  if (has("__AVX512DQ__") && has("__AVX512BW__")) return 64;
  return has("__AVX2__") ? 32 : 16;
}

std::string HostCompiler::compile(const std::string& source,
                                  const std::vector<std::string>& flags) const {
  std::vector<std::string> arguments{command};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  support::Compilation built = build_library(arguments, source);
  // GCC 12 and 13 crash on a rare kernel with AVX-512, unless that one optimisation is off.
  for (const char* milder : {"-fno-tree-pre", "-O0"}) {
    if (built.binary || built.log.find("internal compiler error") == std::string::npos) break;
    arguments.emplace_back(milder);
    built = build_library(arguments, source);
  }
  if (!built.binary) {
    support::require_compiler_had_resources(built.log);
    constexpr std::size_t most_shown = 4000;
    throw DeviceError(
        fmt::format("{} refused the kernel (it must be GCC 12, Clang 14 or later):\n{}", version,
                    built.log.substr(0, most_shown)));
  }
  if (arguments.back() == "-O0") {
    support::warn(
        fmt::format("{} crashed on a kernel, which now runs unoptimised; name another compiler in "
                    "CROSSLANE_CXX",
                    version));
  }
  return std::move(*built.binary);
}

}  // namespace crosslane::simd
