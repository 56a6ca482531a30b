#include "compare/program/culprit.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace crosslane::tool::programs {
namespace {

using observation::Snapshot;
using observation::Window;
using observation::Writer;

/// By kernel. A round looks at a few launches of each, and the next between two of those.
using Windows = std::map<std::uint64_t, Window>;

std::vector<Window> thinned(const Windows& windows) {
  constexpr std::int64_t most_steps = 32;
  std::vector<Window> list;
  for (auto [kernel, window] : windows) {
    window.stride =
        std::max<std::int64_t>((window.last - window.first + most_steps - 1) / most_steps, 1);
    list.push_back(window);
  }
  return list;
}

Windows whole_run(const Observations& run) {
  Windows windows;
  for (const Total& total : run.totals) {
    if (total.label.activity != observation::Activity::kernel) continue;
    Window& window = windows[total.label.kernel];
    window = {.kernel = total.label.kernel, .last = std::max(window.last, total.count - 1)};
  }
  return windows;
}

/// The earliest output that differs among those from which the `wanted` ones were made. It does not
/// look behind one that agrees: a library's partial sums may differ where their total does not.
std::optional<std::size_t> trace_back(const std::vector<Snapshot>& snapshots,
                                      const std::vector<Match>& matches, std::set<Writer> wanted) {
  std::optional<std::size_t> earliest;
  for (std::size_t k = snapshots.size(); k-- > 0;) {
    const Snapshot& output = snapshots[k];
    if (output.what != Snapshot::Of::output) continue;
    // It stands for the later launches that have no snapshot.
    const auto stands_for = [&](const Writer& one) {
      return one.kernel == output.writer.kernel && one.argument == output.writer.argument &&
             one.launch >= output.writer.launch;
    };
    if (std::erase_if(wanted, stands_for) == 0 || matches[k].agrees()) continue;
    wanted.insert(output.sources.begin(), output.sources.end());
    if (matches[k].differs()) earliest = k;
  }
  return earliest;
}

std::set<Writer> behind_first_bad_read(const std::vector<Snapshot>& snapshots,
                                       const std::vector<Match>& matches) {
  for (std::size_t k = 0; k < snapshots.size(); ++k) {
    if (snapshots[k].what != Snapshot::Of::output && matches[k].differs())
      return {snapshots[k].sources.begin(), snapshots[k].sources.end()};
  }
  return {};
}

/// To each kernel's two snapshots that lie around the suspect.
void narrow(Windows& windows, const std::vector<Snapshot>& snapshots, std::size_t suspect) {
  const Writer& suspected = snapshots[suspect].writer;
  for (std::size_t k = 0; k < snapshots.size(); ++k) {
    const Writer& writer = snapshots[k].writer;
    if (snapshots[k].what != Snapshot::Of::output) continue;
    Window& window = windows[writer.kernel];
    const bool is_suspected =
        writer.kernel == suspected.kernel && writer.launch == suspected.launch;
    if (k < suspect && !is_suspected) {
      window.first = std::max(window.first, writer.launch);
    } else {
      window.last = std::min(window.last, writer.launch);
    }
  }
}

}  // namespace

std::optional<Culprit> find_culprit(Runner& runner, const Observations& first_run,
                                    const std::string& first, const std::string& other,
                                    Tolerance tolerance) {
  constexpr int most_rounds = 6;
  Windows windows = whole_run(first_run);
  std::optional<Culprit> culprit;
  for (int round = 0; round < most_rounds; ++round) {
    observation::Request request = runner.request_for(observation::Purpose::follow, first);
    request.windows = thinned(windows);
    const Outcome expected = runner.run(request);
    request.device = other;
    const Outcome found = runner.run(request);
    const std::vector<Snapshot>& snapshots = expected.snapshots;
    const std::vector<Match> matches = match_snapshots(expected, found, tolerance);
    const std::optional<std::size_t> suspect =
        trace_back(snapshots, matches,
                   culprit ? std::set{culprit->writer} : behind_first_bad_read(snapshots, matches));
    if (!suspect) break;
    const Snapshot& output = snapshots[*suspect];
    const Match& match = matches[*suspect];
    culprit = {expected.name_of(output.writer.kernel), output.writer,
               describe_deviation(match.deviation, output, *match.found)};
    if (std::ranges::all_of(request.windows, [](const Window& one) { return one.stride == 1; }))
      break;
    narrow(windows, snapshots, *suspect);
  }
  return culprit;
}

}  // namespace crosslane::tool::programs
