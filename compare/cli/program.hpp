#pragma once

// What sets a user's program, made with crosslane::compare, apart from the crosslane tool.

#include <crosslane/compare/workload.hpp>

#include <span>
#include <string>

namespace crosslane::tool {

struct Program {
  /// As help and messages call it.
  std::string name = "crosslane";
  /// Nothing that the tool knows of a shipped workload applies to a user's of the same name.
  bool is_users = false;
  std::span<const compare::Workload> workloads;
};

/// It is changed only before `run_tool`.
inline Program& program() {
  // Never destroyed, since the library may warn after `main`.
  static Program& running = *new Program;
  return running;
}

}  // namespace crosslane::tool
