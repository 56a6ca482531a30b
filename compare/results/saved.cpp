#include "compare/results/saved.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cmath>

#include "compare/results/doubt.hpp"
#include "compare/results/standings.hpp"
#include "workloads/io/input.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::tool {
namespace {

constexpr int newest_schema = 1;

/// A value and its place in the document. One that is missing or null reads as empty or zero.
class Node {
 public:
  Node(const nlohmann::json& value, const std::string& file, std::string place = "")
      : value_(&value), file_(&file), place_(std::move(place)) {}

  explicit operator bool() const { return !value_->is_null(); }

  Node operator[](const std::string& name) const {
    static const nlohmann::json absent;
    expect(value_->is_object(), "an object");
    return {value_->contains(name) ? value_->at(name) : absent, *file_,
            place_.empty() ? name : place_ + "." + name};
  }

  [[nodiscard]] Node required() const {
    if (!*this) fail("is missing");
    return *this;
  }

  template <class Read>
  [[nodiscard]] auto list(Read read) const {
    expect(value_->is_array(), "a list");
    std::vector<std::invoke_result_t<Read, Node>> result;
    for (const nlohmann::json& element : *value_) {
      const Node node(element, *file_, fmt::format("{}[{}]", place_, result.size()));
      result.push_back(std::invoke(read, node));
    }
    return result;
  }

  [[nodiscard]] Point members() const {
    expect(value_->is_object(), "an object");
    Point result;
    for (const auto& member : value_->items()) {
      result.push_back({member.key(), (*this)[member.key()].text()});
    }
    return result;
  }

  [[nodiscard]] std::string text() const {
    if (value_->is_number_unsigned()) return std::to_string(value_->get<std::uint64_t>());
    expect(value_->is_string(), "text");
    return *this ? value_->get<std::string>() : "";
  }

  [[nodiscard]] bool flag() const {
    expect(value_->is_boolean(), "true or false");
    return *this && value_->get<bool>();
  }

  [[nodiscard]] double number() const {
    if (*value_ == "nan" || *value_ == "inf" || *value_ == "-inf") return std::stod(text());
    expect(value_->is_number(), "a number");
    return *this ? value_->get<double>() : 0;
  }

  [[nodiscard]] std::optional<double> measured() const {
    return *this ? std::optional(number()) : std::nullopt;
  }

  [[nodiscard]] double amount() const {
    if (!std::isfinite(number()) || number() < 0) fail("must be a finite number, 0 or more");
    return number();
  }

  [[nodiscard]] std::int64_t whole(double most) const {
    if (amount() > most || amount() != std::floor(amount())) {
      fail(fmt::format("must be a whole number up to {:.0f}", most));
    }
    return static_cast<std::int64_t>(amount());
  }

  [[nodiscard]] int count() const { return static_cast<int>(whole(INT_MAX)); }
  [[nodiscard]] std::int64_t bytes() const { return whole(0x1p62); }

  [[nodiscard]] std::uint64_t hash() const {
    const std::string digits = text();
    std::uint64_t value = 0;
    const char* end = digits.data() + digits.size();
    const auto parsed = std::from_chars(digits.data(), end, value, 16);
    expect(parsed.ec == std::errc() && parsed.ptr == end, "up to 16 hexadecimal digits");
    return value;
  }

  /// The enumerator up to `last` that has this name.
  template <class Enum>
  [[nodiscard]] Enum choice(Enum last) const {
    std::string names;
    for (int k = 0; k <= static_cast<int>(last); ++k) {
      if (text() == name_of(static_cast<Enum>(k))) return static_cast<Enum>(k);
      names += fmt::format("{}{}", k == 0 ? "" : ", ", name_of(static_cast<Enum>(k)));
    }
    fail(fmt::format("must be one of {}; not {}", names, io::excerpt(text())));
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw UsageError(fmt::format("{}: {} {}", *file_, place_, cause));
  }

  void expect(bool fits, std::string_view kind) const {
    if (fits || !*this) return;
    fail(fmt::format(
        "must be {}, not {}", kind,
        value_->is_string() ? io::excerpt(value_->get<std::string>()) : value_->type_name()));
  }

