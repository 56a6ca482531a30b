#include "workloads/io/input.hpp"

#include <fmt/format.h>
#include <crosslane/host_memory.hpp>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "workloads/io/output_file.hpp"
#include "workloads/io/text/cell.hpp"
#include "workloads/io/text/records.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {
namespace {

/// Whether text that starts like a PNM file is a table with a column or a row called P2, say: its
/// lines are alike, and hold more or fewer numbers than the image would.
bool is_table_after_all(std::string_view text) {
  RecordReader reader(text, blanks);
  Record record;
  reader.next(record);
  const std::size_t width = record.fields.size();
  std::vector<std::string_view> header = record.fields;
  std::size_t cells = width;
  for (; reader.next(record); cells += width) {
    if (record.fields.size() != width || !parse_number(record.fields.back())) return false;
    if (cells < 3) header.insert(header.end(), record.fields.begin(), record.fields.end());
  }
  if (cells == width) return false;
  header.resize(3);
  const double pixels = parse_number(header[1]).value_or(0) * parse_number(header[2]).value_or(0);
  const double needed = (text[1] == '1' ? 3 : 4) + (text[1] == '3' ? 3 : 1) * pixels;
  return text[1] > '3' || static_cast<double>(cells) != needed;
}

bool starts_like_pnm(std::string_view bytes) {
  if (bytes.size() < 4 || bytes[0] != 'P' || bytes[1] < '1' || bytes[1] > '7') return false;
  if (!is_space(bytes[2]) && bytes[2] != '#') return false;
  if (bytes[1] == '7') return contains(bytes.substr(0, 4096), "WIDTH");
  const std::string_view rest = trim(bytes.substr(2));
  const std::size_t digits = rest.find_first_not_of("0123456789");
  const bool has_width =
      digits > 0 && digits < rest.size() && (is_space(rest[digits]) || rest[digits] == '#');
  return (rest.starts_with('#') || has_width) && !is_table_after_all(bytes);
}

void refuse_foreign_format(const Input& input) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 13> signatures{{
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
      {"NIST_1A", "NIST SPHERE sound; convert it to WAV"},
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

bool starts_like_sound(std::string_view bytes) {
  // A table may start with any of these words, but its first lines hold no zero byte.
  constexpr std::array<std::string_view, 14> binary_starts{
      "RF64", "riff", "fLaC", "OggS", ".snd", "dns.", "caff", "ID3",
      // The frames of MPEG layer 3. Those of layer 1 would pass for UTF-16.
      "\xFF\xFB", "\xFF\xFA", "\xFF\xF3", "\xFF\xF2", "\xFF\xE3", "\xFF\xE2"};
  const auto starts = [&](std::string_view start) { return bytes.starts_with(start); };
  const std::string_view kind = bytes.size() < 12 ? "" : bytes.substr(8, 4);
  if (starts("RIFF") || starts("RIFX")) return kind == "WAVE";
  if (starts("FORM")) return kind == "AIFF" || kind == "AIFC";
  return std::ranges::any_of(binary_starts, starts) && contains(bytes.substr(0, 1024), {"\0", 1});
}

/// Text, unless the first bytes tell another format.
Format format_of(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return Format::png;
  if (bytes.starts_with("\xFF\xD8\xFF")) return Format::jpeg;
  if (bytes.starts_with("\x93NUMPY")) return Format::npy;
  if (bytes.starts_with("\x76\x2F\x31\x01")) return Format::openexr;
  if (starts_like_radiance(bytes)) return Format::radiance;
  if (starts_like_pfm(bytes)) return Format::pfm;
  if (starts_like_sound(bytes)) return Format::sound;
  return starts_like_pnm(bytes) ? Format::pnm : Format::text;
}

}  // namespace

void Input::fail(std::string_view cause) const {
  throw UsageError(fmt::format("{}: {}", path, cause));
}

void Input::fail(std::size_t line, std::string_view cause) const {
  throw UsageError(fmt::format("{}, line {}: {}", path, line, cause));
}

std::string read_bytes(const std::string& path) {
  const std::string name = path == "-" ? "/dev/stdin" : path;
  std::string bytes;
  std::error_code no_size;
  if (const std::uintmax_t size = std::filesystem::file_size(name, no_size); !no_size) {
    require_memory(path, "the file", static_cast<double>(size));
    bytes.reserve(size);
  }
  std::ifstream stream(name, std::ios::binary);
  std::string block(std::size_t{1} << 16U, '\0');
  while (stream.read(block.data(), std::ssize(block)).gcount() > 0) {
    if (bytes.size() + stream.gcount() > bytes.capacity()) {
      // Growing holds the old bytes and twice as many again.
      require_memory(path, "the stream", 3 * static_cast<double>(bytes.size()));
    }
    bytes.append(block, 0, stream.gcount());
  }
  if (stream.eof() && !stream.bad()) return bytes;
  throw UsageError(fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
}

Input load_input(const std::string& path) {
  Input input{.path = path, .bytes = read_bytes(path)};
  input.format = format_of(input.bytes);
  if (input.format != Format::text) return input;
  refuse_foreign_format(input);
  input.bytes = decode_text(std::move(input.bytes), path);
  if (trim(input.bytes).empty()) input.fail("no data: the file is empty");
  if (looks_binary(input.bytes)) {
    input.fail(
        "unknown format: the file is neither text, NPY, nor an image or sound of a usual kind; "
        "text in UTF-16 needs a byte-order mark");
  }
  // An editor may have saved a plain PNM file with a byte-order mark.
  if (starts_like_pnm(input.bytes) && input.bytes[1] <= '3') input.format = Format::pnm;
  // Without its banner, such a file's entries would pass for a table.
  if (!matrix_market_banner(input.bytes).empty() || extension_of(path) == ".mtx") {
    input.format = Format::matrix_market;
    if (!is_ascii(input.bytes)) input.bytes = with_plain_numerals(input.bytes);
  }
  return input;
}

void require_memory(const std::string& path, std::string_view what, double bytes) {
  // For less, reading the limits would take longer than the work.
  if (bytes < 0x1p24) return;
  const std::string shortage = memory_shortage(bytes);
  if (!shortage.empty()) throw TooLargeError(fmt::format("{}: {} {}", path, what, shortage));
}

std::uint64_t unsigned_at(std::string_view bytes, std::size_t at, std::size_t length,
                          bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < length && at + length <= bytes.size(); ++i) {
    value = value << 8U | static_cast<std::uint8_t>(bytes[at + (big_endian ? i : length - 1 - i)]);
  }
  return value;
}

std::string matrix_market_banner(std::string_view text) {
  const std::string start = to_lower(text.substr(0, std::size_t{1} << 16U));
  std::size_t at = start.find("%matrixmarket");
  at = at == std::string::npos ? start.find("matrixmarket matrix ") : at + 1;
  return at == std::string::npos ? "" : start.substr(at, start.find_first_of("\r\n", at) - at);
}

}  // namespace crosslane::io
