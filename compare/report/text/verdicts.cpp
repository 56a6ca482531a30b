#include "compare/report/text/verdicts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compare/report/text/row_text.hpp"
#include "compare/report/text/text.hpp"
#include "compare/results/doubt.hpp"
#include "compare/results/saved.hpp"
#include "compare/results/standings.hpp"

namespace crosslane::tool {
namespace sentences {

using Words = std::vector<std::string>;
/// The rows of one point.
using Block = std::span<const Row>;

bool contends(const Row& row) { return row.peer.empty() || row.peer == serial_peer; }

std::string label_of(const Row& row) { return row.peer.empty() ? row.device : "serial C++"; }

/// "a, b and c".
std::string listed(const Words& words) {
  if (words.size() < 2) return words.empty() ? "" : words[0];
  return fmt::format("{} and {}", fmt::join(words.begin(), words.end() - 1, ", "), words.back());
}

template <class T>
void add_once(std::vector<T>& list, const T& element) {
  if (std::ranges::count(list, element) == 0) list.push_back(element);
}

/// Rows by how they stand to the fastest; the ranked ones from fast to slow.
struct Field {
  /// Those that are not clearly behind the first.
  std::vector<const Row*> leaders;
  std::vector<const Row*> others;
  /// Right rows whose true times are unknown, and may be the shortest.
  std::vector<const Row*> doubted;
  /// Whether the leaders are not known to be alike either.
  bool is_too_noisy = false;
  bool is_single;

  Field(std::vector<const Row*> rows, Clock clock) {
    std::erase_if(rows, [](const Row* row) { return doubt_about(*row) == Doubt::unoptimised; });
    is_single = rows.size() == 1;
    std::ranges::copy_if(rows, std::back_inserter(doubted),
                         [](const Row* row) { return doubt_about(*row).has_value(); });
    std::erase_if(rows, [](const Row* row) { return !row->standing.rank; });
    std::ranges::stable_sort(rows, {}, [&](const Row* row) { return seconds_by(clock, *row); });
    for (const Row* row : rows) {
      const Gap gap = row == rows[0] ? Gap::tie : gap_between(*row, *rows[0], clock);
      (gap == Gap::clear ? others : leaders).push_back(row);
      is_too_noisy = is_too_noisy || gap == Gap::too_noisy;
    }
  }

  [[nodiscard]] bool has_winner() const {
    return doubted.empty() && leaders.size() == 1 && !others.empty();
  }
};

std::vector<const Row*> contenders_of(Block block) {
  std::vector<const Row*> rows;
  for (const Row& row : block) {
    if (contends(row)) rows.push_back(&row);
  }
  return rows;
}

Words labels_of(const std::vector<const Row*>& rows) {
  Words names;
  for (const Row* row : rows) names.push_back(label_of(*row));
  std::ranges::sort(names);
  return names;
}

/// What keeps the field from having a winner, if it has rows in doubt.
std::string doubts_in(const Field& field) {
  Words causes;
  const auto add = [&](Doubt doubt, const char* before, const char* after) {
    std::vector<const Row*> rows = field.doubted;
    std::erase_if(rows, [&](const Row* row) { return doubt_about(*row) != doubt; });
    if (!rows.empty()) causes.push_back(before + listed(labels_of(rows)) + after);
  };
  add(Doubt::disturbed, "other work on the CPU disturbed ", "");
  add(Doubt::cold, "there was no warm-up for ", "");
  add(Doubt::noisy, "the times of ", " are too noisy to tell");
  return fmt::to_string(fmt::join(causes, ", and "));
}

/// Of the ranked rows alone.
std::string lead_of(const Field& field) {
  const Words names = labels_of(field.leaders);
  if (names.empty()) return "nothing gives a right result in time";
  if (field.is_too_noisy) return "it is too noisy to tell " + listed(names) + " apart";
  if (names.size() > 1) return listed(names) + " tie";
  if (!field.doubted.empty()) return names[0] + " leads";
  if (field.is_single) return names[0] + " has no rival";
  return names[0] + (field.others.empty() ? " alone gives a right result in time" : " is fastest");
}

/// Whose memory the transfers of these rows used; empty if they have none worth the name.
std::string transfers_in(std::span<const Block> blocks) {
  for (const Block block : blocks) {
    for (const Row* row : contenders_of(block)) {
      if (!has_transfers(*row)) continue;
      return sums_up_program(*row) ? "the transfers from the program's own memory"
                                   : "the transfers from pageable host memory";
    }
  }
  return "";
}

std::string times_as_fast(const Row& fast, const Row& slow, Clock clock, const std::string& name) {
  return fmt::format("{} times as fast as {}",
                     format_figure(seconds_by(clock, slow) / seconds_by(clock, fast)), name);
}

/// The lead over the runner-up and over the serial row.
std::string outcome_of(Block block, Clock clock) {
  const Field field(contenders_of(block), clock);
  if (field.leaders.size() == 1 && field.others.empty() &&
      (field.is_single || !field.doubted.empty())) {
    const Row& only = *field.leaders[0];
    return fmt::format("{} takes {}", label_of(only), format_seconds(seconds_by(clock, only)));
  }
  Words margins;
  for (const Row* row : field.others) {
    if (row != field.others[0] && row->peer != serial_peer) continue;
    margins.push_back(times_as_fast(*field.leaders[0], *row, clock, label_of(*row)));
  }
  if (margins.empty()) return lead_of(field);
  const std::string best = field.is_too_noisy ? "; " + label_of(*field.leaders[0]) + " is " : ", ";
  return lead_of(field) + best + listed(margins);
}

/// The outcome by both clocks.
std::string outcomes_of(Block block) {
  const std::string alone = outcome_of(block, Clock::kernel);
  const std::string transfers = transfers_in({&block, 1});
  if (transfers.empty()) return alone;
  const std::string in_all = outcome_of(block, Clock::with_transfers);
  if (alone == in_all) return fmt::format("{}, with or without {}", alone, transfers);
  return fmt::format("by kernel time {}. With {}, {}", alone, transfers, in_all);
}

/// The points along one numeric option, in rising order, with all other options alike.
struct Series {
  std::string option;
  std::vector<Block> blocks;

