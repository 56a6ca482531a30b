#include "compare/measure/teamwork.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <thread>

#include "compare/cli/exit_code.hpp"
#include "compare/cli/program.hpp"
#include "compare/cli/terminal.hpp"
#include "compare/results/split_list.hpp"
#include "workloads/io/output_file.hpp"

namespace crosslane::tool {

DeviceInfo describe_team(const Team& team) {
  DeviceInfo info = team.lead().info();
  info.id = team.id();
  info.backend = info.name = "";
  for (const Device& device : team.devices()) {
    const bool is_first = info.backend.empty();
    if (&device != &team.lead() && device.info().kind == info.kind) {
      info.traits.compute_units += device.traits().compute_units;
    }
    info.backend += (is_first ? "" : "+") + device.info().backend;
    info.name += (is_first ? "" : " + ") + device.info().name;
  }
  return info;
}

void require_spreadable(const workloads::Workload& workload) {
  const auto spreads = [](const workloads::Workload& one) { return one.halo || one.spreads; };
  if (spreads(workload)) return;
  std::string others;
  for (const workloads::Workload& other : program().workloads) {
    if (!spreads(other)) continue;
    others += (others.empty() ? "; those that spread over several are " : ", ") + other.name;
  }
  throw UsageError(fmt::format("{} runs on one device in one process{}", workload.name, others));
}

std::vector<std::string> texts_of(const Ranks& ranks, const std::string& own) {
  const std::vector<char> all = ranks.gather(std::span(own.c_str(), own.size() + 1));
  return split_list({all.data(), all.size() - 1}, '\0');
}

void require_agreement(const Ranks& ranks, const std::string& text, std::string_view what) {
  const std::vector<std::string> all = texts_of(ranks, text);
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    if (all[rank] == all[0]) continue;
    throw UsageError(fmt::format("the ranks differ in {}: rank 0 has '{}', and rank {} has '{}'",
                                 what, all[0], rank, all[rank]));
  }
}

void require_same_request(const Ranks& ranks, const Settings& settings) {
  const workloads::Request& request = settings.request;
  for (const std::string& path : request.files) {
    if (ranks.count() == 1 || (path != "-" && !io::is_stream(path))) continue;
    throw UsageError(path + ": each rank reads the input, so save this stream to a file");
  }
  std::string text =
      fmt::format("{} --seed {} --math {} {}", settings.workloads[0]->name, request.seed,
                  name_of(settings.device_options.math),
                  request.files.empty() ? "--size " + request.size
                                        : fmt::format("{} files", request.files.size()));
  for (const auto& [name, value] : settings.workload_options) {
    text += fmt::format(" --{} {}", name, value);
  }
  if (request.precision) {
    text +=
        request.precision == workloads::Precision::f32 ? " --precision f32" : " --precision f64";
  }
  for (const auto& [option, path] : {std::pair(" -o ", settings.output),
                                     {" --plot ", settings.plot},
                                     {" --expect ", settings.expected}}) {
    if (!path.empty()) text += option + path;
  }
  require_agreement(ranks, text, "their options");
}

void gather_warnings(const Ranks& ranks, io::Warnings& warnings) {
  if (ranks.count() == 1) return;
  const std::vector<std::string> all =
      texts_of(ranks, fmt::to_string(fmt::join(warnings, std::string_view("\0", 1))));
  warnings = ranks.index() == 0 ? all : io::Warnings();
  std::erase(warnings, "");
}

std::vector<Contribution> contributions_to(const Spread& spread) {
  const Team& team = spread.team();
  std::string ids;
  for (const Device& device : team.devices()) ids += (ids.empty() ? "" : "+") + device.info().id;
  const std::vector<Share> shares = team.ranks().gather(spread.shares());
  std::vector<Contribution> all;
  int rank = 0;
  for (const std::string& of_rank : texts_of(team.ranks(), ids)) {
    for (const std::string& id : split_list(of_rank, '+'))
      all.push_back({rank, id, shares[all.size()]});
    ++rank;
  }
  return all;
}

int fail_with(const std::exception& error) {
  const int code = exit_code_for(error);
  try {
    if (const Ranks ranks = Ranks::world(); ranks.count() > 1) {
      const std::string place = ranks.index() == 0 ? "" : fmt::format("rank {}: ", ranks.index());
      ranks.abort(fmt::format("{}: {}{}", program().name, place, describe(error)), code);
    }
  } catch (const UnavailableError&) {
    // Without MPI, it is the launcher that ends the others once the first rank has spoken.
    if (Ranks::launched_index() != 0) std::this_thread::sleep_for(std::chrono::seconds(10));
  }
  say(describe(error));
  return code;
}

}  // namespace crosslane::tool
