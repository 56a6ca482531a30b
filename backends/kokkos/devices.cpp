#include "backends/kokkos/devices.hpp"

#include <fmt/core.h>

namespace crosslane::kokkos {

void describe_as_kokkos(DeviceInfo& info, int version, std::string_view space_name) {
  info.id = "kokkos:0";
  info.backend = "kokkos";
  info.index = 0;
  info.driver =
      fmt::format("Kokkos {}.{}.{} {}{}{}", version / 10000, version / 100 % 100, version % 100,
                  space_name, info.driver.empty() ? "" : ", ", info.driver);
}

void require_alive(const Space& space) {
  if (!space->is_alive()) throw UsageError("the device kokkos:0 has ended with Kokkos::finalize");
}

}  // namespace crosslane::kokkos
