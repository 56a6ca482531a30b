#include "compare/commands/expectation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <crosslane/error.hpp>

#include <algorithm>
#include <random>

#include "compare/cli/program.hpp"
#include "workloads/framework/deviation.hpp"
#include "workloads/io/arrays/signal.hpp"
#include "workloads/io/images/image.hpp"
#include "workloads/io/output_file.hpp"
#include "workloads/io/publishing.hpp"

namespace crosslane::tool {
namespace expectation {

using Kind = Expectation::Kind;
using Contents = Expectation::Contents;
using Shape = std::vector<std::size_t>;

Contents numbers_in(io::Array array) {
  return {array.holds_integers() ? Kind::integers : Kind::reals, array.shape,
          std::move(array.values)};
}

Contents pixels_in(io::Image image) {
  Contents contents{Kind::image, {image.height, image.width, image.channels}};
  std::visit([&](auto& samples) { contents.values = std::move(samples); }, image.samples);
  contents.white = image.max_value;
  return contents;
}

Contents bytes_in(const std::string& path) {
  const std::string bytes = io::read_bytes(path);
  io::require_memory(path, "comparing it", 3.0 * bytes.size());
  return {Kind::bytes, {bytes.size()}, std::vector<std::uint8_t>(bytes.begin(), bytes.end())};
}

Contents contents_of(const std::string& path, const io::ReadOptions& options,
                     io::Warnings& warnings) {
  const io::Input input = io::load_input(path);
  switch (input.format) {
    case io::Format::png:
    case io::Format::jpeg:
    case io::Format::pnm: return pixels_in(io::decode_image(input, warnings));
    case io::Format::sound: {
      io::Array samples = io::parse_signal(input, options, warnings).samples;
      return {Kind::sound, samples.shape, std::move(samples.values)};
    }
    case io::Format::npy: return numbers_in(io::parse_signal(input, options, warnings).samples);
    default: break;
  }
  Contents contents = numbers_in(io::parse_array(input, options, warnings));
  contents.is_table = true;
  return contents;
}

std::string temporary_stem() {
  const char* folder = std::getenv("TMPDIR");
  std::random_device random;
  return fmt::format("{}/crosslane-result-{:08x}{:08x}", folder && *folder ? folder : "/tmp",
                     random(), random());
}

bool can_write(const workloads::Workload& workload, const std::string& path) {
  try {
    workloads::check_output(workload, path);
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

/// Images and sound keep the expected file's format, which may decide their channels and depth.
std::string ending_for(Kind kind, const std::string& path) {
  if (kind == Kind::image) return io::is_image_output(path) ? io::extension_of(path) : ".png";
  if (kind == Kind::sound) return io::is_sound_output(path) ? io::extension_of(path) : ".wav";
  return ".npy";
}

std::size_t count_of(const Contents& contents) { return io::Array{.shape = contents.shape}.size(); }

Shape without_ones(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

/// In a table, the later extents share a row: the parts of a complex number, for example.
bool shapes_agree(const Contents& got, const Contents& expected) {
  if (got.kind == Kind::image) return got.shape == expected.shape && got.white == expected.white;
  if (without_ones(got.shape) == without_ones(expected.shape)) return true;
  const io::Array folded{.shape = got.shape};
  return expected.is_table && Shape{folded.rows(), folded.columns()} == expected.shape;
}

std::string shape_text(const Contents& contents) {
  const Shape& shape = contents.shape;
  if (contents.kind == Kind::bytes) return fmt::format("{} bytes", shape[0]);
  if (contents.kind != Kind::image) return "the shape " + io::describe_shape(shape);
  return fmt::format("{}x{} pixels with {} channel{} of 0 to {}", shape[1], shape[0], shape[2],
                     shape[2] == 1 ? "" : "s", contents.white);
}

std::string place_text(const Contents& contents, std::size_t index) {
  const bool is_image = contents.kind == Kind::image;
  Shape place = is_image ? contents.shape : without_ones(contents.shape);
  for (std::size_t axis = place.size(); axis-- > 0;) {
    const std::size_t extent = place[axis];
    place[axis] = index % extent + 1;
    index /= extent;
  }
  if (is_image) return fmt::format("row {}, column {}, channel {}", place[0], place[1], place[2]);
  if (place.size() == 2) return fmt::format("row {}, column {}", place[0], place[1]);
  return fmt::format("{} {}", contents.kind == Kind::bytes ? "byte" : "number",
                     place.empty() ? "1" : fmt::to_string(fmt::join(place, ", ")));
}

/// The mean magnitude of each column of a narrow table, whose columns may differ in their units.
/// So may the `members` of a struct. Otherwise one for all numbers: two columns are likely the
/// parts of complex ones.
std::vector<double> mean_magnitudes(const Contents& expected, std::size_t members) {
  constexpr std::size_t most_columns = 16;
  const Shape& shape = expected.shape;
  const bool is_narrow = shape.size() == 2 && shape[1] > 2 && shape[1] <= most_columns;
  std::vector<double> means(members > 0 ? members : is_narrow ? shape[1] : 1);
  for (std::size_t column = 0; column < means.size(); ++column) {
    means[column] =
        workloads::mean_magnitude(count_of(expected) / means.size(), [&](std::size_t row) {
          return static_cast<double>(io::number_at(expected.values, row * means.size() + column));
        });
  }
  return means;
}

double bound_for(Kind kind, const workloads::Problem& problem) {
  if (problem.result().tolerance) return *problem.result().tolerance;
  if (kind == Kind::reals) return workloads::usual_tolerance(problem.facts().type);
  // One step of 16-bit sound.
  return kind == Kind::sound ? 0x1p-15 : 0;
}

}  // namespace expectation

Expectation::Expectation(const Settings& settings, const workloads::Workload& workload,
                         io::Warnings& warnings)
    : path_(settings.expected),
      within_(settings.expect_within),
      result_path_(expectation::temporary_stem()) {
  if (within_.value_or(0) < 0) throw UsageError("--expect-within takes a number from 0 up");
  io::check_writable(result_path_);
  // Only a result without a format can go to a file without an ending.
  if (expectation::can_write(workload, result_path_)) {
    expected_ = expectation::bytes_in(path_);
    return;
  }
  expected_ = expectation::contents_of(path_, settings.request.reading, warnings);
  result_path_ += expectation::ending_for(expected_.kind, path_);
  if (expectation::can_write(workload, result_path_)) return;
  const char* other = expected_.kind == Kind::sound ? "sound" : "numbers";
  throw UsageError(fmt::format("{}: the file holds {}, which {} does not give", path_,
                               expected_.kind == Kind::image ? "an image" : other, workload.name));
}

Expectation::Contents Expectation::result_of(const workloads::Problem& solved) const {
  if (auto mixed = solved.writes_by_itself() ? std::nullopt : mixed_numbers(solved.result());
      mixed && result_path_.ends_with(".npy")) {
    const bool has_reals = std::ranges::count(mixed->is_integer, false) > 0;
    return {.kind = has_reals ? Kind::reals : Kind::integers,
            .shape = mixed->numbers.shape,
            .values = std::move(mixed->numbers.values),
            .is_integer = has_reals ? mixed->is_integer : std::vector<bool>()};
  }
  // They would speak of a file that the user never sees.
  io::Warnings unheard;
  io::HeldOutputs never_named;
  solved.write(result_path_, unheard);
  const std::string written = never_named.readable_path(result_path_);
  return expected_.kind == Kind::bytes ? expectation::bytes_in(written)
                                       : expectation::contents_of(written, {}, unheard);
}

void Expectation::check(const workloads::Problem& solved, workloads::Result& result) const {
  const Contents got = result_of(solved);
  const auto fail = [&](const std::string& why) {
    result.failure += (result.failure.empty() ? "" : "; ") + why;
  };
  if (!expectation::shapes_agree(got, expected_)) {
    return fail(fmt::format("the result has {}, but {} has {}", expectation::shape_text(got), path_,
                            expectation::shape_text(expected_)));
  }

  const double bound = within_.value_or(expectation::bound_for(got.kind, solved));
  const std::vector<double> means = expectation::mean_magnitudes(expected_, got.is_integer.size());
  const auto is_real = [&](std::size_t i) {
    return got.kind == Kind::reals && (got.is_integer.empty() || !got.is_integer[i % means.size()]);
  };
  const std::size_t count = expectation::count_of(got);
  double worst = 0;
  std::size_t worst_at = 0;
  std::size_t beyond = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const long double found = io::number_at(got.values, i);
    const long double right = io::number_at(expected_.values, i);
    const double error = is_real(i)
                             ? workloads::relative_deviation(found, right, means[i % means.size()])
                             : workloads::absolute_deviation(found, right);
    if (error > bound) ++beyond;
    if (error <= worst) continue;
    worst = error;
    worst_at = i;
  }
  result.fields.emplace_back("expect_error", worst);
  result.fields.emplace_back("expect_within", bound);
  if (beyond == 0) return;
  fail(fmt::format(
      "the result differs from {} in {} of {} places, most at {}: it is {}, not {}. That is {} "
      "error of {:.3g}, and --expect-within is {:.3g}",
      path_, beyond, count, expectation::place_text(expected_, worst_at),
      io::spell_exactly(io::number_at(got.values, worst_at)),
      io::spell_exactly(io::number_at(expected_.values, worst_at)),
      is_real(worst_at) ? "a relative" : "an", worst, bound));
}

}  // namespace crosslane::tool
