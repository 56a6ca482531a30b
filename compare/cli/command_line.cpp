#include "compare/cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <crosslane/error.hpp>
#include <crosslane/library.hpp>

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "compare/cli/option_table.hpp"
#include "compare/cli/program.hpp"
#include "compare/plain/catalogue.hpp"
#include "compare/results/split_list.hpp"
#include "compare/survey/survey.hpp"
#include "workloads/catalogue.hpp"
#include "workloads/io/text/number.hpp"

namespace crosslane::tool {
namespace {

using workloads::Option;
using workloads::Options;
using workloads::Workload;

/// One command's words, sorted into operands and the values of options.
class Parser {
 public:
  explicit Parser(std::string description) : app_(std::move(description)) {
    app_.set_help_flag();
    declare({{"help", "", "", "Print this help"}}, "Options");
    app_.add_option("operands", operands_)->group("");
  }

  void declare(const std::vector<Option>& options, const std::string& heading) {
    for (const Option& option : options) {
      if (declared_.contains(option.name)) continue;
      std::string names = "--" + option.name;
      if (option.name == "output" || option.name == "help") names += {',', '-', option.name[0]};
      CLI::Option* added = option.placeholder.empty()
                               ? app_.add_flag(names)->disable_flag_override()
                               : app_.add_option(names)->type_name(value_name(option));
      added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->group(heading);
      added->description(option.default_value.empty()
                             ? option.help
                             : fmt::format("{} (default: {})", option.help, option.default_value));
      declared_[option.name] = added;
    }
  }

  void parse(std::span<const std::string> words) {
    try {
      app_.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    } catch (const CLI::Error& error) {
      throw UsageError(fmt::format("{}; --help lists the options", error.what()));
    }
  }

  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }

  /// The last value of each option that was given.
  [[nodiscard]] Options::Values values() const {
    Options::Values result;
    for (const auto& [name, option] : declared_) {
      if (option->count() > 0) result[name] = option->results().back();
    }
    return result;
  }

  [[nodiscard]] const std::vector<std::string>& all_values(const std::string& name) const {
    return declared_.at(name)->results();
  }

  [[nodiscard]] std::string help(std::string_view usage) const {
    return fmt::format("{}\n\nUsage: {} {} [OPTIONS]\n{}", app_.get_description(), program().name,
                       usage, CLI::Formatter().make_groups(&app_, CLI::AppFormatMode::Normal));
  }

 private:
  static std::string value_name(const Option& option) {
    return option.choices.empty() ? option.placeholder
                                  : fmt::to_string(fmt::join(option.choices, "|"));
  }

