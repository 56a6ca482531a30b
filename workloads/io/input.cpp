#include "workloads/io/input.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include <crosslane/error.hpp>

#include "core/runtime/memory_limits.hpp"
#include "workloads/io/sound.hpp"
#include "workloads/io/text.hpp"
#include "workloads/io/too_large.hpp"

namespace crosslane::io {
namespace {

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, CloseStream>;

/// Tells `P2 3 1` from a table whose first column is called P2.
bool starts_like_pnm(std::string_view bytes) {
  if (bytes.size() < 4 || bytes[0] != 'P' || bytes[1] < '1' || bytes[1] > '7') return false;
  if (!is_space(bytes[2]) && bytes[2] != '#') return false;
  if (bytes[1] == '7') return contains(bytes.substr(0, 4096), "WIDTH");
  const std::string_view rest = trim(bytes.substr(2));
  const std::size_t digits = rest.find_first_not_of("0123456789");
  return rest.starts_with('#') ||
         (digits > 0 && digits < rest.size() && (is_space(rest[digits]) || rest[digits] == '#'));
}

bool starts_like_matrix_market(std::string_view text) {
  // Even a damaged banner: as a comment, it would let the entries pass for a table.
  const std::string start = to_lower(trim(text).substr(0, 32));
  return contains(start.substr(0, start.find_first_of("\r\n")), "%matrixmarket");
}

void refuse_foreign_format(const Input& input) {
  struct Signature {
    std::string_view start;
    std::string_view advice;
  };
  static constexpr std::array<Signature, 12> signatures{{
      {"\x1F\x8B", "compressed with gzip; unpack it first"},
      {"BZh9", "compressed with bzip2; unpack it first"},
      {"\xFD\x37zXZ", "compressed with xz; unpack it first"},
      {"PK\x03\x04", "a ZIP archive (as .xlsx and .npz are); save the data as CSV or NPY"},
      {"\xD0\xCF\x11\xE0", "an Excel workbook; save the sheet as CSV"},
      {"\x89HDF", "an HDF5 file; save the data as NPY or CSV"},
      {"MATLAB 5.0 MAT", "a MATLAB file; save the data as CSV"},
      {"GIF8", "a GIF image; convert it to PNG"},
      {{"II*\0", 4}, "a TIFF image; convert it to PNG"},
      {{"MM\0*", 4}, "a TIFF image; convert it to PNG"},
      {"%PDF-", "a PDF document"},
      {"version https://git-lfs", "a Git LFS pointer; fetch the data with `git lfs pull`"},
  }};
  for (const auto& [start, advice] : signatures) {
    if (input.bytes.starts_with(start)) input.fail(fmt::format("the file is {}", advice));
  }
}

/// Tolerates the odd control character, which exports leave in text cells.
bool looks_binary(std::string_view text) {
  const std::string_view start = text.substr(0, 4096);
  const auto controls = std::count_if(start.begin(), start.end(), [](char c) {
    return static_cast<unsigned char>(c) < ' ' && !is_space(c);
  });
  return controls > 2 && static_cast<std::size_t>(controls) * 20 > start.size();
}

/// The first line names the program that wrote the file, whichever that was.
bool starts_like_radiance(std::string_view bytes) {
  return bytes.starts_with("#?RADIANCE") || bytes.starts_with("#?RGBE") ||
         (bytes.starts_with("#?") && contains(bytes.substr(0, 4096), "\nFORMAT=32-bit_rle_"));
}

/// Tells `PF 3 2` from a table whose first column is called PF.
bool starts_like_pfm(std::string_view bytes) {
  const std::string_view kind = bytes.substr(0, 2);
  if ((kind != "PF" && kind != "Pf") || bytes.size() < 3 || !is_space(bytes[2])) return false;
  const std::string_view rest = trim(bytes.substr(2, 256));
  const std::string_view line = trim(rest.substr(0, rest.find('\n')));
  const bool has_extents =
      line.find_first_not_of("-0123456789 ") == std::string_view::npos && contains(line, " ");
  return has_extents || looks_binary(bytes) || contains(rest, {"\0", 1});
}

}  // namespace

void Input::fail(std::string_view cause) const {
  throw UsageError(fmt::format("{}: {}", path, cause));
}

void Input::fail(std::size_t line, std::string_view cause) const {
  throw UsageError(fmt::format("{}, line {}: {}", path, line, cause));
}

std::string read_bytes(const std::string& path) {
  const auto failure = [&] {
    const std::string cause = std::generic_category().message(errno);
    return UsageError(fmt::format("cannot read {}: {}", path, cause));
  };
  const Stream stream{std::fopen(path == "-" ? "/dev/stdin" : path.c_str(), "rbe")};
  if (!stream) throw failure();
  std::string bytes;
  if (struct stat status{}; fstat(fileno(stream.get()), &status) == 0 && S_ISREG(status.st_mode)) {
    require_memory(path, "the file", static_cast<double>(status.st_size));
    bytes.reserve(static_cast<std::size_t>(status.st_size));
  }
  std::string block(std::size_t{1} << 16U, '\0');
  while (std::feof(stream.get()) == 0) {
    const std::size_t length = std::fread(block.data(), 1, block.size(), stream.get());
    if (std::ferror(stream.get()) != 0) throw failure();
    if (bytes.size() + length > bytes.capacity()) {
      // Growing holds the old bytes and twice as many again.
      require_memory(path, "the stream", 3 * static_cast<double>(bytes.size()));
    }
    bytes.append(block, 0, length);
  }
  return bytes;
}

Input load_input(const std::string& path) {
  Input input{.path = path, .bytes = read_bytes(path)};
  if (input.bytes.starts_with("\x89PNG")) {
    input.format = Format::png;
  } else if (input.bytes.starts_with("\xFF\xD8\xFF")) {
    input.format = Format::jpeg;
  } else if (input.bytes.starts_with("\x93NUMPY")) {
    input.format = Format::npy;
  } else if (input.bytes.starts_with("\x76\x2F\x31\x01")) {
    input.format = Format::openexr;
  } else if (starts_like_radiance(input.bytes)) {
    input.format = Format::radiance;
  } else if (starts_like_pfm(input.bytes)) {
    input.format = Format::pfm;
  } else if (starts_like_sound(input.bytes)) {
    input.format = Format::sound;
  } else if (starts_like_pnm(input.bytes)) {
    input.format = Format::pnm;
  } else {
    refuse_foreign_format(input);
    input.bytes = decode_text(std::move(input.bytes));
    if (trim(input.bytes).empty()) input.fail("no data: the file is empty");
    if (looks_binary(input.bytes)) {
      input.fail("unknown format: the file is neither text nor NPY, PNG, JPEG or PNM");
    }
    // An editor may have saved a plain PNM file with a byte-order mark.
    if (starts_like_pnm(input.bytes) && input.bytes[1] <= '3') input.format = Format::pnm;
    if (starts_like_matrix_market(input.bytes)) input.format = Format::matrix_market;
  }
  return input;
}

void require_memory(const std::string& path, std::string_view what, double bytes) {
  // For less, reading the limits would take longer than the work.
  if (bytes < 0x1p24) return;
  const std::string shortage = runtime::memory_shortage(bytes);
  if (!shortage.empty()) throw TooLargeError(fmt::format("{}: {} {}", path, what, shortage));
}

std::string changed_integer_warning(std::string_view place, std::string_view integer,
                                    double rounded, std::string_view type) {
  return fmt::format("{}: {} cannot hold the integer {}, which becomes {:.0f}", place, type,
                     integer, rounded);
}

bool is_changed_integer(std::string_view text, double parsed) {
  if (!(std::fabs(parsed) >= 0x1p53)) return false;
  text.remove_prefix(std::min(text.find_first_not_of("+-0"), text.size()));
  return std::all_of(text.begin(), text.end(), is_digit) &&
         text != fmt::format("{:.0f}", std::fabs(parsed));
}

}  // namespace crosslane::io
