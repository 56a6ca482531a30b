#pragma once

// `run --expect`: the result is written as the other program's was, and both are read alike.

#include <optional>
#include <string>

#include "compare/cli/settings.hpp"
#include "workloads/io/arrays/array.hpp"

namespace crosslane::tool {

class Expectation {
 public:
  /// Reads the file. Throws `UsageError` if that fails, or the workload gives no such data.
  Expectation(const Settings& settings, const workloads::Workload& workload,
              io::Warnings& warnings);

  /// Where `check` has the result written. The file never gets that name.
  [[nodiscard]] const std::string& result_path() const { return result_path_; }

  /// Adds the worst error and its bound to `result`, and a failure if they do not agree.
  void check(const workloads::Problem& solved, workloads::Result& result) const;

  enum class Kind : std::uint8_t { reals, integers, image, sound, bytes };

  struct Contents {
    Kind kind = Kind::reals;
    std::vector<std::size_t> shape;
    io::Numbers values;
    /// Text has rows and columns at most.
    bool is_table = false;
    std::uint32_t white = 0;
    /// Of structs: which of their members are integers among reals.
    std::vector<bool> is_integer;
  };

 private:
  [[nodiscard]] Contents result_of(const workloads::Problem& solved) const;

  std::string path_;
  std::optional<double> within_;
  Contents expected_;
  std::string result_path_;
};

}  // namespace crosslane::tool
