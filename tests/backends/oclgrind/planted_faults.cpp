// Runs a kernel with the fault that the argument names, or with none.

#include <crosslane/crosslane.hpp>

namespace xl = crosslane;

int main(int argc, char** argv) {
  const std::string fault = argc > 1 ? argv[1] : "";
  const auto reverse = [&](xl::Out<int> cells) {
    const xl::Group group(64);
    const xl::Shared<int> tile(64);
    tile[group.item()] = group.item();
    if (fault != "shared-race") group.barrier();
    const xl::Index place = fault == "global-race" ? xl::Index(group.item()) : xl::item();
    const xl::Value<int> value = tile[63 - group.item()];
    // By way of memory, since a launch refuses an overrun that it can foresee.
    cells[fault == "bounds" ? place + value + group.item() - 62 : place] = value;
  };
  const auto device = xl::Device::open("opencl");
  device.launch(xl::Kernel{"reverse", reverse}, 128, device.buffer<int>(128));
  device.finish();
}
