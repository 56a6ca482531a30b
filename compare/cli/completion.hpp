#pragma once

// The scripts in this folder ask the tool what may come next, so they know none of its words.

#include <span>
#include <string>
#include <string_view>

#include "workloads/framework/problem.hpp"

namespace crosslane::tool {

/// In place of a command, followed by the words so far.
inline constexpr std::string_view completion_flag = "--complete";

/// What the last of `words` may become: a line with "files" if it may name a file and else with
/// "words", then a line for each candidate, with a tab and its description.
[[nodiscard]] std::string completions(std::span<const std::string> words,
                                      std::span<const workloads::Workload> catalogue);

}  // namespace crosslane::tool
