#pragma once

#include <crosslane/spread.hpp>

#include <string>

namespace crosslane::tool {

/// What one device of one rank has done.
struct Contribution {
  int rank = 0;
  std::string device;
  Share share;
};

}  // namespace crosslane::tool
