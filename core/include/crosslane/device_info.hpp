#pragma once

#include <crosslane/traits.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace crosslane {

enum class DeviceKind : std::uint8_t { cpu, gpu };

struct DeviceInfo {
  /// "backend:index", as `Device::open` takes it.
  std::string id;
  std::string backend;
  /// The device's number within its backend.
  int index = 0;
  std::string name;
  DeviceKind kind = DeviceKind::cpu;
  /// The driver and the compiler of kernels, with their versions, and the compiler's options.
  std::string driver;
  std::string compiler;
  std::string compiler_options;
  std::int64_t memory_bytes = 0;
  std::int64_t max_buffer_bytes = 0;
  /// The last level of cache; 0 if unknown.
  std::int64_t cache_bytes = 0;
  /// True where `Device::wrap` works.
  bool shares_host_memory = false;
  /// True for an interpreter, which is for finding faults and is never chosen unasked.
  bool simulated = false;
  /// True for a GPU that is part of the processor, and so likely slower than one on a card.
  bool integrated = false;
  Traits traits;
};

struct UnavailableBackend {
  std::string backend;
  /// Why it has no device, and what would cure that.
  std::string reason;
};

struct DeviceList {
  /// In the order in which "auto" tries them: GPUs first, and of those the discrete ones.
  std::vector<DeviceInfo> devices;
  std::vector<UnavailableBackend> unavailable;
};

/// Every device of every backend. This starts all their drivers.
DeviceList list_devices();

}  // namespace crosslane
