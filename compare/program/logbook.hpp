#pragma once

#include "compare/program/descriptor.hpp"
#include "core/runtime/observe/protocol.hpp"

namespace crosslane::tool::programs {

/// All work of one name on one device.
struct Total {
  observation::Label label;
  std::int64_t count = 0;
  /// Nothing if none of it was timed.
  std::optional<double> seconds;
  double compile_seconds = 0;
};

struct KernelVariant {
  /// Its place among the totals.
  std::size_t total = 0;
  CompiledKernel compiled;
};

/// What the processes of one run have reported, each kind in the order in which it first came.
struct Observations {
  std::vector<Total> totals;
  std::vector<KernelVariant> variants;
  std::vector<observation::Snapshot> snapshots;
  std::uint64_t inputs = 0;
  bool has_several_threads = false;
  bool is_cut_short = false;

  [[nodiscard]] std::int64_t launches() const;
  [[nodiscard]] std::string name_of(std::uint64_t kernel) const;
};

/// The tool's end of the file that it shares with one run. That has no name, so none is ever left.
class Logbook {
 public:
  explicit Logbook(const observation::Request& request);
  Logbook(const Logbook&) = delete;
  Logbook& operator=(const Logbook&) = delete;
  ~Logbook();

  /// By which other processes open it, whatever descriptors they have closed.
  [[nodiscard]] std::string path() const;
  [[nodiscard]] double excused_seconds() const;
  [[nodiscard]] const observation::Board& board() const { return *board_; }

  /// Once the run is over.
  [[nodiscard]] Observations read() const;

 private:
  OpenFile file_;
  observation::Board* board_ = nullptr;
};

}  // namespace crosslane::tool::programs
