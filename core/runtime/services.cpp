#include "core/runtime/services.hpp"

#include "core/runtime/disk_cache.hpp"
#include "core/runtime/modules.hpp"

namespace crosslane::runtime {

std::vector<DeviceInfo> devices_of(std::string_view backend) {
  return find_module(backend).loaded().devices();
}

std::string cached_binary(std::string_view key, const std::function<std::string()>& compile) {
  std::optional<std::string> binary = find_cached(key);
  if (!binary) store_cached(key, binary.emplace(compile()));
  return *binary;
}

}  // namespace crosslane::runtime
