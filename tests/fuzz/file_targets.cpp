#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "tests/fuzz/targets.hpp"
#include "workloads/io/arrays/signal.hpp"
#include "workloads/io/arrays/sparse.hpp"
#include "workloads/io/arrays/table.hpp"
#include "workloads/io/images/codecs.hpp"
#include "workloads/io/images/samples.hpp"

namespace crosslane::fuzz {
namespace {

/// The bytes as a file, if it has that format. So each target stays with its reader.
io::Input input_of(const std::string& bytes, io::Format format) {
  io::Input input = io::load_input(file_with(bytes));
  if (input.format != format) input.fail("another format");
  return input;
}

void check_array(io::Array array) {
  io::Warnings warnings;
  const std::size_t size = array.size();
  expect(!array.shape.empty() && array.take<float>(warnings).size() == size);
}

void check_sparse(const io::SparseMatrix& matrix) {
  const std::size_t entries = matrix.values.size();
  expect(matrix.row_indices.size() == entries && matrix.column_indices.size() == entries);
  const auto place = [&](std::size_t k) {
    return std::pair(matrix.row_indices[k], matrix.column_indices[k]);
  };
  for (std::size_t k = 0; k < entries; ++k) {
    expect(place(k).first < matrix.rows && place(k).second < matrix.columns);
    expect(k == 0 || place(k - 1) < place(k));
  }
  if (!matrix.first_empty_row()) expect(matrix.row_starts().back() == entries);
  if (matrix.rows * matrix.columns <= 1 << 12) check_array(matrix.to_dense());
}

void table(const std::string& bytes) {
  const std::string path = input_of(bytes, io::Format::text).path;
  const io::ReadOptions options{.decimal_comma = bytes.size() % 4 == 3,
                                .first_row = static_cast<io::FirstRow>(bytes.size() % 7 % 3)};
  io::Warnings warnings;
  const io::Table table = io::read_table(path, options, warnings);
  for (const io::Table::Column& column : table.columns) {
    std::visit([&](const auto& values) { expect(values.size() == table.rows); }, column.values);
  }
  expect(table.find("x").value_or(0) <= table.columns.size());
  check_array(io::read_array(path, options, warnings));
}

void matrix_market(const std::string& bytes) {
  io::Warnings warnings;
  const io::Matrix matrix = io::read_matrix(input_of(bytes, io::Format::matrix_market).path,
                                            {.decimal_comma = bytes.size() % 4 == 3}, warnings);
  if (const auto* sparse = std::get_if<io::SparseMatrix>(&matrix)) return check_sparse(*sparse);
  check_array(std::get<io::Array>(matrix));
}

void npy(const std::string& bytes) {
  const std::string path = input_of(bytes, io::Format::npy).path;
  io::Warnings warnings;
  check_array(io::read_signal(path, {}, warnings).samples);
  accepts([&] { static_cast<void>(io::read_table(path, {}, warnings)); });
}

template <io::Format Kind>
void image(const std::string& bytes) {
  io::Warnings warnings;
  const io::Image image = io::decode_image(input_of(bytes, Kind), warnings);
  expect(image.width > 0 && image.height > 0 && image.channels >= 1 && image.channels <= 4);
  expect(image.is_16_bit() == (image.max_value > 255));
  std::visit([&](const auto& samples) { expect(samples.size() == image.sample_count()); },
             image.samples);
  if (image.sample_count() > 1 << 10) return;
  const io::Image again = io::read_image(file_with(io::encode_pam(image)), warnings);
  expect(again.samples == image.samples && again.width == image.width);
}

template <io::Format Kind>
void samples(const std::string& bytes) {
  io::Warnings warnings;
  io::Samples samples = io::read_samples(input_of(bytes, Kind).path, {}, warnings);
  if (!samples.alpha.empty()) {
    expect(samples.alpha.size() == samples.values.shape.at(0) * samples.values.shape.at(1));
  }
  check_array(std::move(samples.values));
}

void exif(const std::string& bytes) {
  const std::vector<std::uint8_t> stored{1, 2, 3, 4, 5, 6};
  std::vector<std::uint8_t> upright = stored;
  io::Image shape{3, 2, 1};
  io::turn_upright(shape, upright, io::exif_orientation(bytes));
  expect(std::ranges::is_permutation(upright, stored));
}

}  // namespace

std::string file_with(std::string_view bytes) {
  static const int file = memfd_create("input", MFD_CLOEXEC);
  expect(pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  expect(ftruncate(file, std::ssize(bytes)) == 0);
  return "/proc/self/fd/" + std::to_string(file);
}

std::vector<Target> file_targets() {
  return {{"table", table},
          {"matrix-market", matrix_market},
          {"npy", npy},
          {"pnm", image<io::Format::pnm>},
          {"png", image<io::Format::png>},
          {"jpeg", image<io::Format::jpeg>},
          {"exif", exif},
          {"radiance", samples<io::Format::radiance>},
          {"pfm", samples<io::Format::pfm>},
          {"openexr", samples<io::Format::openexr>},
          {"sound", samples<io::Format::sound>}};
}

}  // namespace crosslane::fuzz
