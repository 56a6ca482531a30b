#pragma once

#include "workloads/framework/hash.hpp"
#include "workloads/images/picture.hpp"

namespace crosslane::workloads::images {

/// A problem that makes one image from another.
template <class Sample>
class ImageProblem : public Problem {
 public:
  static constexpr bool makes_gray = false;

  std::span<std::byte> step_output() override { return made_.samples.bytes(); }
  void write(const std::string& path, io::Warnings& warnings) const override;

 protected:
  /// `made_layout` gives the layout of the result from that of `given`, where they differ.
  ImageProblem(const Request& request, Picture<Sample> given,
               const std::function<Layout(const Layout&)>& made_layout = std::identity{})
      : seed_(request.seed), given_(std::move(given)), made_(made_layout(given_)) {}

  /// For a step that reads the one image and writes the other `passes` times.
  [[nodiscard]] Facts facts_for(double operations_per_pixel, int passes = 1) const;
  [[nodiscard]] Hasher hash_of_given() const;

  std::uint64_t seed_;
  Picture<Sample> given_, made_;
};

/// One whose reference makes each row by itself.
template <class Sample>
class RowProblem : public ImageProblem<Sample> {
 public:
  void serial_step(Progress& progress) override;
  Verdict check(Rounding rounding) override;

 protected:
  using ImageProblem<Sample>::ImageProblem;

  virtual void reference_row(std::int64_t y, Sample* row) const = 0;

  [[nodiscard]] virtual int levels_allowed(Rounding /*rounding*/) const { return 0; }

  /// The error of the made image's `sample` in row `y`, which differs from the reference's.
  [[nodiscard]] virtual int error_of(std::int64_t /*sample*/, std::int64_t /*y*/, int difference,
                                     Rounding /*rounding*/) const {
    return difference;
  }
};

extern template class ImageProblem<std::uint8_t>;
extern template class ImageProblem<std::uint16_t>;
extern template class RowProblem<std::uint8_t>;
extern template class RowProblem<std::uint16_t>;

}  // namespace crosslane::workloads::images
