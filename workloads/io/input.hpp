#pragma once

#include <crosslane/error.hpp>

#include <string_view>

#include "workloads/io/reading.hpp"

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

/// An input that is refused because the host's memory cannot hold it.
class TooLargeError : public UsageError {
 public:
  using UsageError::UsageError;
};

/// A file or a pipe as it is. Throws UsageError.
[[nodiscard]] std::string read_bytes(const std::string& path);

/// Throws UsageError for a file that is unreadable, empty, or of no format that we read.
[[nodiscard]] Input load_input(const std::string& path);

/// Throws TooLargeError if `what`, which takes `bytes`, exceeds the memory left to this process.
/// The size is a double so that products of extents cannot wrap.
void require_memory(const std::string& path, std::string_view what, double bytes);

/// The unsigned integer in so many bytes from `at` on; zero if they reach beyond the end.
[[nodiscard]] std::uint64_t unsigned_at(std::string_view bytes, std::size_t at, std::size_t length,
                                        bool big_endian);

/// The banner in lower case, from "matrixmarket" on, even if it is damaged or not the first line.
/// Empty if there is none.
[[nodiscard]] std::string matrix_market_banner(std::string_view text);

}  // namespace crosslane::io
