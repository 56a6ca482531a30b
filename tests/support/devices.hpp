#pragma once

#include <crosslane/device.hpp>

#include <functional>
#include <string>
#include <vector>

namespace crosslane::testing {

/// The devices under test, by the names that `Device::open` takes: every device present, and the
/// interpreter in each of its forms. CROSSLANE_TEST_DEVICES, a list such as "cuda,opencl:1",
/// replaces them; there a bare backend stands for all its devices, and an absent one is an error.
/// The first call prints what runs, and what is skipped and why.
const std::vector<std::string>& device_names();

/// Those devices, in the same order, opened once with the default options.
const std::vector<Device>& devices();

/// Runs `test` on each device. Failed assertions name the device, and an exception fails the test
/// case without keeping the other devices from their turn.
void for_each_device(const std::function<void(const Device&)>& test);

/// The same, on devices opened anew with `options`.
void for_each_device(const DeviceOptions& options, const std::function<void(const Device&)>& test);

/// The same, with the interpreters in their lenient forms: for kernels that divide by zero.
void for_each_lenient_device(const std::function<void(const Device&)>& test);

}  // namespace crosslane::testing