  [[nodiscard]] std::string value(std::size_t point) const {
    return value_of(blocks[point][0].varied, option);
  }
};

std::string leads_along(const Series& series, Clock clock) {
  Words stretches;
  const auto lead_at = [&](std::size_t point) {
    const Field field(contenders_of(series.blocks[point]), clock);
    return field.doubted.empty() ? lead_of(field)
                                 : fmt::format("no winner can be named ({})", doubts_in(field));
  };
  for (std::size_t first = 0, last = 0; first < series.blocks.size(); first = ++last) {
    while (last + 1 < series.blocks.size() && lead_at(last + 1) == lead_at(first)) ++last;
    const std::string start = (first == 0 ? series.option + " " : "") + series.value(first);
    stretches.push_back(
        first == last ? fmt::format("{} at {}", lead_at(first), start)
                      : fmt::format("{} from {} to {}", lead_at(first), start, series.value(last)));
  }
  return fmt::to_string(fmt::join(stretches, "; "));
}

/// 1 if `a` is ahead beyond the noise, -1 if `b` is, and 0 for a tie; nothing if that is not known.
std::optional<int> order_at(Block block, const std::string& a, const std::string& b, Clock clock) {
  const auto row_of = [&](const std::string& label) {
    return std::ranges::find_if(
        block, [&](const Row& row) { return contends(row) && label_of(row) == label; });
  };
  const auto first = row_of(a);
  const auto second = row_of(b);
  if (first == block.end() || second == block.end()) return std::nullopt;
  if (first->standing.rank && second->status == Status::timeout) return 1;
  if (second->standing.rank && first->status == Status::timeout) return -1;
  if (!first->standing.rank || !second->standing.rank) return std::nullopt;
  if (const Gap gap = gap_between(*first, *second, clock); gap != Gap::clear) {
    return gap == Gap::tie ? std::optional(0) : std::nullopt;
  }
  return seconds_by(clock, *first) < seconds_by(clock, *second) ? 1 : -1;
}

/// Where `a` last goes from clearly behind `b` to clearly ahead, if it does not fall back again.
std::string crossover_of(const Series& series, const std::string& a, const std::string& b,
                         Clock clock) {
  std::size_t behind = 0;
  std::size_t ahead = 0;
  int last_clear = 0;
  int changes = 0;
  bool tied_between = false;
  bool tied_since = false;
  for (std::size_t point = 0; point < series.blocks.size(); ++point) {
    const std::optional<int> order = order_at(series.blocks[point], a, b, clock);
    if (!order) continue;
    if (*order == 0) {
      tied_since = true;
      continue;
    }
    if (*order < 0) behind = point;
    if (*order > 0 && last_clear < 0) {
      ahead = point;
      tied_between = tied_since;
    }
    if (*order == -last_clear) ++changes;
    last_clear = *order;
    tied_since = false;
  }
  if (last_clear <= 0 || changes == 0) return "";
  Words doubts;
  if (tied_between) doubts.emplace_back("they tie in between");
  if (tied_since) doubts.emplace_back("they tie at the end");
  if (changes > 1)
    doubts.push_back(fmt::format("the lead changes {} times, so it may be noise", changes));
  return fmt::format("{} between {} {} and {}{}", b, series.option, series.value(behind),
                     series.value(ahead),
                     doubts.empty() ? "" : fmt::format(" ({})", fmt::join(doubts, "; ")));
}

Words findings_along(const Series& series, Clock clock) {
  Words labels;
  for (const Block block : series.blocks) {
    for (const Row* row : contenders_of(block)) add_once(labels, label_of(*row));
  }
  Words findings{leads_along(series, clock)};
  for (const std::string& label : labels) {
    Words overtaken;
    for (const std::string& other : labels) {
      const std::string crossover = crossover_of(series, label, other, clock);
      if (!crossover.empty()) overtaken.push_back(crossover);
    }
    if (overtaken.empty()) continue;
    findings.push_back(fmt::format("{} overtakes {}", label, fmt::join(overtaken, ", and ")));
  }
  return findings;
}

bool concerns_only_devices(const std::string& option) {
  return option == "threads" || option == "group-size" || option == "math" ||
         option.starts_with(tunable_prefix);
}

/// Which value gives one device's rows, which differ only in `option`, the shortest kernel time.
std::string best_value_of(const std::vector<const Row*>& rows, const std::string& option) {
  const Field field(rows, Clock::kernel);
  if (field.leaders.size() + field.others.size() < 2) return "";
  const auto values_of = [&](const std::vector<const Row*>& some) {
    Words values;
    for (const Row* row : some) values.push_back(value_of(row->varied, option));
    return listed(values);
  };
  const std::string left_out =
      field.doubted.empty() ? ""
                            : fmt::format(" (leaving out {}, in doubt)", values_of(field.doubted));
  if (field.is_too_noisy) {
    return fmt::format("it is too noisy to tell {} apart{}", values_of(field.leaders), left_out);
  }
  if (field.others.empty()) return "the values tie" + left_out;
  const Row& slowest = *field.others.back();
  return fmt::format(
      "{} {}, {}{}", values_of(field.leaders),
      field.leaders.size() > 1 ? "tie"
      : field.has_winner()     ? "is fastest"
                               : "leads",
      times_as_fast(*field.leaders[0], slowest, Clock::kernel, value_of(slowest.varied, option)),
      left_out);
}

/// One sentence for all kernels of a program, which may be hundreds.
std::string tally_of(const std::vector<Block>& kernels) {
  Words winners;
  for (const Block block : kernels) {
    const Field field(contenders_of(block), Clock::kernel);
    if (field.has_winner()) winners.push_back(label_of(*field.leaders[0]));
  }
  Words devices;
  for (const std::string& winner : winners) add_once(devices, winner);
  const auto wins = [&](const std::string& device) { return std::ranges::count(winners, device); };
  std::ranges::stable_sort(devices, std::greater{}, wins);
  Words counts;
  for (const std::string& device : devices) {
    counts.push_back(
        fmt::format("{} {} fastest on {}", wins(device), wins(device) == 1 ? "is" : "are", device));
  }
  if (const std::size_t open = kernels.size() - winners.size(); open > 0) {
    counts.push_back(fmt::format("{} {} no clear winner", open, open == 1 ? "has" : "have"));
  }
  return fmt::format("Of its {} kernels, {}.", kernels.size(), listed(counts));
}

/// Writes the sentences on one workload.
class Judge {
 public:
  Judge(std::vector<Block> blocks, std::vector<Conclusion>& verdicts)
      : blocks_(std::move(blocks)), workload_(blocks_[0][0].workload), verdicts_(verdicts) {}

