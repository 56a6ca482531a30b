#pragma once

#include <doctest/doctest.h>

#include <cstddef>
#include <string>
#include <string_view>

#include <crosslane/error.hpp>

#include "workloads/io/reading.hpp"

namespace crosslane::io {

/// A test fixture: a folder that is removed with all that it holds.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] std::string path(std::string_view name) const;
  /// Makes a file and returns its path.
  [[nodiscard]] std::string file(std::string_view bytes, std::string_view name = "input") const;
  [[nodiscard]] std::string contents(std::string_view name) const;
  [[nodiscard]] std::size_t file_count() const;
  /// All warnings so far, which it forgets.
  [[nodiscard]] doctest::String take_warnings();

  Warnings warnings;

 private:
  std::string folder_;
};

/// The path of a corpus file, or nothing (and a skip) when the corpus is absent.
[[nodiscard]] std::string corpus_file(std::string_view name);

/// The message of the UsageError that `action` throws.
template <class Action>
[[nodiscard]] doctest::String refusal(const Action& action) {
  try {
    static_cast<void>(action());
  } catch (const UsageError& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace crosslane::io
