#include "workloads/images/picture.hpp"

#include <crosslane/error.hpp>

namespace crosslane::workloads::images {
namespace {

/// In the order of `Border`.
constexpr std::array border_names{"clamp", "mirror", "wrap", "zero"};

Source source_of(Setup& setup) {
  if (!setup.has_files()) {
    const Extent size = setup.extent();
    if (size.x == 0 || size.y == 0) setup.refuse_sizes("an image needs a pixel");
    return {{size.x, size.y, static_cast<int>(setup.integer("channels", 1, 4)),
             (1 << setup.integer("sample-bits", 8, 16)) - 1}};
  }
  for (const std::string option : {"channels", "sample-bits"}) {
    if (setup.has(option)) {
      throw UsageError("--" + option + " shapes a generated image, not one from a file");
    }
  }
  io::Image image = io::read_image(setup.file("IMAGE"), setup.warnings());
  return {{static_cast<std::int64_t>(image.width), static_cast<std::int64_t>(image.height),
           static_cast<int>(image.channels), static_cast<int>(image.max_value)},
          std::move(image)};
}

}  // namespace

Workload image_workload(Workload workload, ImageSetup of_8_bits, ImageSetup of_16_bits) {
  workload.setup = [narrow = std::move(of_8_bits), wide = std::move(of_16_bits)](Setup& setup) {
    const Source source = source_of(setup);
    (source.max_value > 255 ? wide : narrow)(setup, source);
  };
  workload.size = "1920x1080";
  workload.size_meaning = "WxH pixels";
  workload.files = {"IMAGE"};
  workload.options.push_back(
      {"channels", "C", "3", "The channels of a generated image, from 1 to 4"});
  workload.options.push_back(
      {"sample-bits", "B", "8", "The depth of a generated image", {"8", "16"}});
  workload.check_output = io::check_image_output;
  return workload;
}

Option border_option(Border default_border) {
  return {"border",
          "MODE",
          border_names[static_cast<std::size_t>(default_border)],
          "What lies outside the image",
          {border_names.begin(), border_names.end()}};
}

Border border_of(const Setup& setup) {
  const std::string name = setup.text("border");
  return static_cast<Border>(std::find(border_names.begin(), border_names.end(), name) -
                             border_names.begin());
}

}  // namespace crosslane::workloads::images
