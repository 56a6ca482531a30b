#include <fmt/format.h>
#include <fmt/ranges.h>
#include <crosslane/compare.hpp>

#include <crosslane/printable.hpp>
#include "compare/cli/exit_code.hpp"
#include "compare/cli/option_table.hpp"
#include "compare/cli/program.hpp"
#include "compare/cli/terminal.hpp"
#include "compare/commands/tool.hpp"
#include "compare/own/users_build.hpp"
#include "compare/results/row.hpp"

namespace crosslane::own {
namespace {

/// Names stand in command lines, and in lists with commas.
void check_name(std::string_view kind, const std::string& name) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '-';
  };
  if (!name.empty() && name[0] != '-' && std::ranges::all_of(name, is_plain)) return;
  throw UsageError(fmt::format("the {} '{}' needs a name of letters, digits, - and _", kind, name));
}

void check_option(const compare::Option& option, const std::vector<compare::Workload>& all) {
  check_name("option", option.name);
  bool is_taken = option.name == "help" || option.name == workloads::result_option;
  for (const auto command : {tool::Command::run, tool::Command::compare, tool::Command::emit}) {
    for (const auto& own : tool::options_of(command)) is_taken |= own.name == option.name;
  }
  if (is_taken) throw UsageError(fmt::format("--{} is an option of every program", option.name));
  for (const compare::Workload& workload : all) {
    for (const compare::Option& other : workload.options) {
      if (other.name != option.name || other.placeholder.empty() == option.placeholder.empty())
        continue;
      throw UsageError(fmt::format("--{} cannot be both a flag and take a value", option.name));
    }
  }
}

compare::Workload adapt(const compare::Workload& users, const std::vector<compare::Workload>& all) {
  check_name("workload", users.name);
  if (std::ranges::count(all, users.name, &compare::Workload::name) > 1) {
    throw UsageError("two workloads are called " + users.name);
  }
  if (!users.setup) throw UsageError(users.name + " has no setup");
  for (const compare::Option& option : users.options) check_option(option, all);
  compare::Workload adapted = users;
  if (adapted.summary.empty()) adapted.summary = "The workload " + users.name;
  adapted.options.push_back({workloads::result_option, "NAME", "",
                             "The output that -o writes and --expect checks, if not the first"});
  return adapted;
}

void check_peers(const compare::Workload& users) {
  const auto is_same = [](const compare::Peer& a, const compare::Peer& b) {
    return a.name == b.name && a.backend == b.backend;
  };
  for (const compare::Peer& peer : users.peers) {
    check_name("peer", peer.name);
    if (peer.name == tool::serial_peer ||
        std::ranges::count_if(users.peers, std::bind_front(is_same, peer)) > 1) {
      throw UsageError(fmt::format("{} has a peer called {} already", users.name, peer.name));
    }
    constexpr std::array backends{"cuda", "hip", "opencl", "openmp", "kokkos", "check"};
    if (std::ranges::count(backends, peer.backend) == 0) {
      throw UsageError(fmt::format("the backend of the peer {} is one of {}, not '{}'", peer.name,
                                   fmt::join(backends, ", "), peer.backend));
    }
  }
}

}  // namespace
}  // namespace crosslane::own

namespace crosslane {

int compare::main(int argc, char** argv, const std::vector<Workload>& workloads,
                  detail::CallerBuild build) {
  const std::string path = argc > 0 ? argv[0] : "program";
  tool::program() = {.name = printable(path.substr(path.rfind('/') + 1)), .is_users = true};
  std::vector<Workload> catalogue;
  try {
    tool::serial_build() = own::users_build(build);
    if (workloads.empty()) throw UsageError("the program has no workload");
    for (const Workload& workload : workloads) {
      catalogue.push_back(own::adapt(workload, workloads));
      own::check_peers(workload);
    }
  } catch (const std::exception& error) {
    tool::say(tool::describe(error));
    return tool::exit_code_for(error);
  }
  return tool::run_tool({argv + std::min(argc, 1), argv + argc}, catalogue);
}

}  // namespace crosslane