  void judge() {
    if (const std::string option = main_option(); option.empty()) {
      for (const Block block : blocks_) judge_point(block);
    } else {
      for (const Point& rest : points_without(option)) judge_series(series_of(option, rest), rest);
    }
    for (const Varied& varied : blocks_[0][0].varied) {
      if (varied.option != size_option) judge_values(varied.option);
    }
    const auto lacks_baseline = [](Block block) {
      return std::ranges::any_of(block, [](const Row& row) {
        return row.peer == serial_peer && doubt_about(row) == Doubt::unoptimised;
      });
    };
    if (std::ranges::any_of(blocks_, lacks_baseline)) {
      say({}, "there is no speed-up, as serial C++ was built without optimisation");
    }
  }

 private:
  void say(const Point& where, const std::string& finding) {
    const std::string subject = subject_name(blocks_[0][0]);
    verdicts_.push_back({workload_, fmt::format("For {}{}, {}.", subject,
                                                at_case(describe_point(where)), finding)});
  }

  /// The size if it is varied, else the first option whose values are several numbers.
  [[nodiscard]] std::string main_option() const {
    std::string chosen;
    for (const Varied& varied : blocks_[0][0].varied) {
      const bool is_numeric = std::ranges::all_of(blocks_, [&](Block block) {
        return magnitude_of(value_of(block[0].varied, varied.option)).has_value();
      });
      if (!is_numeric || points_without(varied.option).size() == blocks_.size()) continue;
      if (chosen.empty() || varied.option == size_option) chosen = varied.option;
    }
    return chosen;
  }

