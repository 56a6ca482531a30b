#include <algorithm>

#include "tests/conformance/common.hpp"

namespace conformance {

TEST_CASE("each backend is under test, or has a reason why it is not") {
  const xl::DeviceList list = xl::list_devices();
  for (const auto& [backend, reason] : list.unavailable) {
    CHECK_FALSE(reason.empty());
    xl::testing::skip(backend + ": " + reason);
  }
  for (const xl::DeviceInfo& info : list.devices) {
    const bool is_tested = std::ranges::any_of(xl::testing::devices(), [&](const auto& device) {
      return info.simulated ? device.info().simulated : device.info().id == info.id;
    });
    if (!is_tested) xl::testing::skip("CROSSLANE_TEST_DEVICES does not name " + info.id);
  }
  CHECK_FALSE(xl::testing::devices().empty());
}

}  // namespace conformance
