#pragma once

#include "compare/results/comparison.hpp"

namespace crosslane::tool {

/// Takes out what a reader does not need, and a sender may not know to be there: the host's name,
/// and the folders of all paths. `arguments` are those of the command that made the comparison.
/// Files of one name in different folders become "a.csv" and "a.csv#2".
void remove_private_names(Comparison& comparison, std::vector<std::string>& arguments);

}  // namespace crosslane::tool
