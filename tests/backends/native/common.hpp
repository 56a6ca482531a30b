#pragma once

#include <crosslane/crosslane.hpp>
#include <crosslane/native.hpp>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/skip.hpp"

namespace crosslane::testing {

using Floats = std::vector<float>;

inline const Kernel twice{"twice",
                          [](Out<float> to, In<float> from) { to[item()] = 2 * from[item()]; }};

/// Runs `test` on each device of `backend` that is under test, or says that there is none.
inline void for_each_native(const std::string& backend,
                            const std::function<void(const Native&)>& test) {
  bool found = false;
  for (const std::string& name : device_names()) {
    if (!name.starts_with(backend)) continue;
    INFO("on ", name);
    test(Native(backend, Device::open(name)));
    found = true;
  }
  if (!found) skip("no device of " + backend + " is under test");
}

template <class Action>
void check_refused(Action action, const std::string& reason, Location where = Location::current()) {
  check_mentions(usage_error([&] { static_cast<void>(action()); }), reason, where);
}

inline void check_overlap(const Device& device, const Buffer<float>& to, const Buffer<float>& from,
                          Location where = Location::current()) {
  check_refused([&] { device.launch(twice, 1, to, from); }, "overlap", where);
}

}  // namespace crosslane::testing
