#include "compare/results/difference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "compare/results/doubt.hpp"
#include "compare/results/standings.hpp"

namespace crosslane::tool {
namespace {

using Identity = std::vector<std::string>;

Identity identity_of(const Row& row) {
  return {row.workload, case_name(row), row.device, row.peer};
}

/// That of a row that failed before its input was read, and so knows neither size nor type.
Identity bare_identity_of(const Row& row) {
  return {row.workload, describe_point(row.varied), row.device, row.peer, "unread"};
}

RowChange change_between(const Row& before, const Row& after, double tolerance) {
  if (before.status != Status::ok) {
    return {&before, &after, after.status == Status::ok ? Change::mended : Change::not_ok};
  }
  if (after.status != Status::ok) return {&before, &after, Change::broken};
  const double old_time = before.seconds.kernel;
  const double new_time = after.seconds.kernel;
  // Twice the gap that ties two rows of one run, as those took turns and these did not.
  const double scatter = before.spread * old_time + after.spread * new_time;
  const double noise = std::max(tolerance * old_time, scatter);
  Change change = new_time > old_time ? Change::slower : Change::faster;
  // What is in doubt only ever lengthens a time, so the shorter of the two may be in doubt.
  bool holds = !is_unsteady(new_time > old_time ? after : before);
  if (std::abs(new_time - old_time) <= noise) {
    change = Change::same;
    holds = !is_unsteady(before) && !is_unsteady(after) &&
            scatter <= std::max(tolerance * old_time, most_noise_in_a_tie * (old_time + new_time));
  }
  if (!holds) change = Change::too_noisy;
  return {&before, &after, change, new_time / old_time, noise / old_time};
}

std::vector<std::string> unlike_machines(const SavedComparison& before,
                                         const SavedComparison& after) {
  std::vector<std::string> warnings;
  const auto compare = [&](const std::string& what, const auto& was, const auto& is) {
    if (was == is) return;
    warnings.push_back(fmt::format("the machines differ: {} was '{}' and is '{}'", what, was, is));
  };
  const Machine& was = before.machine;
  const Machine& is = after.machine;
  // The host's name says nothing of its speed, and changes with every job of a build service.
  compare("the CPU", was.cpu, is.cpu);
  compare("the number of cores", was.cores, is.cores);
  compare("the system", was.system, is.system);
  compare("the compiler", was.compiler, is.compiler);
  compare("the choice of compiler options", was.compiler_options, is.compiler_options);
  for (const DeviceInfo& old_device : was.devices.devices) {
    const std::string& id = old_device.id;
    const DeviceInfo* device = find_device(is, id);
    if (!device) continue;
    compare(id, old_device.name, device->name);
    if (old_device.name != device->name) continue;
    compare(id + "'s number of compute units", old_device.traits.compute_units,
            device->traits.compute_units);
    compare(id + "'s driver", old_device.driver, device->driver);
    compare(id + "'s compiler", old_device.compiler, device->compiler);
  }
  return warnings;
}

std::vector<std::string> warnings_on(const SavedComparison& before, const SavedComparison& after,
                                     const std::vector<RowChange>& rows) {
  std::vector<std::string> warnings = unlike_machines(before, after);
  if (before.math != after.math) {
    warnings.push_back(fmt::format("the math was '{}' and is '{}'", before.math, after.math));
  }
  std::set<std::string> told;
  for (const RowChange& pair : rows) {
    if (!pair.before || !pair.after || !inputs_differ(before, *pair.before, after, *pair.after))
      continue;
    if (!told.insert(pair.row().workload).second) continue;
    warnings.push_back(fmt::format("the inputs differ: {} had another input or other options{}{}",
                                   pair.row().workload, at_case(case_name(pair.row())),
                                   before.hash_kind == after.hash_kind ? "" : ", by the commands"));
  }
  const auto names_files = [](const auto& stated) { return !stated.second.files.empty(); };
  if (before.hash_kind != after.hash_kind && told.empty() &&
      std::ranges::any_of(after.stated_inputs, names_files)) {
    warnings.emplace_back(
        "the runs' hashes are of two kinds, so input files are known only by name and size");
  }
  if (std::ranges::count(rows, Change::too_noisy, &RowChange::change) > 0) {
    warnings.emplace_back("some rows are too noisy to tell; measure them again on a quiet machine");
  }
  for (const SavedComparison* run : {&before, &after}) {
    if (run->interrupted) warnings.push_back(run->file + " is from an interrupted comparison");
  }
  return warnings;
}

}  // namespace

std::size_t Difference::count(Change change) const {
  return std::ranges::count(rows, change, &RowChange::change);
}

Difference difference_of(const SavedComparison& before, const SavedComparison& after,
                         double tolerance) {
  std::multimap<Identity, const Row*> unmatched;
  for (const Row& row : after.rows) {
    const bool unread = row.status != Status::ok && row.facts.type.empty();
    unmatched.emplace(unread ? bare_identity_of(row) : identity_of(row), &row);
  }
  Difference difference;
  std::set<const Row*> matched;
  for (const Row& row : before.rows) {
    Identity identity = identity_of(row);
    if (!unmatched.contains(identity)) identity = bare_identity_of(row);
    const auto [first, last] = unmatched.equal_range(identity);
    if (first == last) {
      difference.rows.push_back({&row, nullptr, Change::removed});
      continue;
    }
    difference.rows.push_back(change_between(row, *first->second, tolerance));
    matched.insert(first->second);
    unmatched.erase(first);
  }
  for (const Row& row : after.rows) {
    if (!matched.contains(&row)) difference.rows.push_back({nullptr, &row, Change::added});
  }
  difference.warnings = warnings_on(before, after, difference.rows);
  return difference;
}

}  // namespace crosslane::tool
