#include "workloads/images/problem.hpp"

#include <cstdlib>

#include <crosslane/compare/random.hpp>
#include "workloads/framework/host_memory.hpp"
#include "workloads/io/images/image.hpp"

namespace crosslane::workloads::images {

template <class Sample>
void ImageProblem<Sample>::write(const std::string& path, io::Warnings& warnings) const {
  require_host_memory(1.0 * made_.samples.size() * sizeof(Sample));
  const io::Image image{
      static_cast<std::size_t>(made_.width), static_cast<std::size_t>(made_.height),
      static_cast<std::size_t>(made_.channels), static_cast<std::uint32_t>(made_.max_value),
      std::vector<Sample>(made_.samples.begin(), made_.samples.end())};
  io::write_image(path, image, warnings);
}

template <class Sample>
Facts ImageProblem<Sample>::facts_for(double operations_per_pixel, int passes) const {
  const double pixels = 1.0 * made_.pixels() * passes;
  const double samples = 1.0 * (given_.samples.size() + made_.samples.size()) * passes;
  return {std::to_string(given_.width) + "x" + std::to_string(given_.height),
          sizeof(Sample) == 1 ? "u8" : "u16",
          {samples * sizeof(Sample), pixels * operations_per_pixel, pixels / 1e9, "G pixels/s"}};
}

template <class Sample>
Hasher ImageProblem<Sample>::hash_of_given() const {
  Hasher hasher;
  return hasher.add_array(given_.samples)
      .add(given_.width)
      .add(given_.channels)
      .add(given_.max_value);
}

template <class Sample>
void RowProblem<Sample>::serial_step(Progress& progress) {
  Picture<Sample>& made = this->made_;
  for (std::int64_t y = 0; y < made.height; ++y) {
    reference_row(y, &made.samples[y * made.row_samples()]);
    progress.report(y + 1, made.height);
  }
}

template <class Sample>
Verdict RowProblem<Sample>::check(Rounding rounding) {
  const Picture<Sample>& made = this->made_;
  // A library's rounding makes nearly every sample differ, and each of those takes longer.
  const std::int64_t affordable_pixels = rounding == Rounding::defined ? 1 << 25 : 1 << 21;
  const std::vector<std::size_t> rows =
      Random(this->seed_, 2).sample(made.height, 2 + affordable_pixels / made.width);
  Verdict verdict = worst_error(rows.size(), 8, levels_allowed(rounding), [&](std::size_t k) {
    std::vector<Sample> right(made.row_samples());
    reference_row(rows[k], right.data());
    const Sample* const got = made.row(rows[k]);
    int worst = 0;
    for (std::size_t i = 0; i < right.size(); ++i) {
      const int difference = std::abs(got[i] - right[i]);
      if (difference > worst) worst = std::max(worst, error_of(i, rows[k], difference, rounding));
    }
    return worst;
  });
  verdict.sampled = std::ssize(rows) < made.height;
  return verdict;
}

template class ImageProblem<std::uint8_t>;
template class ImageProblem<std::uint16_t>;
template class RowProblem<std::uint8_t>;
template class RowProblem<std::uint16_t>;

}  // namespace crosslane::workloads::images
