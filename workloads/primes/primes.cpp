#include "workloads/primes/primes.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "workloads/framework/hash.hpp"
#include "workloads/framework/host_array.hpp"
#include "workloads/io/arrays/array.hpp"
#include "workloads/io/output_file.hpp"
#include "workloads/primes/reference.hpp"
#include "workloads/primes/search.hpp"

namespace crosslane::workloads::primes {
namespace {

bool is_npy_list(const std::string& path) {
  return io::choose_extension(path, {".csv", ".tsv", ".txt", ".npy"}) == ".npy";
}

void check_list_output(const std::string& path) {
  io::check_writable(path);
  static_cast<void>(is_npy_list(path));
}

/// Writes the primes as they are found, into a file that is yet to be committed. Ranks other than
/// the first help to find them, and get no file.
std::unique_ptr<io::OutputFile> write_list(const std::string& path, Finder& search,
                                           const Ranks& ranks, Progress& progress) {
  auto file = ranks.index() == 0 ? std::make_unique<io::OutputFile>(path) : nullptr;
  if (is_npy_list(path)) {
    // The header holds the count.
    search.search(&progress, {});
    const std::uint64_t count = search.read_count();
    if (file) file->write(io::npy_header(sizeof(std::uint64_t), {count}, 'u'));
    search.search(&progress, [&](std::uint64_t prime) {
      file->write({reinterpret_cast<const char*>(&prime), sizeof prime});
    });
    return file;
  }
  search.search(&progress, [&](std::uint64_t prime) {
    std::array<char, 21> line;
    char* const end = std::to_chars(line.data(), &line.back(), prime).ptr;
    *end = '\n';
    file->write({line.data(), end + 1});
  });
  return file;
}

class PrimesProblem final : public Problem, public Spreadable {
 public:
  PrimesProblem(Interval interval, Method method, std::string output, const Ranks& ranks)
      : data_{interval, method, halves_}, output_(std::move(output)), ranks_(ranks) {}

  [[nodiscard]] Facts facts() const override {
    const auto [from, to] = data_.interval;
    const double numbers = data_.interval.length();
    Cost cost{sizeof(std::uint64_t), numbers * (from / 4.0 + to / 4.0), numbers / 1e6,
              "M numbers/s"};
    if (data_.method == Method::sieve) {
      cost.operations = numbers * std::log(std::log(to + 16.0));
      cost.amount = numbers / 1e9;
      cost.unit = "G numbers/s";
    } else if (data_.method == Method::trial) {
      cost.operations /= std::log(to + 16.0);
    }
    return {from == 0 ? std::to_string(to) : fmt::format("{}..{}", from, to), "u64", cost};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher().add(data_.interval).add(data_.method).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    new_search_ = [this, device] { return start_search(device, data_); };
    return listing(new_search_());
  }

  SpreadRun start_on(const Team& team) override {
    new_search_ = [this, team] { return spread_search(team, data_).first; };
    auto [search, spread] = spread_search(team, data_);
    return {listing(std::move(search)), spread};
  }

  std::span<std::byte> step_output() override { return halves_.bytes(); }
  std::any plain_data() override { return data_; }

  void serial_step(Progress& progress) override {
    data_.set_count(count_serially(data_.interval, data_.method, progress));
  }

  Verdict check(Rounding /*rounding*/) override {
    if (!right_count_) right_count_ = reference_count(data_.interval);
    const std::uint64_t count = data_.count();
    return {static_cast<double>(std::max(count, *right_count_) - std::min(count, *right_count_))};
  }

  /// No list is kept in memory, so a path that the request did not announce takes a new search.
  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    if (!std::exchange(has_listed_, false) || path != output_) {
      const std::unique_ptr<Finder> search = new_search_();
      Progress unwatched;
      search->upload();
      listed_ = write_list(path, *search, ranks_, unwatched);
    }
    if (listed_) std::exchange(listed_, nullptr)->commit();
  }

 private:
  [[nodiscard]] std::unique_ptr<Finder> listing(std::unique_ptr<Finder> search) {
    if (output_.empty()) return search;
    search->list = [this, &searching = *search](Progress& progress) {
      listed_ = write_list(output_, searching, ranks_, progress);
      has_listed_ = true;
    };
    return search;
  }

