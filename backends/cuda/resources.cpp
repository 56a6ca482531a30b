#include "backends/cuda/resources.hpp"

#include "backends/common/cuda_hip/occupancy.hpp"
#include "backends/cuda/api.hpp"

#include <charconv>

namespace crosslane::cuda {
namespace {

struct Multiprocessor {
  int capability;
  int warps;
  int groups;
  int shared_kibibytes;
};

constexpr std::array<Multiprocessor, 19> multiprocessors{{{50, 64, 32, 64},
                                                          {52, 64, 32, 96},
                                                          {53, 64, 32, 64},
                                                          {60, 64, 32, 64},
                                                          {61, 64, 32, 96},
                                                          {62, 64, 32, 64},
                                                          {70, 64, 32, 96},
                                                          {72, 64, 32, 96},
                                                          {75, 32, 16, 64},
                                                          {80, 64, 32, 164},
                                                          {86, 48, 16, 100},
                                                          {87, 48, 16, 164},
                                                          {89, 48, 24, 100},
                                                          {90, 64, 32, 228},
                                                          {100, 64, 32, 228},
                                                          {103, 64, 32, 228},
                                                          {110, 48, 24, 228},
                                                          {120, 48, 24, 100},
                                                          {121, 48, 24, 100}}};

constexpr int reserved_shared_bytes(int capability) { return capability >= 80 ? 1024 : 0; }

std::optional<cuda_hip::ComputeUnit> compute_unit_of(std::string_view architecture) {
  for (const auto [capability, warps, groups, shared_kibibytes] : multiprocessors) {
    if (architecture != "sm_" + std::to_string(capability)) continue;
    const int schedulers = capability == 60 ? 2 : 4;
    return cuda_hip::ComputeUnit{.schedulers = schedulers,
                                 .subgroups_per_scheduler = warps / schedulers,
                                 .registers = 2048 / schedulers,
                                 .groups = groups,
                                 .shared_bytes = 1024 * shared_kibibytes,
                                 .shared_step = capability >= 80 ? 128 : 256,
                                 .reserved_shared_bytes = reserved_shared_bytes(capability)};
  }
  return {};
}

/// The largest number that stands before `unit`; the log also has lines for called functions.
int most_of(std::string_view log, std::string_view unit) {
  int most = 0;
  for (std::size_t end = log.find(unit); end != std::string_view::npos;
       end = log.find(unit, end + 1)) {
    const std::string_view before = log.substr(0, end);
    const std::string_view digits = before.substr(before.find_last_not_of("0123456789") + 1);
    int number = 0;
    std::from_chars(digits.begin(), digits.end(), number);
    most = std::max(most, number);
  }
  return most;
}

}  // namespace

std::optional<KernelResources> resources_in(std::string_view source, std::string_view log,
                                            std::string_view architecture, int group_size) {
  KernelResources kernel{.group_size = group_size,
                         .registers = most_of(log, " registers"),
                         .private_bytes = most_of(log, " bytes stack frame"),
                         .shared_bytes = most_of(log, " bytes smem") +
                                         most_of(source, " bytes of dynamic shared memory")};
  if (kernel.registers == 0) return {};
  // Several stores may go to one place.
  kernel.spilled_bytes = std::min(most_of(log, " bytes spill stores"), kernel.private_bytes);
  if (const auto unit = compute_unit_of(architecture))
    kernel.occupancy = cuda_hip::occupancy_of(kernel, *unit);
  return kernel;
}

int most_shared_bytes_of(std::string_view architecture) {
  constexpr int first_with_more = 70;
  for (const Multiprocessor& unit : multiprocessors) {
    if (unit.capability >= first_with_more &&
        architecture.ends_with('_' + std::to_string(unit.capability)))
      return 1024 * unit.shared_kibibytes - reserved_shared_bytes(unit.capability);
  }
  return 0;
}

void describe_shared_memory(Traits& traits, int most_bytes) {
  traits.max_shared_bytes = std::max(most_bytes, most_static_shared_bytes);
  traits.extra_shared_bytes = traits.max_shared_bytes - most_static_shared_bytes;
}

}  // namespace crosslane::cuda
