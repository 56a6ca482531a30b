#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compare/report/html/parts.hpp"
#include "compare/report/text/text.hpp"
#include "compare/results/standings.hpp"

namespace crosslane::tool::page {
namespace {

/// The right rows of Crosslane's kernels, if more than one run has some.
std::vector<const Entry*> ours_across_runs(const Case& one) {
  std::vector<const Entry*> ours;
  for (const Entry& entry : one.entries) {
    if (entry.is_ours() && entry.is_right()) ours.push_back(&entry);
  }
  if (!ours.empty() && ours.front()->run == ours.back()->run) ours.clear();
  return ours;
}

std::string agreement_in(const Case& one, const std::vector<const Entry*>& ours) {
  if (!has_one_input(one)) {
    return "The runs had different inputs or options, so their times and answers do not compare";
  }
  std::set<std::uint64_t> answers;
  for (const Entry* entry : ours) {
    if (entry->row->input_hash == 0 || entry->row->output_hash == 0) {
      return "A run has no hashes to compare";
    }
    answers.insert(entry->row->output_hash);
  }
  const bool is_wrong = std::ranges::any_of(one.entries, [](const Entry& entry) {
    return entry.is_ours() && entry.row->status == Status::wrong;
  });
  if (!has_one_kind_of_hash(one)) {
    return fmt::format(
        "By their commands the runs had the same input{}. Their hashes are of two kinds, and tell "
        "nothing of the answers' bits",
        is_wrong ? ", and an answer is wrong" : "");
  }
  if (is_wrong) return "The runs had the same input, and an answer is wrong";
  if (answers.size() == 1) {
    return "The runs had the same input, and Crosslane's answers are the same, bit for bit";
  }
  const bool exact =
      std::ranges::all_of(ours, [](const Entry* entry) { return entry->run->math == "exact"; });
  return fmt::format("The runs had the same input. Crosslane's answers differ in their bits, {}",
                     exact ? "although the math was exact" : "each within the error bound");
}

std::string fastest_in(const Case& one, std::vector<const Entry*> ours) {
  std::ranges::sort(ours, {}, [](const Entry* entry) { return entry->row->seconds.kernel; });
  const Entry& best = *ours[0];
  const Entry& rival =
      **std::ranges::find_if(ours, [&](const Entry* entry) { return entry->run != best.run; });
  const auto named = [](const Entry& entry) {
    const DeviceInfo* info = find_device(entry.run->machine, entry.row->device);
    return fmt::format("{} ({}{})", entry.name, info ? info->name + ", " : "",
                       entry.run->math.empty() ? "unknown math" : entry.run->math + " math");
  };
  const std::string start = one.name.empty() ? "Across the runs" : "At " + one.name;
  if (const auto doubted = std::ranges::find_if(ours, &Entry::is_in_doubt); doubted != ours.end()) {
    return fmt::format("{}, no winner can be named, as {} is {}.", start, (*doubted)->name,
                       (*doubted)->doubt_name());
  }
  const Gap gap = gap_between(*best.row, *rival.row);
  if (gap != Gap::clear) {
    return fmt::format("{}, {} and {} {}.", start, named(best), named(rival),
                       gap == Gap::tie ? "tie in kernel time" : "are too noisy to tell apart");
  }
  return fmt::format(
      "{}, the kernels of {} are {} times as fast as those of {}.", start, named(best),
      format_figure(rival.row->seconds.kernel / best.row->seconds.kernel), named(rival));
}

}  // namespace

bool has_one_input(const Case& shown) {
  // Each row meets the last one with a hash of each kind.
  std::map<std::string, const Entry*> known;
  for (const Entry& entry : shown.entries) {
    for (const auto& [kind, other] : known) {
      if (inputs_differ(*other->run, *other->row, *entry.run, *entry.row)) return false;
    }
    if (entry.row->input_hash != 0) known[entry.run->hash_kind] = &entry;
  }
  return true;
}

bool has_one_kind_of_hash(const Case& shown) {
  return std::ranges::all_of(shown.entries, [&](const Entry& entry) {
    return entry.run->hash_kind == shown.entries[0].run->hash_kind;
  });
}

std::vector<std::string> merged_verdicts(const Chapter& chapter) {
  struct Finding {
    std::string text;
    std::vector<std::string> cases;
  };
  std::vector<Finding> findings;
  std::string fastest;
  std::set<const SavedComparison*> runs;
  for (const Case& one : chapter.cases) {
    for (const Entry& entry : one.entries) runs.insert(entry.run);
    const std::vector<const Entry*> ours = ours_across_runs(one);
    if (ours.empty()) continue;
    find_or_add(findings, &Finding::text, agreement_in(one, ours)).cases.push_back(one.name);
    if (has_one_input(one)) fastest = fastest_in(one, ours);
  }
  if (findings.empty() && runs.size() > 1) {
    return {"No two runs have a right answer for the same size, type and options to compare."};
  }
  std::vector<std::string> sentences;
  if (!fastest.empty()) sentences.push_back(fastest);
  for (const auto& [text, cases] : findings) {
    const std::string more = cases.size() > 1 ? fmt::format("; {} more", cases.size() - 1) : "";
    sentences.push_back(cases.back().empty() ? text + "."
                                             : fmt::format("{} ({}{}).", text, cases.back(), more));
  }
  return sentences;
}

}  // namespace crosslane::tool::page
