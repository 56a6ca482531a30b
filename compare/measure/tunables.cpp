#include "compare/measure/tunables.hpp"

#include <crosslane/tuner.hpp>

#include <algorithm>
#include <set>

#include "compare/cli/terminal.hpp"

namespace crosslane::tool {

std::vector<Tunable> tunables_of(const std::vector<CompiledKernel>& kernels) {
  std::vector<Tunable> read;
  for (const CompiledKernel& kernel : kernels) {
    for (const Tunable& tunable : kernel.tunables) {
      read.push_back({kernel.name + "." + tunable.name, tunable.value});
    }
  }
  return read;
}

std::vector<Tunable> tuned_values(const Team& team) {
  std::set<Tunable> taken;
  for (const Device& device : team.devices()) {
    for (const Tunable& tunable : crosslane::tuned_values(device)) taken.insert(tunable);
  }
  return {taken.begin(), taken.end()};
}

std::string describe_tuned(const std::vector<Tunable>& tuned) {
  return "tuned with " + describe_tunables(tuned) + "; --no-tuning takes the defaults";
}

std::vector<std::string> unread_tunables(const std::vector<Tunable>& set,
                                         const std::vector<Tunable>& read) {
  std::vector<std::string> unread;
  for (const Tunable& wanted : set) {
    const bool was_read = std::ranges::any_of(read, [&](const Tunable& tunable) {
      return tunable.name == wanted.name || tunable.name.ends_with("." + wanted.name);
    });
    if (!was_read) unread.push_back(wanted.name);
  }
  return unread;
}

void warn_of_unread_tunables(const std::vector<Tunable>& set, const std::vector<Tunable>& read) {
  for (const std::string& name : unread_tunables(set, read)) {
    warn("no kernel read the tunable '" + name + "'");
  }
}

}  // namespace crosslane::tool
