#pragma once

#include <crosslane/crosslane.hpp>

#include <cstdlib>
#include <optional>

#include "tests/support/errors.hpp"

namespace core_tests {

namespace xl = crosslane;
using xl::testing::check_mentions;
using xl::testing::file_and_line;
using xl::testing::usage_error;

/// "file:line:" of the line after the call.
inline std::string next_line(xl::Location where = xl::Location::current()) {
  return std::string(where.file_name()) + ":" + std::to_string(where.line() + 1) + ":";
}

/// Sets an environment variable while it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

/// Collects the library's warnings while it lives.
struct Warnings {
  Warnings() {
    xl::set_warning_handler([this](std::string_view text) { texts.emplace_back(text); });
  }
  Warnings(const Warnings&) = delete;
  Warnings& operator=(const Warnings&) = delete;
  ~Warnings() { xl::set_warning_handler({}); }

  std::vector<std::string> texts;
};

}  // namespace core_tests
