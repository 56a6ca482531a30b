#pragma once

#include <csetjmp>
#include <cstdint>
#include <span>
#include <string>

#include "workloads/io/images/image.hpp"
#include "workloads/io/input.hpp"

// The image formats. Encoders return the file's bytes and take `path` for messages.
namespace crosslane::io {

/// Whichever of the next three the input is.
[[nodiscard]] Image decode_image(const Input& input, Warnings& warnings);
[[nodiscard]] Image decode_png(const Input& input, Warnings& warnings);
[[nodiscard]] Image decode_jpeg(const Input& input, Warnings& warnings);
[[nodiscard]] Image decode_pnm(const Input& input, Warnings& warnings);

/// Takes a `max_value` of 255 or 65535.
[[nodiscard]] std::string encode_png(const std::string& path, const Image& image);
/// Takes gray or RGB with a `max_value` of 255.
[[nodiscard]] std::string encode_jpeg(const std::string& path, const Image& image);
/// Takes gray or RGB.
[[nodiscard]] std::string encode_pnm(const Image& image);
[[nodiscard]] std::string encode_pam(const Image& image);

/// Gives an image whose other members are set its samples, if memory can hold them.
void allocate_samples(const std::string& path, Image& image);

/// Throws the UsageError for a header that promises more pixels than the file can hold.
[[noreturn]] void fail_too_short(const Input& input, const Image& image);

[[nodiscard]] std::span<std::uint8_t> bytes_of(Image& image);
[[nodiscard]] std::span<const std::uint8_t> bytes_of(const Image& image);

/// Calls into a C library that reports errors by jumping to `on_error`, and says whether the calls
/// ran to their end. A jump runs no destructors, so `calls` must create nothing that has one.
template <class Calls>
[[nodiscard]] bool completes(std::jmp_buf& on_error, const Calls& calls) {
  if (setjmp(on_error) != 0) return false;
  calls();
  return true;
}

}  // namespace crosslane::io
