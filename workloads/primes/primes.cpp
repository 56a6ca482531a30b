#include <fmt/core.h>

#include <charconv>

#include "workloads/catalogue.hpp"
#include "workloads/framework/files.hpp"
#include "workloads/io/arrays/array.hpp"
#include "workloads/io/output_file.hpp"
#include "workloads/io/text/number.hpp"
#include "workloads/primes/finder.hpp"
#include "workloads/primes/reference.hpp"

namespace crosslane::workloads {
namespace primes {

bool is_npy_list(const std::string& path) {
  return io::choose_extension(path, {".csv", ".tsv", ".txt", ".npy"}) == ".npy";
}

void check_list_output(const std::string& path) {
  io::check_writable(path);
  static_cast<void>(is_npy_list(path));
}

/// No list is kept in memory: the search writes it, into a file that is yet to be committed.
struct List {
  std::string path;
  /// Only the first rank has one.
  std::unique_ptr<io::OutputFile> file{};
  /// Of the last search.
  std::vector<Device> devices{};

  void find(Finder& finder, Progress& progress) {
    if (finder.ranks().index() == 0) file = std::make_unique<io::OutputFile>(path);
    if (is_npy_list(path)) {
      // The header holds the count.
      finder.search(&progress, {});
      const Wide count = finder.read_count();
      if (file) file->write(io::npy_header(sizeof(Wide), {count}, 'u'));
      return finder.search(&progress, [&](Wide prime) {
        file->write({reinterpret_cast<const char*>(&prime), sizeof prime});
      });
    }
    finder.search(&progress, [&](Wide prime) {
      std::array<char, 21> line;
      char* const end = std::to_chars(line.data(), &line.back(), prime).ptr;
      *end = '\n';
      file->write({line.data(), end + 1});
    });
  }

  /// A path that was not known beforehand takes a new search, by this rank alone.
  void write(const std::string& to, const Data& data) {
    if (file && to == path) return std::exchange(file, nullptr)->commit();
    Finder finder(Spread(Team(devices, Ranks()), stretch_rows), data);
    Progress unwatched;
    List other{to};
    other.find(finder, unwatched);
    other.file->commit();
  }
};

class Lister final : public Finder {
 public:
  Lister(const Spread& spread, const Data& data, List& list) : Finder(spread, data), list_(list) {}

  void solve(Progress& progress) override {
    list_.path.empty() ? search(&progress, {}) : list_.find(*this, progress);
  }

 private:
  List& list_;
};

/// Like a count, but up to 2^64 - 1, all of which a `long double` holds.
Wide parse_end(std::string_view text, std::string_view option) {
  const io::Exact value = io::parse_scaled(text).value_or(-1);
  if (value >= 0 && value <= UINT64_MAX) return static_cast<Wide>(value);
  throw UsageError(
      fmt::format("--{} takes a whole number from 0 to {}, such as 1000, 1e10 or 16M, not '{}'",
                  option, UINT64_MAX, text));
}

Interval interval_of(const Setup& setup, Method method) {
  Interval interval{parse_end(setup.source("from"), "from"),
                    method == Method::sieve ? 100'000'000U : 10'000U};
  const std::string& size = typed_size(setup);
  if (!size.empty() && size != "auto") {
    if (setup.has("to"))
      throw UsageError("--size and --to mean the same for primes; give one of them");
    interval.to = parse_end(size, "size");
  } else if (setup.has("to")) {
    interval.to = parse_end(setup.source("to"), "to");
  }
  if (interval.from <= interval.to) return interval;
  throw UsageError(fmt::format("--from {} is above --to {}", interval.from, interval.to));
}

Cost cost_of(Interval interval, Method method) {
  const double numbers = interval.length();
  const double log = std::log(interval.to + 16.0);
  if (method == Method::sieve)
    return {sizeof(Wide), numbers * std::log(log), false, numbers / 1e9, "G numbers/s"};
  const double divisions = numbers * (interval.from / 4.0 + interval.to / 4.0);
  return {sizeof(Wide), divisions / (method == Method::trial ? log : 1), false, numbers / 1e6,
          "M numbers/s"};
}

void set_up(Setup& setup) {
  Method method = Method::sieve;
  if (setup.text("method") == "trial") method = Method::trial;
  if (setup.text("method") == "trial-full") method = Method::trial_full;
  const Data data{interval_of(setup, method), method, setup.output<Word>("count", 2)};
  const auto [from, to] = data.interval;
  setup.depends_on(std::array{from, to});
  setup.plain_data(data);
  setup.label({from == 0 ? std::to_string(to) : fmt::format("{}..{}", from, to), "u64"});
  setup.cost(cost_of(data.interval, method));

  const auto list = std::make_shared<List>(List{setup.output_path()});
  setup.spread(stretch_rows, [=](const Spread& spread) {
    list->devices = spread.team().devices();
    return std::make_shared<Lister>(spread, data, *list);
  });
  setup.reference(
      [=](Progress& progress) { data.set_count(count_serially(data.interval, method, progress)); });
  setup.check([=, right = std::optional<Wide>()]() mutable {
    if (!right) right = reference_count(data.interval);
    return Verdict{1.0 * (std::max(data.count(), *right) - std::min(data.count(), *right))};
  });
  setup.report([=](Result& result, Warnings&) {
    result.fields = {{"count", static_cast<std::int64_t>(data.count())}};
  });
  setup.write([=](const std::string& path, Warnings&) { list->write(path, data); });
}

}  // namespace primes

Workload primes_workload() {
  return {.name = "primes",
          .setup = primes::set_up,
          .summary = "The primes between two numbers of up to 64 bits",
          .size = "auto",
          .options = {{"from", "A", "0", "The first number"},
                      {"to", "B", "", "The last number (default: 1e8, and 1e4 for trial division)"},
                      {"method",
                       "NAME",
                       "sieve",
                       "A segmented sieve; or division by every number up to n/2, which trial "
                       "stops at the first divisor and trial-full never",
                       {"sieve", "trial", "trial-full"}}},
          .size_meaning = "the same as --to",
          .check_output = primes::check_list_output,
          .spreads = true,
          .by_default = false};
}

}  // namespace crosslane::workloads
