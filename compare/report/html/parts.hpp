#pragma once

// The parts of the page. Each is empty where the runs hold nothing for it.

#include "compare/report/html/outline.hpp"

namespace crosslane::tool::page {

/// Of the main case, over serial C++ or else over the slowest row.
[[nodiscard]] Html speedup_figure(const Chapter& chapter);
/// Time against the size and against each varied option, with and without the transfers.
[[nodiscard]] Html time_figures(const Chapter& chapter);
[[nodiscard]] Html roofline_figure(const Case& shown);
[[nodiscard]] Html phase_bars(const Case& shown);
[[nodiscard]] Html code_bars(const Case& shown);
[[nodiscard]] Html table_of(const Case& shown);
[[nodiscard]] Html table_of_pairings(const SavedComparison& run);
[[nodiscard]] Html sources_of(const Chapter& chapter);
/// A card for each machine, with the runs that it made.
[[nodiscard]] Html machine_cards(const std::vector<SavedComparison>& runs);
/// A line for each letter.
[[nodiscard]] Html run_lines(const std::vector<SavedComparison>& runs);
[[nodiscard]] std::string whole_page(const std::string& title, const Html& body);

/// Sentences on what several runs show together: whether their inputs and answers were the same,
/// and which was fastest.
[[nodiscard]] std::vector<std::string> merged_verdicts(const Chapter& chapter);

/// Whether the case's rows can be held against each other.
[[nodiscard]] bool has_one_input(const Case& shown);
[[nodiscard]] bool has_one_kind_of_hash(const Case& shown);

}  // namespace crosslane::tool::page
