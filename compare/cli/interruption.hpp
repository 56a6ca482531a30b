#pragma once

namespace crosslane::tool {

/// From now on Ctrl-C only makes `was_interrupted` true. Another, a moment later, ends the program.
void defer_interruption();

[[nodiscard]] bool was_interrupted();

}  // namespace crosslane::tool
