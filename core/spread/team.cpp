#include "core/runtime/modules.hpp"
#include "core/runtime/selection.hpp"
#include "core/spread/team_state.hpp"
#include "core/support/environment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <thread>

namespace crosslane {
namespace {

struct Named {
  std::string name;
  std::optional<double> weight;
};

Named parse_member(std::string_view text, std::string_view names) {
  const std::size_t equals = text.find('=');
  Named named{std::string(text.substr(0, equals))};
  if (named.name.empty()) {
    throw UsageError(fmt::format("\"{}\" lacks a name; join devices as in cuda+openmp", names));
  }
  if (equals == std::string_view::npos) return named;
  double weight = 0;
  const auto [end, error] = std::from_chars(text.begin() + equals + 1, text.end(), weight);
  if (error != std::errc() || end != text.end() || !(weight >= 0 && weight <= 1e15)) {
    throw UsageError(fmt::format("\"{}\": a weight is a number from 0 to 1e15", text));
  }
  named.weight = weight;
  return named;
}

std::vector<Named> parse_members(std::string_view names) {
  std::vector<Named> members;
  for (std::size_t start = 0; start <= names.size();) {
    const std::size_t end = std::min(names.find('+', start), names.size());
    members.push_back(parse_member(names.substr(start, end - start), names));
    start = end + 1;
  }
  const auto weighted =
      std::ranges::count_if(members, [](const Named& one) { return one.weight.has_value(); });
  const bool all_zero = std::ranges::count(members, 0.0, &Named::weight) == weighted;
  if (weighted > 0 && (weighted < std::ssize(members) || all_zero)) {
    throw UsageError(fmt::format(
        "\"{}\": give each device a weight or none, and one of them a weight above 0", names));
  }
  return members;
}

bool names_one_device(std::string_view name) {
  return name.find(':') != std::string_view::npos && !name.ends_with(":gpu") &&
         !name.ends_with(":cpu");
}

/// Turn `turn` among the devices of the backend and the kind of `best`, which is turn 0.
Device in_turn(const Device& best, std::int64_t turn) {
  if (turn == 0 || best.info().simulated) return best;
  std::vector<DeviceInfo> like = runtime::devices_of(best.info().backend);
  std::erase_if(like, [&](const DeviceInfo& info) {
    return runtime::standing_of(info) != runtime::standing_of(best.info()) ||
           (best.options().needs_double && !info.traits.has_double);
  });
  return like.empty() ? best : Device::open(like[turn % std::ssize(like)].id, best.options());
}

/// Gives a CPU its part of the cores: beside the threads that drive GPUs, its own other mentions,
/// and the machine's other ranks.
void divide_cores(std::vector<Device>& devices, const Ranks& ranks) {
  const auto gpus = std::ranges::count(devices, DeviceKind::gpu,
                                       [](const Device& device) { return device.info().kind; });
  const bool was_told = !support::environment_value("OMP_NUM_THREADS").empty();
  const int of_rank = static_cast<int>(std::thread::hardware_concurrency()) / ranks.count_on_node();
  for (Device& device : devices) {
    const DeviceInfo info = device.info();
    if (info.kind != DeviceKind::cpu || info.simulated || was_told) continue;
    const auto mentions =
        std::ranges::count(devices, info.id, [](const Device& other) { return other.info().id; });
    const int cores = ranks.count_on_node() > 1 ? std::min(info.traits.compute_units, of_rank)
                                                : info.traits.compute_units;
    DeviceOptions options = device.options();
    options.threads = std::max(1, static_cast<int>((cores - gpus) / mentions));
    if (options.threads < info.traits.compute_units) device = Device::open(info.id, options);
  }
}

std::vector<std::size_t> order_best_first(const std::vector<Device>& devices) {
  if (devices.empty()) throw UsageError("a team needs a device");
  std::vector<std::size_t> order(devices.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) {
    const DeviceInfo& info = devices[index].info();
    return std::tuple(runtime::standing_of(info),
                      runtime::find_module(info.backend).loaded().rank(),
                      -info.traits.compute_units);
  });
  return order;
}

}  // namespace

detail::TeamState::TeamState(std::vector<Device> members, const Ranks& processes)
    : devices(std::move(members)),
      ranks(processes),
      best_first(order_best_first(devices)),
      crew(devices.size(), lead()) {}

Team::Team(std::vector<Device> devices, const Ranks& ranks)
    : state_(std::make_shared<detail::TeamState>(std::move(devices), ranks)) {}

Team Team::open(std::string_view names, const DeviceOptions& options, const Ranks& ranks) {
  if (names.empty()) names = support::environment_value("CROSSLANE_BACKEND");
  const std::vector<Named> members = parse_members(names.empty() ? "auto" : names);
  std::vector<Device> devices;
  std::vector<double> weights;
  for (auto member = members.begin(); member != members.end(); ++member) {
    const auto uses_before = [&](auto end) {
      return std::ranges::count(members.begin(), end, member->name, &Named::name);
    };
    const auto turn = ranks.index_on_node() * uses_before(members.end()) + uses_before(member);
    devices.push_back(
        in_turn(Device::open(member->name, options), names_one_device(member->name) ? 0 : turn));
    if (member->weight) weights.push_back(*member->weight);
  }
  if (options.threads == 0) divide_cores(devices, ranks);
  Team team(std::move(devices), ranks);
  team.state_->weights = std::move(weights);
  return team;
}

const std::vector<Device>& Team::devices() const { return state_->devices; }
const Ranks& Team::ranks() const { return state_->ranks; }
const Device& Team::lead() const { return state_->devices[state_->lead()]; }

std::string Team::id() const {
  std::string id;
  for (std::size_t i = 0; i < devices().size(); ++i) {
    id += (i == 0 ? "" : "+") + devices()[i].info().id;
    if (!state_->weights.empty()) id += fmt::format("={}", state_->weights[i]);
  }
  return id;
}

void Team::finish() const {
  for (const Device& device : devices()) device.finish();
}

double Team::compile_seconds() const {
  double seconds = -state_->overlapped_seconds;
  for (const Device& device : devices()) seconds += device.compile_seconds();
  return seconds;
}

}  // namespace crosslane
