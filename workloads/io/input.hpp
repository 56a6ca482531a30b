#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// What all readers share.
namespace crosslane::io {

enum class Format { png, jpeg, pnm, radiance, pfm, openexr, npy, matrix_market, text, sound };

/// A whole file in memory, so that pipes work and a header can be checked against the size.
struct Input {
  std::string path;
  Format format = Format::text;
  /// Text has been through `decode_text`.
  std::string bytes;

  /// Throw UsageError: "path: cause" and "path, line 3: cause".
  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail(std::size_t line, std::string_view cause) const;
};

/// A file or a pipe as it is. Throws UsageError.
[[nodiscard]] std::string read_bytes(const std::string& path);

/// Throws UsageError for a file that is unreadable, empty, or of no format that we read.
[[nodiscard]] Input load_input(const std::string& path);

/// Throws TooLargeError if `what`, which takes `bytes`, exceeds the memory left to this process.
/// The size is a double so that products of extents cannot wrap.
void require_memory(const std::string& path, std::string_view what, double bytes);

/// The warning for an integer that the floating-point type `type` cannot hold.
[[nodiscard]] std::string changed_integer_warning(std::string_view place, std::string_view integer,
                                                  double rounded, std::string_view type);

}  // namespace crosslane::io