  const nlohmann::json* value_;
  const std::string* file_;
  std::string place_;
};

DeviceInfo read_device(const Node& node) {
  DeviceInfo info{.id = node["id"].text(),
                  .backend = node["backend"].text(),
                  .name = node["name"].text(),
                  .kind = node["kind"].text() == "gpu" ? DeviceKind::gpu : DeviceKind::cpu,
                  .driver = node["driver"].text(),
                  .compiler = node["compiler"].text(),
                  .compiler_options = node["compiler_options"].text(),
                  .memory_bytes = node["memory_bytes"].bytes(),
                  .cache_bytes = node["cache_bytes"].bytes()};
  info.traits.compute_units = node["compute_units"].count();
  return info;
}

std::pair<std::string, Ceilings> read_ceilings(const Node& device) {
  const Node node = device["ceilings"];
  return {device["id"].text(),
          {.memory = node["memory_bytes_per_second"].measured(),
           .f32_operations = node["f32_operations_per_second"].measured(),
           .f64_operations = node["f64_operations_per_second"].measured(),
           .launch_seconds = node["launch_seconds"].measured(),
           .launch_and_wait_seconds = node["launch_and_wait_seconds"].measured(),
           .queued_launch_seconds = node["queued_launch_seconds"].measured(),
           .pageable_upload = node["pageable_upload_bytes_per_second"].measured(),
           .pageable_download = node["pageable_download_bytes_per_second"].measured(),
           .pinned_upload = node["pinned_upload_bytes_per_second"].measured(),
           .pinned_download = node["pinned_download_bytes_per_second"].measured()}};
}

Machine read_machine(const Node& node) {
  const auto read_absent = [](const Node& absent) {
    return UnavailableBackend{absent["backend"].text(), absent["reason"].text()};
  };
  const auto ceilings = node["devices"].list(read_ceilings);
  return {.host = node["host"].text(),
          .cpu = node["cpu"].text(),
          .cores = node["cores"].count(),
          .memory_bytes = node["memory_bytes"].bytes(),
          .system = node["system"].text(),
          .compiler = node["compiler"].text(),
          .compiler_options = node["compiler_options"].text(),
          .devices = {node["devices"].list(read_device), node["unavailable"].list(read_absent)},
          .ceilings = {ceilings.begin(), ceilings.end()}};
}

KernelReport read_kernel(const Node& node) {
  KernelReport kernel{node["name"].text(), node["source"].text()};
  if (node["registers"]) {
    kernel.resources = KernelResources{.registers = node["registers"].count(),
                                       .spilled_bytes = node["spill_bytes"].count(),
                                       .shared_bytes = node["shared_bytes"].count(),
                                       .occupancy = node["occupancy"].measured()};
  }
  return kernel;
}

Standing read_standing(const Node& node) {
  Standing standing{.speedup = node["speedup"].measured(),
                    .speedup_with_transfers = node["speedup_with_transfers"].measured(),
                    .ratio = node["ratio"].measured(),
                    .ceiling_share = node["ceiling_share"].measured()};
  if (node["rank"]) standing.rank = node["rank"].count();
  if (node["bound_by"]) standing.bound_by = node["bound_by"].choice(Bound::transfers);
  if (const Node bound = node["bound_by_with_transfers"]) {
    standing.bound_with_transfers = bound.choice(Bound::transfers);
  }
  return standing;
}

Row read_row(const Node& node) {
  Row row{.workload = node["workload"].required().text(),
          .facts = {node["size"].text(),
                    node["type"].text(),
                    {.bytes = node["bytes"].amount(),
                     .operations = node["operations"].amount(),
                     .unit = node["unit"].text()}},
          .input_hash = node["input_hash"].hash(),
          .device = node["device"].required().text(),
          .peer = node["peer"].text(),
          .status = node["status"].required().choice(Status::unavailable),
          .reason = node["reason"].text(),
          .notes = node["notes"].list(&Node::text),
          .varied = node["varied"].members(),
          .kernels = node["kernels"].list(read_kernel),
          .standing = read_standing(node)};
  if (node["lines_of_code"]) row.lines_of_code = node["lines_of_code"].count();
  if (node["launches"]) row.launches = node["launches"].bytes();
  const Node seconds = node["seconds"];
  if (!seconds && row.status != Status::ok) return row;
  row.samples = std::max(1, node["samples"].count());
  row.verdict = {node["error"].number(), node["error_bound"].number(),
                 node["sampled_check"].flag()};
  row.output_hash = node["output_hash"].hash();
  row.seconds = {seconds["compile"].amount(), seconds["upload"].amount(),
                 seconds["kernel"].required().amount(), seconds["download"].amount()};
  row.solution_seconds = seconds["solution"].measured();
  row.wall_seconds = seconds["wall"].measured();
  row.is_unchecked = row.launches && !node["error"];
  row.spread = node["spread"].amount();
  row.transfer_noise = node["transfer_noise"].amount();
  row.facts.cost.amount = node["rate"].number() * row.seconds.kernel;
  return row;
}

nlohmann::json parse_json(std::string_view text, const std::string& file) {
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    // Without the exception's name, and without the quoted token, which may be a whole kernel.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find(' ') + 1);
    throw UsageError(fmt::format("{}: not the JSON that `crosslane compare --json` prints: {}",
                                 file, cause.substr(0, cause.find("; last read"))));
  }
}

