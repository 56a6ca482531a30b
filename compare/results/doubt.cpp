#include "compare/results/doubt.hpp"

#include <algorithm>

namespace crosslane::tool {
namespace {

const char* note_for(Doubt doubt) {
  constexpr std::array notes{
      "built without optimisation, so nothing is held against it; in CMake, set "
      "-DCMAKE_BUILD_TYPE=Release",
      "threads waited for a core, so the time may be far too long: other programs are running, or "
      "there are more threads than cores",
      "timed once, without a warm-up",
      "too noisy to tell: its times spread by more than their median"};
  return notes[static_cast<std::size_t>(doubt)];
}

bool has_doubt(const Row& row, Doubt doubt) {
  if (row.status != Status::ok) return false;
  if (doubt == Doubt::noisy) return row.spread > 1;
  // Serial code has no driver to warm up.
  if (doubt == Doubt::cold && row.peer == serial_peer) return false;
  return std::ranges::count(row.notes, note_for(doubt)) > 0;
}

}  // namespace

void add_doubt(Row& row, Doubt doubt) { row.notes.emplace_back(note_for(doubt)); }

std::optional<Doubt> doubt_about(const Row& row) {
  for (const Doubt doubt : {Doubt::unoptimised, Doubt::cold, Doubt::disturbed, Doubt::noisy}) {
    if (has_doubt(row, doubt)) return doubt;
  }
  return std::nullopt;
}

bool is_unsteady(const Row& row) {
  return has_doubt(row, Doubt::disturbed) || has_doubt(row, Doubt::cold) ||
         has_doubt(row, Doubt::noisy);
}

std::vector<std::string> remarks_on(const Row& row) {
  std::vector<std::string> remarks = row.notes;
  if (!row.reason.empty()) remarks.insert(remarks.begin(), row.reason);
  if (doubt_about(row) == Doubt::noisy) remarks.emplace_back(note_for(Doubt::noisy));
  if (row.verdict.sampled) remarks.emplace_back("checked on a seeded sample of the outputs");
  return remarks;
}

}  // namespace crosslane::tool
