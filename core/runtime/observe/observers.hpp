#pragma once

#include "core/runtime/observe/channel.hpp"
#include "core/runtime/observer.hpp"

namespace crosslane::observation {

/// Times work by the device's clock, and does as little else as it can.
std::unique_ptr<runtime::DeviceObserver> make_timer(Channel& channel, detail::DeviceState& device,
                                                    bool by_default);

/// Takes snapshots, at whatever cost in time.
std::unique_ptr<runtime::DeviceObserver> make_witness(Channel& channel, detail::DeviceState& device,
                                                      bool by_default);

}  // namespace crosslane::observation
