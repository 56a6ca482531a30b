#include "backends/opencl/pocl.hpp"

#include <crosslane/detail/lifetime.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <list>

namespace crosslane::opencl {
namespace {

/// `setenv` may free the list of variables while another thread searches it. This leaves the old
/// list as it is, and keeps the new one for good.
void add_variable(const char* name, const char* value) {
  if (std::getenv(name) != nullptr) return;
  static auto& kept = detail::lasting(std::list<std::pair<std::string, std::vector<char*>>>());
  auto& [added, list] = kept.emplace_back();
  added = fmt::format("{}={}", name, value);
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry)
    list.push_back(*entry);
  list.insert(list.end(), {added.data(), nullptr});
  std::atomic_ref(environ).store(list.data(), std::memory_order_release);
}

}  // namespace

int pocl_version(cl_platform_id platform) {
  const auto text = [&](cl_platform_info name) {
    return query_text(cl().clGetPlatformInfo, platform, name);
  };
  if (text(CL_PLATFORM_NAME) != "Portable Computing Language") return 0;
  // As in "OpenCL 3.0 PoCL 5.0+debian".
  const std::string version = text(CL_PLATFORM_VERSION);
  const std::size_t name = version.find(' ', std::strlen("OpenCL "));
  const std::size_t number = std::min(version.find_first_of("0123456789", name), version.size());
  return static_cast<int>(std::strtol(&version[number], nullptr, 10));
}

void prepare_pocl(cl_platform_id platform) {
  const int version = pocl_version(platform);
  // PoCL calls setenv for this as it starts, which frees nothing if the variable is there.
  if (version > 0) add_variable("HWLOC_PLUGINS_PATH", "/dev/null");
  // On kernels with barriers the default method aborts (5, 6) or gives wrong results (5 to 7.1).
  if (version >= first_pocl_with_cbs) add_variable(pocl_method_variable, "cbs");
}

}  // namespace crosslane::opencl
