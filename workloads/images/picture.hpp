#pragma once

// Where the image workloads get their input, and the options that they share.

#include <crosslane/border.hpp>

#include <variant>

#include "workloads/framework/host_array.hpp"
#include "workloads/framework/problem.hpp"
#include "workloads/images/layout.hpp"

namespace crosslane::workloads::images {

template <class Sample>
struct Picture : Layout {
  /// All black.
  explicit Picture(const Layout& layout) : Layout(layout), samples(pixels() * channels) {}

  [[nodiscard]] const Sample* row(std::int64_t y) const { return &samples[y * row_samples()]; }

  HostArray<Sample> samples;
};

using AnyPicture = std::variant<Picture<std::uint8_t>, Picture<std::uint16_t>>;

/// The request's file, or a seeded image if memory holds that and the result. Throws `UsageError`.
[[nodiscard]] AnyPicture load_picture(const Request& request, bool makes_gray,
                                      io::Warnings& warnings);

/// Makes a `Typed<Sample>` from the request, its picture and `arguments`.
template <template <class> class Typed, class... Arguments>
std::unique_ptr<Problem> load_problem(const Request& request, io::Warnings& warnings,
                                      const Arguments&... arguments) {
  return std::visit(
      [&]<class Sample>(Picture<Sample>&& picture) -> std::unique_ptr<Problem> {
        return std::make_unique<Typed<Sample>>(request, std::move(picture), arguments...);
      },
      load_picture(request, Typed<std::uint8_t>::makes_gray, warnings));
}

/// A workload from one image to another. The options of a generated image are added to `options`.
[[nodiscard]] Workload image_workload(std::string name, std::string summary,
                                      std::vector<Option> options, decltype(Workload::load) load);

[[nodiscard]] Option border_option(Border default_border);
[[nodiscard]] Border border_of(const Options& options);

/// The result of a run that made such an image.
[[nodiscard]] Result result_of(const Layout& layout);

}  // namespace crosslane::workloads::images
