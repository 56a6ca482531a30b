#pragma once

namespace crosslane {

/// The environment variable that names the file for a timeline of all devices' work.
inline constexpr const char* timeline_variable = "CROSSLANE_TRACE";

/// Starts that file now, and not when the first device is opened, so that child processes add to it
/// in place of starting it afresh. False if none is named, or, after a warning, if it cannot be
/// written.
[[nodiscard]] bool start_timeline();

}  // namespace crosslane
