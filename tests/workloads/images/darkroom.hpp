#pragma once

#include <random>

#include "tests/workloads/job.hpp"
#include "workloads/io/images/image.hpp"

namespace crosslane::workloads {

using Levels = std::vector<int>;

inline Levels levels_of(const io::Image& image) {
  return std::visit([](const auto& samples) { return Levels(samples.begin(), samples.end()); },
                    image.samples);
}

/// A fixture for the workloads that make an image.
class Darkroom : public Workbench {
 public:
  Levels filtered(const Job& job, const Device& device) {
    solve(job, device, "out.pam");
    return levels_of(io::read_image(path("out.pam"), warnings));
  }

  /// A file of seeded 16-bit samples, half of which are white.
  std::string deep_image(std::size_t width, std::size_t height, std::size_t channels) {
    std::mt19937 random(5);
    std::vector<std::uint16_t> samples(width * height * channels);
    for (std::uint16_t& sample : samples) sample = random() % 2 == 0 ? 65535 : random();
    io::write_image(path("deep.png"), {width, height, channels, 65535, samples}, warnings);
    return path("deep.png");
  }

  /// Every device, and the serial code, must be within `levels` of the reference, and no more
  /// may pass.
  void check_within(int levels, const Job& job, const DeviceOptions& options = {}) {
    const auto problem = job.load(warnings);
    const auto check = [&](const Device& device) {
      CHECK(measure(*problem, device).error <= levels);
    };
    options.tunables.empty() ? testing::for_each_device(check)
                             : testing::for_each_device(options, check);
    Progress progress;
    problem->serial_step(progress);
    CHECK(problem->check(Rounding::defined).error == 0);
    step_output(*problem).back() ^= static_cast<std::byte>(levels + 1);
    CHECK_FALSE(problem->check(Rounding::defined).passed());
  }

  void check_exact(const Job& job, const DeviceOptions& options = {}) {
    check_within(0, job, options);
  }
};

}  // namespace crosslane::workloads
