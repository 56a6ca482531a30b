#include "core/support/memory_limits.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <fstream>
#include <optional>

namespace crosslane::support {
namespace {

/// The number after `key` in a file of the kernel's; without a key, the first.
std::optional<double> kernel_figure(const std::filesystem::path& path, std::string_view key = "") {
  std::ifstream file(path);
  std::string word;
  while (word != key && file >> word) {
  }
  std::uint64_t value = 0;
  return file >> value ? std::optional<double>(value) : std::nullopt;
}

MemoryLimit limit_of_machine(MemoryScope scope, const std::filesystem::path& root) {
  struct sysinfo machine{};
  sysinfo(&machine);
  const double unit = machine.mem_unit;
  const double total = unit * machine.totalram;
  const double free =
      1024 * kernel_figure(root / "proc/meminfo", "MemAvailable:").value_or(total / 1024);
  const double swap_unit = scope.with_swap ? unit : 0;
  return {"the machine", total + swap_unit * machine.totalswap,
          free + swap_unit * machine.freeswap};
}

/// Where a version of control groups keeps its figures.
struct GroupFiles {
  const char* mount;
  const char* limit;
  /// The keys in memory.stat of what the kernel cannot drop, as it does cached files.
  const char* anonymous;
  const char* shared;
};

/// A group is bound by those above it. A container sees only the top of the path.
void add_group_limits(const std::filesystem::path& root, const GroupFiles& files,
                      std::filesystem::path group, std::vector<MemoryLimit>& limits) {
  for (;; group = group.parent_path()) {
    const std::filesystem::path folder = root / files.mount / group;
    // Version 1 spells "none" as a huge number.
    if (const auto bytes = kernel_figure(folder / files.limit); bytes && *bytes < 0x1p62) {
      const double used = kernel_figure(folder / "memory.stat", files.anonymous).value_or(0) +
                          kernel_figure(folder / "memory.stat", files.shared).value_or(0);
      limits.push_back({"the control group's limit", *bytes, std::max(0.0, *bytes - used)});
    }
    if (group.empty()) return;
  }
}

}  // namespace

std::vector<MemoryLimit> memory_limits(MemoryScope scope, const std::filesystem::path& root) {
  std::vector<MemoryLimit> limits{limit_of_machine(scope, root)};
  const auto add_own = [&](auto resource, const char* name, std::string_view key) {
    rlimit own{};
    if (!scope.of_process || getrlimit(resource, &own) != 0 || own.rlim_cur == RLIM_INFINITY)
      return;
    const auto bytes = static_cast<double>(own.rlim_cur);
    const double used = 1024 * kernel_figure(root / "proc/self/status", key).value_or(0);
    limits.push_back({name, bytes, std::max(0.0, bytes - used)});
  };
  add_own(RLIMIT_AS, "ulimit -v", "VmSize:");
  add_own(RLIMIT_DATA, "ulimit -d", "VmData:");

  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    const std::filesystem::path group = std::filesystem::path(path).relative_path();
    if (controllers.empty()) {
      add_group_limits(root, {"sys/fs/cgroup", "memory.max", "anon", "shmem"}, group, limits);
    } else if (controllers == "memory") {
      add_group_limits(
          root, {"sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss", "total_shmem"},
          group, limits);
    }
  }
  return limits;
}

double usable_memory(MemoryScope scope) {
  return std::ranges::min(memory_limits(scope), {}, &MemoryLimit::bytes).bytes;
}

}  // namespace crosslane::support

namespace crosslane {
namespace {

using support::memory_limits;
using support::MemoryLimit;

MemoryLimit tightest_limit(MemoryScope scope) {
  return std::ranges::min(memory_limits(scope), {}, &MemoryLimit::free);
}

std::string memory_amount(double bytes) {
  return bytes < 0x1p30 ? fmt::format("{:.4g} MiB", bytes / 0x1p20)
                        : fmt::format("{:.4g} GiB", bytes / 0x1p30);
}

std::string allowance_of(const MemoryLimit& limit) {
  return fmt::format("{} allows {}", limit.name, memory_amount(limit.bytes));
}

}  // namespace

std::string memory_shortage(double bytes, MemoryScope scope) {
  const MemoryLimit limit = tightest_limit(scope);
  if (bytes <= limit.free) return {};
  return fmt::format("needs {} of memory, but {} leaves {} of {}", memory_amount(bytes), limit.name,
                     memory_amount(limit.free), memory_amount(limit.bytes));
}

std::string describe_exhausted_memory() {
  return "the host's memory ran out: " + allowance_of(tightest_limit({}));
}

std::string describe_memory_ulimit() {
  std::vector<MemoryLimit> limits = memory_limits();
  std::erase_if(limits, [](const MemoryLimit& one) {
    return !std::string_view(one.name).starts_with("ulimit");
  });
  return limits.empty() ? "" : allowance_of(std::ranges::min(limits, {}, &MemoryLimit::free));
}

}  // namespace crosslane