  HostArray<std::uint32_t> halves_{2};
  Data data_;
  std::string output_;
  Ranks ranks_;
  std::function<std::unique_ptr<Finder>()> new_search_;
  mutable bool has_listed_ = false;
  std::optional<std::uint64_t> right_count_;
  mutable std::unique_ptr<io::OutputFile> listed_;
};

/// What `parse_count` takes, but without rounding and up to 2^64 - 1.
std::optional<std::uint64_t> exact_number(std::string_view text) {
  __extension__ using Long = unsigned __int128;
  if (text.starts_with('+')) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  const auto suffix = static_cast<char>(std::toupper(static_cast<unsigned char>(text.back())));
  const std::size_t power = std::string_view("KMGT").find(suffix) + 1;
  if (power > 0) text.remove_suffix(1);

  std::int64_t exponent = 0;
  if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    const std::string_view digits = text.substr(mark + (text.substr(mark + 1, 1) == "+" ? 2 : 1));
    std::int8_t written = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), written);
    if (error != std::errc() || end != digits.end()) return std::nullopt;
    exponent = std::int64_t{0} + written;
    text = text.substr(0, mark);
  }
  std::string digits(text);
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<std::int64_t>(digits.size() - point);
  }
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    return std::nullopt;
  }
  for (; exponent < 0 && digits.ends_with('0'); ++exponent) digits.pop_back();
  digits.append(std::max<std::int64_t>(exponent, 0), '0');

  Long value = 0;
  for (const char digit : digits) {
    value = value * 10 + (digit - '0');
    if (value > UINT64_MAX) return std::nullopt;
  }
  for (value <<= 10 * power; exponent < 0; ++exponent, value /= 10) {
    if (value % 10 != 0) return std::nullopt;
  }
  if (value > UINT64_MAX) return std::nullopt;
  return static_cast<std::uint64_t>(value);
}

std::uint64_t parse_end(std::string_view text, std::string_view option) {
  if (const std::optional<std::uint64_t> number = exact_number(text)) return *number;
  throw UsageError(
      fmt::format("--{} takes a whole number from 0 to {}, such as 1000, 1e10 or 16M, not '{}'",
                  option, UINT64_MAX, text));
}

}  // namespace

std::unique_ptr<Problem> load_interval(const Request& request, const Ranks& ranks,
                                       io::Warnings& /*warnings*/) {
  const Options& options = request.options;
  Method method = Method::sieve;
  if (options.text("method") == "trial") method = Method::trial;
  if (options.text("method") == "trial-full") method = Method::trial_full;

  Interval interval{parse_end(options.text("from"), "from"),
                    method == Method::sieve ? 100'000'000U : 10'000U};
  const bool has_size = !request.size.empty() && request.size != "auto";
  if (has_size && options.has("to")) {
    throw UsageError("--size and --to mean the same for primes; give one of them");
  }
  if (has_size) interval.to = parse_end(request.size, "size");
  if (options.has("to")) interval.to = parse_end(options.text("to"), "to");
  if (interval.from > interval.to) {
    throw UsageError(fmt::format("--from {} is above --to {}", interval.from, interval.to));
  }
  return std::make_unique<PrimesProblem>(interval, method, request.output, ranks);
}

Workload primes_workload() {
  return {.name = "primes",
          .summary = "The primes between two numbers of up to 64 bits",
          .size_meaning = "the same as --to",
          .default_size = "auto",
          .options = {{"from", "A", "0", "The first number"},
                      {"to", "B", "", "The last number (default: 1e8, and 1e4 for trial division)"},
                      {"method",
                       "NAME",
                       "sieve",
                       "A segmented sieve; or division by every number up to n/2, which trial "
                       "stops at the first divisor and trial-full never",
                       {"sieve", "trial", "trial-full"}}},
          .check_output = check_list_output,
          .load = load_alone(load_interval),
          .in_short_set = false};
}

}  // namespace crosslane::workloads::primes
