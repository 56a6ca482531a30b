#pragma once

// Each command returns its exit code, or throws.

#include "compare/cli/settings.hpp"

namespace crosslane::tool {

int show_devices(const Settings& settings);
int list_workloads(const Settings& settings);
int manage_cache(const Settings& settings);
int run_workload(const Settings& settings);
/// Also for `survey`.
int compare_devices(const Settings& settings);
int tune_workloads(const Settings& settings);
int emit_kernels(const Settings& settings);
int write_report(const Settings& settings, std::span<const workloads::Workload> catalogue);
int diff_comparisons(const Settings& settings, std::span<const workloads::Workload> catalogue);

/// Before the words of an `emit`: this is the child that runs its workload, under observation.
inline constexpr std::string_view rehearsal_flag = "--rehearsal";
int rehearse(const Settings& settings);

/// Throws unless each child process can read the file anew.
void require_rereadable(const std::string& path);

}  // namespace crosslane::tool
