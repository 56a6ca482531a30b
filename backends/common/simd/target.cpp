#include "backends/common/simd/target.hpp"

#include "backends/common/simd/host_compiler.hpp"
#include "backends/common/simd/kernel_printer.hpp"
#include "backends/common/simd/prelude.hpp"
#include "core/compiler/emit/exact_source.hpp"
#include "core/runtime/host_device.hpp"
#include "core/support/environment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <limits>

namespace crosslane::simd {
namespace {

/// Kernels run with the floating-point settings of the process.
void require_denormals() {
  const volatile float least = std::numeric_limits<float>::denorm_min();
  if (least + least != 0) return;
  throw UnavailableError(
      "the CPU cannot do exact math: this process flushes denormal numbers to zero, as it does "
      "when a part of it is linked with -ffast-math");
}

class SimdCompiler final : public backend::Compiler {
 public:
  SimdCompiler(HostCompiler compiler, std::vector<std::string> options)
      : compiler_(std::move(compiler)), options_(std::move(options)) {}

  [[nodiscard]] ir::Function lower(const ir::Function& traced,
                                   const passes::Request& request) const override {
    if (request.math == Math::exact) require_denormals();
    return passes::lower_for_lanes(traced, request);
  }

  [[nodiscard]] std::string print(const ir::Function& lowered,
                                  const passes::Request& request) const override {
    return std::string(request.math == Math::exact ? emit::exact_notice : "") +
           print_kernel(lowered, request);
  }

  [[nodiscard]] std::string compile(const std::string& source) const override {
    std::vector<std::string> options = options_;
    if (emit::is_exact(source)) {
      // GCC 12.2 fuses alternating sums and differences as it vectorises, whatever it is told.
      options.insert(options.end(), {"-ffp-contract=off", "-fno-tree-slp-vectorize"});
    } else if (has_no_lanes(source)) {
      // Vectors are then left to the compiler.
      options.emplace_back("-O3");
    }
    return compiler_.compile(source, options);
  }

 private:
  HostCompiler compiler_;
  std::vector<std::string> options_;
};

int native_vector_bytes() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) return 64;
  if (__builtin_cpu_supports("avx2")) return 32;
#endif
  return 16;
}

/// CROSSLANE_VECTOR_BYTES narrows the vectors, for CPUs that slow down with their widest.
int chosen_vector_bytes() {
  const std::string_view chosen = support::environment_value("CROSSLANE_VECTOR_BYTES");
  if (chosen.empty()) return native_vector_bytes();
  for (const int bytes : {16, 32, 64}) {
    if (chosen == std::to_string(bytes)) return std::min(bytes, native_vector_bytes());
  }
  throw UsageError(
      fmt::format("CROSSLANE_VECTOR_BYTES is \"{}\"; it must be 16, 32 or 64", chosen));
}

/// The first processor's entry in /proc/cpuinfo for any of these keys.
std::string cpu_property(std::initializer_list<std::string_view> keys) {
  std::ifstream file("/proc/cpuinfo");
  std::string found;
  for (std::string line; std::getline(file, line) && !line.empty();) {
    const std::size_t value = line.find(": ");
    for (const std::string_view key : keys) {
      if (line.starts_with(key) && value != std::string::npos) found += line.substr(value + 2);
    }
  }
  return found;
}

backend::Target make_target(HostCompiler compiler, std::string_view architecture,
                            int vector_bytes) {
  constexpr std::int64_t shared_bytes = std::int64_t{256} * 1024;
  std::vector<std::string> options = HostCompiler::options(architecture, vector_bytes);
  DeviceInfo info{.name = std::string(architecture),
                  .compiler = compiler.version,
                  .compiler_options = fmt::format("{}", fmt::join(options, " ")),
                  .traits = {.subgroup_width = vector_bytes / 4, .max_shared_bytes = shared_bytes}};
  runtime::describe_host_vectors(info.traits, vector_bytes);
  return {{.info = std::move(info), .source_extension = ".cpp", .binary_extension = ".so"},
          std::make_unique<SimdCompiler>(std::move(compiler), std::move(options))};
}

}  // namespace

backend::Target host_target() {
  backend::Target target = make_target(HostCompiler::find(), "native", chosen_vector_bytes());
  backend::Description& description = target.description;
  description.info.name = cpu_property({"model name"});
  if (description.info.name.empty()) description.info.name = "CPU";
  description.architecture = cpu_property({"flags", "Features", "CPU part"});
  description.info.traits.converts_half =
      description.info.traits.vector_bytes >= 32 &&
      description.architecture.find(" f16c") != std::string::npos;
  description.shared_loader = "the host";
  runtime::describe_host_memory(description.info);
  return target;
}

backend::Target named_target(std::string_view architecture) {
  if (architecture.empty()) return make_target({}, architecture, 32);
  const HostCompiler compiler = HostCompiler::find();
  backend::Target target = make_target(compiler, architecture, compiler.vector_bytes(architecture));
  // Every CPU with AVX2 has F16C.
  Traits& traits = target.description.info.traits;
  traits.converts_half = traits.vector_bytes >= 32;
  return target;
}

}  // namespace crosslane::simd
