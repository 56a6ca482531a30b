// Gives an observed program the device, the options and the observer that the tool asks for.

#include "core/runtime/ir_target.hpp"
#include "core/runtime/observe/observers.hpp"
#include "core/runtime/observe/understudy.hpp"
#include "core/runtime/services.hpp"
#include "core/runtime/state.hpp"
#include "core/support/environment.hpp"

#include <unistd.h>

namespace crosslane::runtime {
namespace {

using observation::Channel;
using observation::Purpose;

std::shared_ptr<detail::DeviceState> with_observer(std::shared_ptr<detail::DeviceState> device,
                                                   bool by_default) {
  Channel& channel = *Channel::get();
  const auto make = channel.request().purpose == Purpose::time ? observation::make_timer
                                                               : observation::make_witness;
  channel.board().process = getpid();
  device->observer = make(channel, *device, by_default);
  device->main_queue->observe(device->observer.get());
  return device;
}

void apply(const observation::Request& request, DeviceOptions& options) {
  options.math = request.math.value_or(options.math);
  if (request.threads > 0) options.threads = request.threads;
  options.use_tuning_file = options.use_tuning_file && request.use_tuning_file;
  for (const Tunable& tunable : request.tunables) {
    std::erase_if(options.tunables, [&](const Tunable& own) { return own.name == tunable.name; });
    options.tunables.push_back(tunable);
  }
}

std::shared_ptr<detail::DeviceState> open_understudy(const observation::Request& request,
                                                     const DeviceOptions& options) {
  using Goal = KernelStore::Goal;
  const std::string& architecture = request.architecture;
  backend::Target target = request.target == ir_target_name
                               ? ir_target(architecture)
                               : find_module(request.target).present().target(architecture);
  return detail::DeviceState::open(observation::make_understudy(std::move(target), options),
                                   options,
                                   architecture.empty() ? Goal::keep_source : Goal::keep_binary);
}

}  // namespace

bool is_observed() { return Channel::get() != nullptr; }

std::shared_ptr<detail::DeviceState> open_observed(std::string_view name, DeviceOptions options) {
  const observation::Request& request = Channel::get()->request();
  apply(request, options);
  if (request.purpose == Purpose::emit)
    return with_observer(open_understudy(request, options), true);
  if (name.empty()) name = support::environment_value("CROSSLANE_BACKEND");
  if (name.empty() || name == "auto") name = request.device;
  return with_observer(
      detail::DeviceState::open(open_named(name, options), options, KernelStore::Goal::run),
      name == request.device);
}

std::shared_ptr<detail::DeviceState> observed(std::shared_ptr<detail::DeviceState> device) {
  return is_observed() ? with_observer(std::move(device), false) : std::move(device);
}

}  // namespace crosslane::runtime
