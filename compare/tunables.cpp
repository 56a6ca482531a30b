#include "compare/tunables.hpp"

#include <algorithm>

#include "compare/terminal.hpp"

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

void warn_of_unread_tunables(const std::vector<Tunable>& set, const std::vector<Tunable>& read) {
  for (const Tunable& wanted : set) {
    const bool was_read = std::ranges::any_of(read, [&](const Tunable& tunable) {
      return tunable.name == wanted.name || tunable.name.ends_with("." + wanted.name);
    });
    if (!was_read) warn("no kernel read the tunable '" + wanted.name + "'");
  }
}

}  // namespace crosslane::tool
