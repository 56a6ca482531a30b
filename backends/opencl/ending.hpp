#pragma once

// Drivers crash if they work while the static objects within them are destroyed.

#include "core/support/exit_mark.hpp"

// NOLINTNEXTLINE(readability-identifier-naming, bugprone-reserved-identifier): OpenCL's name.
struct _cl_command_queue;

namespace crosslane::opencl {

inline constinit support::ExitMark end_of_compiler;
inline constinit support::ExitMark end_of_driver;

/// When the program ends, the work of each enlisted queue is done before a mark is passed.
void enlist(_cl_command_queue* queue);
void delist(_cl_command_queue* queue);

/// To be called when a device has been opened.
void note_driver_start();

/// To be called after a call that compiles, or that has the driver compile later.
void note_compiler_use();

/// Throws `UnavailableError` after `end_of_compiler`.
void require_compiler();

}  // namespace crosslane::opencl
