#include "compare/cli/interruption.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>

#include "compare/cli/exit_code.hpp"

namespace crosslane::tool {
namespace {

std::atomic<std::time_t> interrupted_at = 0;

// Programs such as `timeout` send the signal twice at once, which is still one interruption.
void note_interruption(int /*signal*/) {
  const std::time_t now = std::time(nullptr);
  if (interrupted_at == 0) interrupted_at = now;
  if (now > interrupted_at + 1) _exit(exit_interrupted);
}

}  // namespace

void defer_interruption() { std::signal(SIGINT, note_interruption); }

bool was_interrupted() { return interrupted_at != 0; }

}  // namespace crosslane::tool
