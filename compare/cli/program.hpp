#pragma once

// What sets a user's program, made with crosslane::compare, apart from the crosslane tool.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compare/peers/contestant.hpp"
#include "workloads/framework/workload.hpp"
#include "workloads/io/arrays/array.hpp"

namespace crosslane::tool {

class DeviceFlush;

struct UsersPeer {
  std::string workload;
  std::string backend;
  std::string name;
};

struct Program {
  /// As help and messages call it.
  std::string name = "crosslane";
  /// Nothing that the tool knows of a shipped workload applies to a user's of the same name.
  bool is_users = false;
  std::vector<UsersPeer> peers;
};

/// It is changed only before `run_tool`.
inline Program& program() {
  // Never destroyed, since the library may warn after `main`.
  static Program& running = *new Program;
  return running;
}

/// The numbers of structs whose members differ in type. The last extent runs over the members.
struct MixedNumbers {
  io::Array numbers;
  std::vector<bool> is_integer;
};

/// A problem that brings its own serial row and peers.
class UsersProblem : public workloads::Problem {
 public:
  [[nodiscard]] virtual std::unique_ptr<Contestant> start_reference(double time_limit) = 0;
  [[nodiscard]] virtual std::unique_ptr<Contestant> start_peer(const std::string& name,
                                                               const Device& device,
                                                               const DeviceFlush& flush,
                                                               double time_limit) = 0;
  /// That of the output which `write` saves, if the user has stated one.
  [[nodiscard]] virtual std::optional<double> tolerance() const = 0;
  /// That output, if it is of such structs: no file keeps their types.
  [[nodiscard]] virtual std::optional<MixedNumbers> mixed_result() const = 0;
};

}  // namespace crosslane::tool
