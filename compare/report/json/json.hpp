#pragma once

// The document that each command prints for --json.

#include <crosslane/cache.hpp>
#include <crosslane/tuner.hpp>

#include "compare/cli/settings.hpp"
#include "compare/results/comparison.hpp"
#include "compare/results/contribution.hpp"
#include "compare/results/difference.hpp"
#include "compare/results/tuning.hpp"

namespace crosslane::tool {

[[nodiscard]] std::string devices_json(const DeviceList& list, const CeilingsByDevice& ceilings);
[[nodiscard]] std::string list_json(const Settings& settings);
[[nodiscard]] std::string cache_json(const CacheStatus& status, const TuningStatus& tuning);
[[nodiscard]] std::string tune_json(const std::vector<Tuning>& tunings, const std::string& file);

/// Of `row`, only the workload, the facts, the device, the result and the seconds count.
[[nodiscard]] std::string run_json(const Row& row, const std::vector<LineCounts>& lines,
                                   const std::vector<Contribution>& contributions,
                                   const std::vector<Tunable>& tuned);

[[nodiscard]] std::string compare_json(const Comparison& comparison, const Settings& settings);
[[nodiscard]] std::string survey_json(const Comparison& survey, const Settings& settings);

[[nodiscard]] std::string difference_json(const Difference& difference);
[[nodiscard]] std::string report_json(const Settings& settings);

[[nodiscard]] std::string emit_json(const std::vector<CompiledKernel>& kernels,
                                    const Settings& settings);

}  // namespace crosslane::tool
