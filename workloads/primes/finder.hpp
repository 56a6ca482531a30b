#pragma once

#include <crosslane/spread.hpp>

#include <numeric>

#include "workloads/primes/search.hpp"

namespace crosslane::workloads::primes {

/// The interval is searched a stretch at a time, and the rows of the spread are equal parts of one.
inline constexpr std::int64_t stretch_rows = 1 << 20;

/// Shares a search among the devices of a team, which may be a single one.
class Finder : public Work {
 public:
  Finder(const Spread& spread, const Data& data)
      : spread_(spread), data_(data), members_(spread.team().devices().size()) {
    while (&spread.team().devices()[lead_] != &spread.team().lead()) ++lead_;
    // A whole number of the lead's own parts, so that alone it launches just those.
    for (const bool lists : {false, true}) {
      const Wide own = hired(lead_).part_length(lists) * members_.size();
      stretch_lengths_[lists] = std::ranges::min(ranks().gather(std::array{own})) * ranks().count();
    }
  }

  void step() override { search(nullptr, {}); }
  void solve(Progress& progress) override { search(&progress, {}); }
  void download() override { data_.set_count(read_count()); }

  /// As `Search::add`. Only the first rank's sink gets primes, but all ranks need one.
  void search(Progress* progress, const Sink& sink) {
    for (std::size_t k = 0; k < members_.size(); ++k) members_[k].has_begun = k == lead_;
    hired(lead_).begin(ranks().index() == 0, sink);
    const auto [from, to] = data_.interval;
    const Wide length = stretch_lengths_[sink != nullptr];
    if (progress != nullptr) spread_.expect_steps((to - from) / length + 1);
    for_each_part(data_.interval, length, [&](Interval stretch) {
      // Trial division takes longer for larger numbers.
      const double each =
          data_.method == Method::sieve ? 1 : stretch.from / 2.0 + stretch.to / 2.0 + 1;
      spread_.balance(stretch.length() * each);
      const auto share = [&](const Part& part) { search(part, stretch, progress, sink); };
      // A copy would be allocated.
      spread_.launch({}, std::cref(share));
      if (sink) pass_on(sink);
    });
  }

  /// Waits for the count of all ranks.
  [[nodiscard]] Wide read_count() const {
    Wide own = 0;
    for (const Member& member : members_) own += member.has_begun ? member.search->read_count() : 0;
    const std::vector<Wide> counts = ranks().gather(std::array{own});
    return std::reduce(counts.begin(), counts.end());
  }

  [[nodiscard]] const Ranks& ranks() const { return spread_.team().ranks(); }

 private:
  struct Member {
    /// Null until the device gets work.
    std::unique_ptr<Search> search;
    bool has_begun = false;
    /// Those of a stretch that must wait for the ones before them.
    std::vector<Wide> found;
  };

  Search& hired(std::size_t index) {
    std::unique_ptr<Search>& own = members_[index].search;
    const Device& device = spread_.team().devices()[index];
    if (!own)
      own = data_.method == Method::sieve ? start_sieve(device, data_) : start_trial(device, data_);
    return *own;
  }

  void search(const Part& part, Interval stretch, Progress* progress, const Sink& sink) {
    __extension__ using Huge = unsigned __int128;
    const Huge length = Huge{stretch.to - stretch.from} + 1;
    const Wide first = length * part.rows().first / stretch_rows;
    const Wide end = length * part.rows().end / stretch_rows;
    if (first == end) return;

    Member& member = members_[part.index()];
    if (!std::exchange(member.has_begun, true)) hired(part.index()).begin(false, {});
    const Sink keep = [&](Wide prime) { member.found.push_back(prime); };
    Progress unwatched;
    member.search->add({stretch.from + first, stretch.from + (end - 1)},
                       part.index() == lead_ || progress == nullptr ? progress : &unwatched,
                       !sink || part.rows().first == 0 ? sink : keep);
  }

  void pass_on(const Sink& sink) {
    std::vector<Wide> found;
    for (Member& member : members_) {
      found.insert(found.end(), member.found.begin(), member.found.end());
      member.found.clear();
    }
    ranks().collect<Wide>(found, [&](std::span<const Wide> primes) {
      for (const Wide prime : primes) sink(prime);
    });
  }

  Spread spread_;
  Data data_;
  std::vector<Member> members_;
  std::size_t lead_ = 0;
  /// For a count, and for a list.
  std::array<Wide, 2> stretch_lengths_{};
};

}  // namespace crosslane::workloads::primes