/// The first release ranked rows whose times were in doubt.
void withdraw_doubtful_claims(SavedComparison& run) {
  const auto is_misranked = [](const Row& row) { return row.standing.rank && doubt_about(row); };
  for (const std::span<const Row> block : blocks_of(run.rows)) {
    if (std::ranges::none_of(block, is_misranked)) continue;
    work_out_standings(std::span(run.rows).subspan(block.data() - run.rows.data(), block.size()));
    const auto concerns_it = [&](const auto& claim) { return claim.workload == block[0].workload; };
    std::erase_if(run.verdicts, concerns_it);
    std::erase_if(run.portability, concerns_it);
    run.misjudged.push_back(block[0].workload);
  }
}

}  // namespace

SavedComparison parse_comparison(std::string_view json, const std::string& file) {
  const nlohmann::json parsed = parse_json(json, file);
  const Node root(parsed, file);
  const int schema = parsed.is_object() ? root["schema"].count() : 0;
  if (schema > newest_schema) {
    throw UsageError(
        fmt::format("{}: it has schema {}, and this release reads schema {}; use a "
                    "newer Crosslane",
                    file, schema, newest_schema));
  }
  if (schema == 0 || !root["rows"]) {
    throw UsageError(
        fmt::format("{}: not a saved comparison, as it has no \"{}\"; `crosslane compare --json` "
                    "prints one",
                    file, schema == 0 ? "schema" : "rows"));
  }
  const auto read_verdict = [](const Node& node) {
    return Conclusion{node["workload"].text(), node["text"].text()};
  };
  const auto read_score = [](const Node& node) {
    return Portability{node["workload"].text(), node["score"].number(),
                       node["devices"].list(&Node::text), node["varied"].members()};
  };
  SavedComparison run{{.machine = read_machine(root["machine"]),
                       .date = root["date"].text(),
                       .rows = root["rows"].list(read_row),
                       .verdicts = root["verdicts"].list(read_verdict),
                       .portability = root["portability"].list(read_score),
                       .interrupted = root["interrupted"].flag()},
                      file,
                      root["machine"]["crosslane"].text(),
                      root["arguments"].list(&Node::text),
                      root["math"].text(),
                      root["hash_kind"].text(),
                      static_cast<bool>(root["pairings"])};
  withdraw_doubtful_claims(run);
  return run;
}

SavedComparison read_comparison(const std::string& path) {
  return parse_comparison(io::load_input(path).bytes, path);
}

std::string case_name(const Row& row) {
  std::string name = row.facts.size.empty() ? "" : ", size " + row.facts.size;
  if (!row.facts.type.empty()) name += ", " + row.facts.type;
  for (const auto& [option, value] : row.varied) {
    if (option == size_option || (option == "precision" && value == row.facts.type)) continue;
    name += fmt::format(", {} {}", option, value);
  }
  return name.erase(0, 2);
}

bool inputs_differ(const SavedComparison& run_a, const Row& a, const SavedComparison& run_b,
                   const Row& b) {
  if (run_a.hash_kind == run_b.hash_kind) {
    return a.input_hash != 0 && b.input_hash != 0 && a.input_hash != b.input_hash;
  }
  return run_a.stated_inputs.contains(a.workload) && run_b.stated_inputs.contains(b.workload) &&
         run_a.stated_inputs.at(a.workload) != run_b.stated_inputs.at(b.workload);
}

const DeviceInfo* find_device(const Machine& machine, const std::string& id) {
  const auto found = std::ranges::find(machine.devices.devices, id, &DeviceInfo::id);
  return found == machine.devices.devices.end() ? nullptr : &*found;
}

}  // namespace crosslane::tool
