#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace crosslane::compare {

class Setup;

struct Option {
  /// Without dashes.
  std::string name;
  /// Stands for the value in the help, such as "N". A flag has none.
  std::string placeholder{};
  std::string default_value{};
  std::string help{};
  /// The only values that are allowed, if there is such a list.
  std::vector<std::string> choices{};
  /// Whether the value is a file that the workload writes. The tool keeps it apart from all others.
  bool names_output = false;
};

/// Another version of a step, which `compare --peers` runs on the devices of one backend.
struct Peer {
  std::string name;
  std::string backend;
};

struct Workload {
  std::string name;
  /// Runs once in each process that needs the input, and must give the same one each time.
  std::function<void(Setup&)> setup;
  std::string summary{};
  /// The default of `--size`: "1M", "800x600" or "64x64x64". A single count on the command line
  /// stands for each extent that this has.
  std::string size = "1M";
  /// What the command line may give files for, in their order there. One in [brackets] is optional.
  std::vector<std::string> files{};
  std::vector<Option> options{};
  std::vector<Peer> peers{};
  /// What `--size` counts.
  std::string size_meaning = "elements";
  /// Throws `UsageError` for a path whose format the result cannot have; by default, numbers and
  /// images pass.
  std::function<void(const std::string&)> check_output{};
  /// What `Setup::plot` shows, such as "the spectrum".
  std::string plot{};
  /// Lets several devices and ranks share the rows of the arrays: a step reads so many rows before
  /// and after those that it writes.
  std::optional<int> halo{};
  /// Whether the setup calls `Setup::spread`.
  bool spreads = false;
  /// Whether `compare` runs it when no workload is named.
  bool by_default = true;
};

}  // namespace crosslane::compare
