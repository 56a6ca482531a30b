#include "compare/program/logbook.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <map>

namespace crosslane::tool::programs {
namespace {

using observation::Board;
using observation::Head;

Total total_of(observation::Label label, const Board& board) {
  const observation::Tally& tally = board.tallies.at(label.tally);
  Total total{std::move(label), tally.count};
  total.compile_seconds = 1e-9 * static_cast<double>(tally.compile_nanoseconds);
  // A process may have ended before its last events were read.
  if (tally.timed > 0) {
    total.seconds = 1e-9 * static_cast<double>(tally.nanoseconds) *
                    static_cast<double>(tally.count) / static_cast<double>(tally.timed);
  }
  return total;
}

}  // namespace

std::int64_t Observations::launches() const {
  std::int64_t sum = 0;
  for (const Total& total : totals) {
    if (total.label.activity == observation::Activity::kernel) sum += total.count;
  }
  return sum;
}

std::string Observations::name_of(std::uint64_t kernel) const {
  for (const Total& total : totals) {
    if (total.label.kernel == kernel) return total.label.name;
  }
  return {};
}

Logbook::Logbook(const observation::Request& request)
    : file_(memfd_create("crosslane-observations", MFD_CLOEXEC)) {
  const std::string record = encoded(Head::Kind::request, request);
  if (file_ < 0 || pwrite(file_, record.data(), record.size(), sizeof(Board)) != std::ssize(record))
    fail_to("make a file for the program's reports");
  void* const mapped = mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0);
  if (mapped == MAP_FAILED) fail_to("map the file for the program's reports");
  board_ = static_cast<Board*>(mapped);
  board_->format = Board::present_format;
  board_->end = static_cast<std::int64_t>(sizeof(Board) + record.size());
}

Logbook::~Logbook() { munmap(board_, sizeof(Board)); }

std::string Logbook::path() const { return fmt::format("/proc/{}/fd/{}", getpid(), +file_); }

double Logbook::excused_seconds() const {
  return 1e-9 * static_cast<double>(board_->excused_nanoseconds);
}

Observations Logbook::read() const {
  Observations seen{.inputs = board_->inputs,
                    .has_several_threads = board_->has_several_threads,
                    .is_cut_short = board_->is_cut_short};
  std::map<std::size_t, std::size_t> total_by_tally;
  std::vector<observation::Code> code;
  off_t place = sizeof(Board);
  const auto take = [&](void* data, std::size_t bytes) {
    const off_t start = std::exchange(place, place + bytes);
    return pread(file_, data, bytes, start) == static_cast<ssize_t>(bytes);
  };
  // A process that was killed while it wrote leaves a gap.
  for (Head head; take(&head, sizeof(head)) && head.kind != Head::Kind::unwritten;) {
    std::string bytes(std::min<std::uint64_t>(head.bytes, board_->end), '\0');
    if (!take(bytes.data(), bytes.size())) break;
    if (head.kind == Head::Kind::label) {
      auto label = observation::decoded<observation::Label>(std::move(bytes));
      total_by_tally[label.tally] = seen.totals.size();
      seen.totals.push_back(total_of(std::move(label), *board_));
    } else if (head.kind == Head::Kind::code) {
      code.push_back(observation::decoded<observation::Code>(std::move(bytes)));
    } else if (head.kind == Head::Kind::snapshot) {
      seen.snapshots.push_back(observation::decoded<observation::Snapshot>(std::move(bytes)));
    }
  }
  for (auto& [tally, compiled] : code) {
    if (total_by_tally.contains(tally))
      seen.variants.push_back({total_by_tally[tally], std::move(compiled)});
  }
  return seen;
}

}  // namespace crosslane::tool::programs