  [[nodiscard]] std::vector<Point> points_without(const std::string& option) const {
    std::vector<Point> points;
    for (const Block block : blocks_) add_once(points, without(block[0].varied, option));
    return points;
  }

  [[nodiscard]] Series series_of(const std::string& option, const Point& rest) const {
    Series series{option};
    for (const Block block : blocks_) {
      if (without(block[0].varied, option) == rest) series.blocks.push_back(block);
    }
    std::ranges::stable_sort(series.blocks, {}, [&](Block block) {
      return magnitude_of(value_of(block[0].varied, option)).value_or(0);
    });
    return series;
  }

  void judge_point(Block block) {
    Point where = without(block[0].varied, size_option);
    if (!block[0].facts.size.empty())
      where.insert(where.begin(), {size_option, block[0].facts.size});
    const Field field(contenders_of(block), Clock::kernel);
    if (field.doubted.empty()) return say(where, outcomes_of(block));
    say(where, fmt::format("no winner can be named: {}{}", doubts_in(field),
                           field.leaders.empty() ? "" : ". Of the rest, " + outcomes_of(block)));
  }

  void judge_series(const Series& series, const Point& rest) {
    const std::string transfers = transfers_in(series.blocks);
    const Words alone = findings_along(series, Clock::kernel);
    const Words in_all =
        transfers.empty() ? Words() : findings_along(series, Clock::with_transfers);
    const auto has = [](const Words& list, const std::string& finding) {
      return std::ranges::count(list, finding) > 0;
    };
    for (const std::string& finding : alone) {
      const std::string also = has(in_all, finding) ? " and with " + transfers + " alike" : "";
      say(rest, fmt::format("by kernel time{}, {}", also, finding));
    }
    for (const std::string& finding : in_all) {
      if (!has(alone, finding)) say(rest, fmt::format("with {}, {}", transfers, finding));
    }
  }

  /// Of the settings of the other options, it speaks of the last at which most devices can tell.
  void judge_values(const std::string& option) {
    Words best;
    Point where;
    for (const Point& rest : points_without(option)) {
      const Series series = series_of(option, rest);
      Words findings;
      for (const Row* first : contenders_of(series.blocks[0])) {
        if (first->peer == serial_peer && concerns_only_devices(option)) continue;
        std::vector<const Row*> rows;
        for (const Block block : series.blocks) {
          for (const Row* row : contenders_of(block)) {
            if (row->device == first->device) rows.push_back(row);
          }
        }
        const std::string finding = best_value_of(rows, option);
        if (!finding.empty())
          findings.push_back(fmt::format("on {}, {}", label_of(*first), finding));
      }
      if (findings.size() < best.size()) continue;
      best = findings;
      where = rest;
    }
    if (best.empty()) return;
    say(where, fmt::format("the values of {} compare so by kernel time: {}", option,
                           fmt::join(best, "; ")));
  }

  std::vector<Block> blocks_;
  std::string workload_;
  std::vector<Conclusion>& verdicts_;
};

}  // namespace sentences

std::vector<Conclusion> verdicts_of(std::span<const Row> rows) {
  std::vector<Conclusion> verdicts;
  std::vector<sentences::Block> blocks = blocks_of(rows);
  std::vector<sentences::Block> kernels;
  if (std::ranges::any_of(rows, sums_up_program)) {
    const auto is_kernel = [](sentences::Block block) { return !sums_up_program(block[0]); };
    std::ranges::copy_if(blocks, std::back_inserter(kernels), is_kernel);
    std::erase_if(blocks, is_kernel);
  }
  while (!blocks.empty()) {
    const auto end = std::ranges::find_if(
        blocks, [&](sentences::Block block) { return block[0].workload != blocks[0][0].workload; });
    sentences::Judge({blocks.begin(), end}, verdicts).judge();
    blocks.erase(blocks.begin(), end);
  }
  const auto has_rivals = [](sentences::Block block) { return block.size() > 1; };
  if (kernels.size() > 1 && std::ranges::any_of(kernels, has_rivals)) {
    verdicts.push_back({verdicts.at(0).workload, sentences::tally_of(kernels)});
  }
  return verdicts;
}

}  // namespace crosslane::tool
