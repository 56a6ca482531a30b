#pragma once

// The kernel language and the runtime. The algorithms have headers of their own.

#include <crosslane/atomic.hpp>
#include <crosslane/cache.hpp>
#include <crosslane/debug.hpp>
#include <crosslane/device.hpp>
#include <crosslane/error.hpp>
#include <crosslane/group.hpp>
#include <crosslane/library.hpp>
#include <crosslane/math.hpp>
#include <crosslane/recording.hpp>
#include <crosslane/sampled_image.hpp>
#include <crosslane/tunables.hpp>
#include <crosslane/vec.hpp>
