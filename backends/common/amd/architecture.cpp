#include "backends/common/amd/architecture.hpp"

#include <crosslane/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::amd {
namespace {

constexpr int kibibyte = 1024;

/// GCN and CDNA.
constexpr cuda_hip::ComputeUnit with_waves_of_64(int waves, int registers,
                                                 int shared_kibibytes = 64) {
  return {.subgroup_width = 64,
          .subgroups_per_scheduler = waves,
          .registers = registers,
          .register_step = registers / 64,
          .scalar_registers = 800,
          .groups = 16,
          .counts_single_subgroups = false,
          .shared_bytes = shared_kibibytes * kibibyte,
          .shared_step = shared_kibibytes * 8};
}

/// RDNA, whose unit is the pair of compute units called a work-group processor.
constexpr cuda_hip::ComputeUnit with_waves_of_32(int waves, int registers, int register_step) {
  return {.subgroups_per_scheduler = waves,
          .registers = registers,
          .register_step = register_step,
          .groups = 32,
          .counts_single_subgroups = false,
          .shared_bytes = 128 * kibibyte,
          .shared_step = 512};
}

struct Family {
  /// Each is followed by a blank.
  std::string_view processors;
  cuda_hip::ComputeUnit unit;
};

constexpr std::array<Family, 7> families{
    {{"gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90c ", with_waves_of_64(10, 256)},
     {"gfx90a gfx940 gfx941 gfx942 ", with_waves_of_64(8, 512)},
     {"gfx950 ", with_waves_of_64(8, 512, 160)},
     {"gfx1010 gfx1011 gfx1012 gfx1013 ", with_waves_of_32(20, 1024, 8)},
     {"gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 ", with_waves_of_32(16, 1024, 16)},
     {"gfx1102 gfx1103 gfx1150 gfx1152 gfx1153 ", with_waves_of_32(16, 1024, 16)},
     {"gfx1100 gfx1101 gfx1151 gfx1200 gfx1201 ", with_waves_of_32(16, 1536, 24)}}};

bool is_processor(std::string_view text) {
  return text.starts_with("gfx") && (text.size() == 6 || text.size() == 7) &&
         text.find_first_not_of("0123456789abcdef", 3) == std::string_view::npos;
}

bool are_features(std::string_view text) {
  for (const std::string_view feature : {":sramecc+", ":sramecc-", ":xnack+", ":xnack-"}) {
    if (text.starts_with(feature)) return are_features(text.substr(feature.size()));
  }
  return text.empty();
}

}  // namespace

Architecture Architecture::named(std::string_view name) {
  const std::string_view processor = name.substr(0, name.find(':'));
  if (!is_processor(processor) || !are_features(name.substr(processor.size()))) {
    throw UsageError(fmt::format(
        "\"{}\" names no AMD architecture; such names are gfx90a, gfx942:xnack-, gfx1030 and "
        "gfx1100",
        name));
  }
  // From gfx10 on, the generation takes two digits.
  Architecture architecture{.name = std::string(name),
                            .wave_width = processor.size() == 6 ? 64 : 32};
  for (const auto& [processors, unit] : families) {
    if (processors.find(fmt::format("{} ", processor)) == std::string_view::npos) continue;
    architecture.unit = unit;
    if (architecture.wave_width == 64) architecture.shared_bytes = unit.shared_bytes;
  }
  return architecture;
}

void Architecture::refuse_old(std::string_view compiler) const {
  const bool is_real = unit && name.find(':') == std::string::npos;
  throw UnavailableError(
      fmt::format("{} is too old for {}{}; install a newer ROCm, and name its folder in ROCM_PATH",
                  compiler, name, is_real ? "" : ", if there is such an architecture"));
}

bool is_integrated(std::string_view name) {
  constexpr std::array processors{"gfx801",  "gfx810",  "gfx902",  "gfx909",  "gfx90c",
                                  "gfx1033", "gfx1035", "gfx1036", "gfx1103", "gfx115"};
  return std::ranges::any_of(processors, [&](const char* one) { return name.starts_with(one); });
}

}  // namespace crosslane::amd