  CLI::App app_;
  std::vector<std::string> operands_;
  std::map<std::string, CLI::Option*> declared_;
};

std::string command_help(const CommandName& entry, const std::vector<const Workload*>& named) {
  std::string description(entry.summary);
  std::string operands(entry.operands);
  if (entry.command == Command::survey) {
    description += ".\n";
    for (const Workload& problem : workloads::survey::problems()) {
      description += fmt::format("\n  {:<16}{}. Its size: {} (default: {})", problem.name,
                                 problem.summary, problem.size_meaning, problem.size);
    }
  } else if (named.size() == 1) {
    const Workload& workload = *named[0];
    description =
        fmt::format("{}.\nWithout files the input is generated. Its size: {} (default: {}).",
                    workload.summary, workload.size_meaning, workload.size);
    if (entry.command == Command::run && !workload.plot.empty()) {
      description += fmt::format("\n--plot shows {}.", workload.plot);
    }
    operands = workload.name;
    if (!workload.files.empty()) operands += fmt::format(" [{}]", fmt::join(workload.files, " "));
  }
  if (takes_program(entry.command) && named.empty()) {
    description += fmt::format(
        ".\n\n`{} {} [OPTIONS] -- PROGRAM [ARGUMENT...]` takes any program that uses "
        "Crosslane,\n{}",
        program().name, entry.name,
        entry.command == Command::emit
            ? "runs it once on the CPU, and reports every kernel that it launches."
            : "runs it several times on each device, and compares it kernel by kernel.");
  }
  Parser parser(description);
  parser.declare(options_of(entry.command), "Options");
  for (const Workload* workload : named) {
    parser.declare(workload->options, "Options of " + workload->name);
  }
  return parser.help(fmt::format("{}{}{}", entry.name, operands.empty() ? "" : " ", operands));
}

Tunable parse_tunable(const std::string& text) {
  const std::size_t equals = text.find('=');
  const auto value = io::parse_integer<int>(std::string_view(text).substr(equals + 1));
  if (equals == 0 || equals == std::string::npos || !value) {
    throw UsageError(fmt::format("--tune takes NAME=N, such as unroll=4, not '{}'", text));
  }
  return {text.substr(0, equals), *value};
}

void read_input_options(const Options& options, workloads::Request& request) {
  if (options.has("size") && !request.files.empty()) {
    throw UsageError("--size and --sweep are for generated input; a file has its own size");
  }
  request.size = options.text("size");
  const auto seed = io::parse_integer<std::uint64_t>(options.text("seed"));
  if (!seed) {
    throw UsageError(fmt::format("--seed takes a whole number from 0 to 2^64 - 1, not '{}'",
                                 options.text("seed")));
  }
  request.seed = *seed;
  request.reading.decimal_comma = options.has("decimal-comma");
  if (options.has("first-row")) {
    request.reading.first_row =
        options.text("first-row") == "header" ? io::FirstRow::header : io::FirstRow::data;
  }
  if (options.has("precision")) {
    request.precision =
        options.text("precision") == "f32" ? workloads::Precision::f32 : workloads::Precision::f64;
  }
}

int read_threads(const Options& options) {
  constexpr int most_threads = 4096;
  return static_cast<int>(options.integer("threads", 1, most_threads));
}

DeviceOptions read_device_options(const Options& options, const std::vector<std::string>& tuned) {
  DeviceOptions result;
  for (const Math math : {Math::fast, Math::exact}) {
    if (options.text("math") == name_of(math)) result.math = math;
  }
  result.use_tuning_file = !options.has("no-tuning");
  if (options.has("threads")) result.threads = read_threads(options);
  if (options.has("group-size")) {
    result.tunables.push_back(
        {"group_size", static_cast<int>(options.integer("group-size", 1, INT_MAX))});
  }
  for (const std::string& text : tuned) {
    const Tunable tunable = parse_tunable(text);
    std::erase_if(result.tunables, [&](const Tunable& old) { return old.name == tunable.name; });
    result.tunables.push_back(tunable);
  }
  return result;
}

void read_command_options(const Options& options, Settings& settings) {
  const auto text_of = [&](const char* name) {
    if (!options.has(name)) return std::string();
    if (options.text(name).empty()) throw UsageError(fmt::format("--{} is empty", name));
    return options.text(name);
  };
  settings.json = options.has("json");
  settings.wide = options.has("wide");
  settings.peers = options.has("peers");
  settings.clear = options.has("clear");
  settings.full_names = options.has("full-names");
  settings.backend = text_of("backend");
  const char* from_environment =
      settings.command == Command::devices ? nullptr : std::getenv("CROSSLANE_BACKEND");
  if (settings.backend.empty() && from_environment) settings.backend = from_environment;
  settings.output = text_of("output");
  settings.plot = text_of("plot");
  settings.report = text_of("report");
  settings.csv = text_of("csv");
  settings.measure_ceilings =
      settings.command == Command::compare ? !options.has("no-ceilings") : options.has("measure");
  settings.trace = text_of("trace");
  settings.expected = text_of("expect");
  if (options.has("expect-within")) settings.expect_within = options.number("expect-within");
  settings.target = text_of("target");
  settings.architecture = text_of("arch");
  settings.dumps_ir = options.has("dump-ir");
  if (settings.command == Command::emit && settings.target.empty()) {
    throw UsageError("emit needs --target: cuda, hip, opencl, openmp, glsl or ir");
  }
  if (settings.measures_rows() || settings.command == Command::tune) {
    settings.time_limit = options.number("time-limit");
  }
  if (settings.command == Command::diff) settings.tolerance = options.number("tolerance") / 100;
  if (settings.tolerance < 0) throw UsageError("--tolerance takes a percentage, 0 or more");
  if (settings.time_limit <= 0) throw UsageError("--time-limit takes a number of seconds above 0");
}

bool declares(const std::vector<Option>& options, std::string_view name) {
  return std::ranges::find(options, name, &Option::name) != options.end();
}

void check_workload_arguments(const Settings& settings) {
  for (const auto& given : settings.workload_options) {
    const auto takes_it = [&](const Workload* one) { return declares(one->options, given.first); };
    if (std::ranges::any_of(settings.workloads, takes_it)) continue;
    throw UsageError(fmt::format("--{} belongs to another workload", given.first));
  }
  for (const Workload* workload : settings.workloads) {
    if (settings.request.files.size() <= workload->files.size()) continue;
    throw UsageError(fmt::format(
        "too many files: {} takes {}", workload->name,
        workload->files.empty() ? "none" : fmt::to_string(fmt::join(workload->files, " "))));
  }
}

void choose_workloads(const Options& options, std::span<const Workload> catalogue,
                      Settings& settings) {
  const bool takes_several = settings.measures_rows() || settings.command == Command::tune;
  if (!takes_several && settings.workloads.size() != 1) {
    throw UsageError(fmt::format("name one workload; `{} list{}` shows them", program().name,
                                 settings.plain ? " --plain" : ""));
  }
  if (!settings.workloads.empty()) {
    if (options.has("all")) throw UsageError("give --all or name workloads, not both");
    return;
  }
  for (const Workload& workload : catalogue) {
    if (options.has("all") || workload.by_default) settings.workloads.push_back(&workload);
  }
}

/// Reads the options that decide the input, and how devices work on it.
Variant read_variant(const std::vector<Option>& own, Options::Values given,
                     const std::vector<std::string>& tuned, const std::vector<std::string>& files) {
  const Options options(own, given);
  Variant variant{.request = {.files = files},
                  .device_options = read_device_options(options, tuned)};
  read_input_options(options, variant.request);
  for (const Option& option : own) given.erase(option.name);
  variant.workload_options = std::move(given);
  return variant;
}

/// The option that `--vary` names. Throws unless it is one that can differ between rows.
const Option& varied_option(const std::string& name, const std::vector<Option>& own,
                            const Settings& settings) {
  std::vector<std::string> names{size_option, "seed", "precision", "math", "threads", "group-size"};
  if (std::ranges::count(names, name) > 0) return *std::ranges::find(own, name, &Option::name);
  for (const Workload* workload : settings.workloads) {
    for (const Option& option : workload->options) {
      if (option.name == name) return option;
      if (std::ranges::count(names, option.name) == 0) names.push_back(option.name);
    }
  }
  throw UsageError(fmt::format("--vary takes {} or {}NAME, not '{}'", fmt::join(names, ", "),
                               tunable_prefix, name));
}

Variant variant_at(const Point& point, const Parser& parser, const std::vector<Option>& own,
                   const Settings& settings) {
  Options::Values given = parser.values();
  std::vector<std::string> tuned = parser.all_values("tune");
  std::vector<std::string> of_workloads;
  for (const auto& [name, value] : point) {
    if (name.starts_with(tunable_prefix)) {
      tuned.push_back(fmt::format("{}={}", name.substr(tunable_prefix.size()), value));
      continue;
    }
    const bool is_flag = varied_option(name, own, settings).placeholder.empty();
    if (given.contains(name)) throw UsageError(fmt::format("--{} is both given and varied", name));
    if (is_flag && value != "on" && value != "off") {
      throw UsageError(fmt::format("--{} is a flag, so it is on or off, not '{}'", name, value));
    }
    if (name == size_option && !magnitude_of(value)) {
      throw UsageError(
          fmt::format("--vary size takes sizes such as 1e6 or 80x60, not '{}'", value));
    }
    if (!is_flag || value == "on") given[name] = value;
    if (!declares(own, name)) of_workloads.push_back(name);
  }
  Variant variant = read_variant(own, given, tuned, settings.request.files);
  for (const Workload* workload : settings.workloads) {
    // Refuses a value that is none of its option's choices, before any work is done.
    static_cast<void>(Options(workload->options, variant.workload_options));
  }
  variant.point = point;
  variant.options_of_workloads = std::move(of_workloads);
  return variant;
}

std::vector<Variant> read_variants(const Parser& parser, const std::vector<Option>& own,
                                   const Settings& settings) {
  std::vector<Axis> axes;
  for (const std::string& text : parser.all_values("vary")) axes.push_back(parse_vary(text));
  for (const std::string& text : parser.all_values("sweep")) axes.push_back(parse_sweep(text));
  std::vector<Variant> variants;
  for (const Point& point : points_of(axes)) {
    variants.push_back(variant_at(point, parser, own, settings));
  }
  return variants;
}

/// Nothing unless the words are those of `compare` or `emit`, with options alone before a `--`.
std::optional<Settings> parse_program_command(const CommandName& entry,
                                              const std::vector<std::string>& arguments,
                                              std::span<const Workload> catalogue) {
  const auto dashes = std::ranges::find(arguments, "--");
  if (!takes_program(entry.command) || dashes == arguments.end()) return std::nullopt;
  const std::vector<Option> own = options_of(entry.command);
  Parser parser("");
  parser.declare(own, "Options");
  for (const Workload& workload : catalogue) parser.declare(workload.options, "Options");
  parser.parse({arguments.begin() + 1, dashes});
  const Options::Values given = parser.values();
  if (!parser.operands().empty() || given.contains("help")) return std::nullopt;
  for (const auto& [name, value] : given) {
    if (declares(own, name) && applies_to_program(name)) continue;
    throw UsageError(
        fmt::format("--{} is for workloads; a program's own arguments come after its name", name));
  }
  Settings settings{.command = entry.command, .arguments = arguments};
  settings.program_words.assign(dashes + 1, arguments.end());
  if (settings.program_words.empty()) throw UsageError("name a program after --, as in -- ./app");
  const Options options(own, given);
  read_command_options(options, settings);
  settings.device_options = read_device_options(options, parser.all_values("tune"));
  settings.sets_math = options.has("math");
  if (!options.has("time-limit")) settings.time_limit = seconds_for_a_program;
  if (settings.expect_within.value_or(0) < 0) throw UsageError("--expect-within takes 0 or more");
  return settings;
}

Settings parse_command(const CommandName& entry, const std::vector<std::string>& arguments,
                       std::span<const Workload> catalogue) {
  const std::vector<Option> own = options_of(entry.command);
  const bool takes_saved = entry.command == Command::diff || entry.command == Command::report;
  const bool takes_workload = !entry.operands.empty() && !takes_saved;
  Parser parser("");
  parser.declare(own, "Options");
  // Which workload is meant is known only afterwards, so the options of all are recognised.
  if (takes_workload) {
    for (const Workload& workload : catalogue) parser.declare(workload.options, "Options");
  }
  parser.parse(std::span(arguments).subspan(1));

  Settings settings{.command = entry.command, .arguments = arguments};
  const Options::Values given = parser.values();
  settings.plain = declares(own, "plain") && given.contains("plain");
  if (settings.plain) catalogue = plain::catalogue();
  std::vector<std::string> operands = parser.operands();
  // A program with one workload needs no name for it.
  if (takes_workload && catalogue.size() == 1 &&
      (operands.empty() || operands[0] != catalogue[0].name)) {
    operands.insert(operands.begin(), catalogue[0].name);
  }
  if (takes_saved) {
    settings.request.files = operands;
  } else if (!operands.empty()) {
    if (!takes_workload) throw UsageError(fmt::format("{} takes no '{}'", entry.name, operands[0]));
    if (takes_program(entry.command) && operands[0].find('/') != std::string::npos) {
      throw UsageError(
          fmt::format("there is no workload '{0}'; for a program, write -- {0}", operands[0]));
    }
    for (const std::string& name : split_list(operands[0])) {
      const Workload* workload = &workloads::find_workload(name, catalogue);
      if (std::ranges::count(settings.workloads, workload) == 0) {
        settings.workloads.push_back(workload);
      }
    }
    settings.request.files.assign(operands.begin() + 1, operands.end());
  }
  if (given.contains("help")) return {.help = command_help(entry, settings.workloads)};

  const Options options(own, given);
  read_command_options(options, settings);
  settings.sets_math = options.has("math");
  if (settings.command == Command::compare && settings.expect_within)
    throw UsageError("--expect-within is for a program; a workload has its own error bound");
  if (!takes_workload) {
    for (const Workload& workload : catalogue) settings.workloads.push_back(&workload);
    if (options.has("threads")) settings.device_options.threads = read_threads(options);
    return settings;
  }
  choose_workloads(options, catalogue, settings);
  settings.adopt(read_variant(own, given, parser.all_values("tune"), settings.request.files));
  check_workload_arguments(settings);
  if (settings.command == Command::compare)
    settings.variants = read_variants(parser, own, settings);
  if (settings.command == Command::survey)
    settings.variants = {variant_at({}, parser, own, settings)};
  return settings;
}

}  // namespace

Settings parse_command_line(const std::vector<std::string>& arguments,
                            std::span<const Workload> catalogue) {
  if (arguments.empty()) throw UsageError("a command is needed\n\n" + general_help());
  const std::string& first = arguments[0];
  if (first == "--help" || first == "-h" || first == "help") return {.help = general_help()};
  if (first == "--version") {
    const std::string user = program().is_users ? program().name + ", with " : "";
    return {.help = fmt::format("{}crosslane {}\n", user, version())};
  }
  const CommandName* entry = find_command(first);
  if (!entry) {
    throw UsageError(fmt::format("'{}' is no command\n\n{}", first, general_help()));
  }
  if (entry->command == Command::survey) catalogue = workloads::survey::problems();
  if (auto settings = parse_program_command(*entry, arguments, catalogue)) return *settings;
  return parse_command(*entry, arguments, catalogue);
}

}  // namespace crosslane::tool
