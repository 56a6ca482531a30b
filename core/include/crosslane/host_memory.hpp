#pragma once

// How much of the host's memory this process may use: that of the machine, within `ulimit` and the
// limits of its control groups. Linux grants more, and kills the process that touches it.

#include <string>

namespace crosslane {

struct MemoryScope {
  /// Whether swap space counts as the machine's memory.
  bool with_swap = false;
  /// Whether `ulimit` counts, which binds each process on its own.
  bool of_process = true;
};

/// Nothing if `bytes` more fit. Else the words that follow the name of what does not: "needs
/// 10.5 GiB of memory, but ulimit -v leaves 3.7 GiB of 3.81 GiB".
[[nodiscard]] std::string memory_shortage(double bytes, MemoryScope scope = {});

/// For an allocation that has failed: "the host's memory ran out", with the tightest limit.
[[nodiscard]] std::string describe_exhausted_memory();

/// Such as "ulimit -v allows 390 MiB"; nothing without such a limit. A driver that meets one fails
/// in ways of its own, none of which names it.
[[nodiscard]] std::string describe_memory_ulimit();

}  // namespace crosslane
