#include "compare/cli/completion.hpp"

#include <fmt/format.h>
#include <crosslane/library.hpp>

#include <algorithm>
#include <filesystem>

#include "compare/cli/option_table.hpp"
#include "compare/plain/catalogue.hpp"
#include "compare/results/split_list.hpp"
#include "compare/survey/survey.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::tool {
namespace completion {
namespace {

using workloads::Option;
using workloads::Workload;

/// The candidates that start like the word that is being typed.
class Offer {
 public:
  explicit Offer(std::string_view typed) : typed_(typed) {}

  /// Only what follows the last of these characters is completed from now on.
  void skip_past(std::string_view separators) {
    kept_ = std::max(kept_, typed_.find_last_of(separators) + 1);
  }
  void skip(std::size_t characters) { kept_ = characters; }

  void add(std::string_view word, std::string_view description = "") {
    if (!word.starts_with(typed_.substr(kept_))) return;
    lines_ += fmt::format("{}{}\t{}\n", typed_.substr(0, kept_), word,
                          description.substr(0, description.find('\n')));
  }
  void add_files() { files_ = true; }

  [[nodiscard]] std::string text() const { return (files_ ? "files\n" : "words\n") + lines_; }

 private:
  std::string_view typed_;
  std::size_t kept_ = 0;
  bool files_ = false;
  std::string lines_;
};

const Option* find_option(const std::vector<Option>& options, std::string_view word) {
  if (word == "-o") word = "--output";
  const auto found =
      std::ranges::find_if(options, [&](const Option& one) { return "--" + one.name == word; });
  return found == options.end() ? nullptr : &*found;
}

/// What the words before the last have settled.
struct Line {
  Line(const CommandName& entry, std::span<const std::string> words,
       std::span<const Workload> catalogue)
      : command(entry), options(options_of(entry.command)) {
    std::vector<Option> all = options;
    for (const Workload& one : catalogue)
      all.insert(all.end(), one.options.begin(), one.options.end());
    for (const std::string& word : words) {
      if (!awaiting_value.empty()) {
        awaiting_value.clear();
      } else if (word == "--" && operands.empty() && takes_program(entry.command)) {
        names_program = true;
        return;
      } else if (const Option* option = find_option(all, word)) {
        if (!option->placeholder.empty()) awaiting_value = word;
      } else if (!word.starts_with('-')) {
        operands.push_back(word);
      }
    }
    if (!takes_workload()) return;
    const std::vector<std::string> names = split_list(operands.empty() ? "" : operands[0]);
    for (const Workload& one : catalogue) {
      // A program with one workload needs no name for it.
      if (catalogue.size() == 1 || std::ranges::count(names, one.name) > 0) adopt(one);
    }
  }

  [[nodiscard]] bool takes_workload() const {
    return io::contains(command.operands, "WORKLOAD") || command.command == Command::survey;
  }

  void adopt(const Workload& workload) {
    takes_files = takes_files || !workload.files.empty();
    for (const Option& option : workload.options) {
      if (find_option(options, "--" + option.name) == nullptr) options.push_back(option);
    }
  }

  const CommandName& command;
  std::vector<Option> options;
  std::vector<std::string> operands;
  std::string awaiting_value;
  /// All further words are the program's.
  bool names_program = false;
  bool takes_files = io::contains(command.operands, ".json");
};

/// Loading a backend might start its driver, so the modules' names have to do.
void offer_backends(Offer& offer) {
  offer.skip_past(",+");
  offer.add("auto");
  std::error_code absent;
  for (const auto& file :
       std::filesystem::directory_iterator(module_folder() + "/backends", absent)) {
    if (file.path().extension() == ".so") offer.add(file.path().stem().string());
  }
}

/// From help such as "The target: a, b or c (required)".
void offer_listed(std::string_view help, Offer& offer) {
  help.remove_prefix(help.find(':') + 1);
  for (std::string& word : split_list(help.substr(0, help.find('(')), ' ')) {
    std::erase(word, ',');
    if (!word.empty() && word != "or") offer.add(word);
  }
}

void offer_values(const Option& option, Offer& offer) {
  for (const std::string& choice : option.choices) offer.add(choice);
  if (option.name == "backend") return offer_backends(offer);
  if (option.name == "target") return offer_listed(option.help, offer);
  if (!option.choices.empty()) return;
  if (option.placeholder.starts_with("FILE") || option.placeholder == "DIR" ||
      io::contains(io::to_lower(option.help), "a file")) {
    offer.add_files();
  }
}

void offer_in_command(const Line& line, std::string_view typed, std::span<const Workload> catalogue,
                      Offer& offer) {
  const std::size_t equals = typed.starts_with("--") ? typed.find('=') : std::string_view::npos;
  if (line.names_program) return offer.add_files();
  if (!line.awaiting_value.empty()) {
    if (const Option* option = find_option(line.options, line.awaiting_value)) {
      offer_values(*option, offer);
    }
  } else if (equals != std::string_view::npos) {
    offer.skip(equals + 1);
    if (const Option* option = find_option(line.options, typed.substr(0, equals))) {
      offer_values(*option, offer);
    }
  } else if (!typed.starts_with('-') && line.takes_files) {
    offer.add_files();
  } else if (!typed.starts_with('-') && line.takes_workload() && line.operands.empty()) {
    const Command command = line.command.command;
    if (command != Command::run && command != Command::emit) offer.skip_past(",");
    for (const Workload& workload : catalogue) offer.add(workload.name, workload.summary);
  } else {
    if (takes_program(line.command.command) && line.operands.empty())
      offer.add("--", "A program and its arguments follow");
    offer.add("--help", "Print this help");
    for (const Option& option : line.options) offer.add("--" + option.name, option.help);
  }
}

/// The workloads that a line can name.
std::span<const Workload> catalogue_for(Command command, std::span<const std::string> words,
                                        std::span<const Workload> usual) {
  if (command == Command::survey) return workloads::survey::problems();
  if (std::ranges::count(words, "--plain") == 0 || !find_option(options_of(command), "--plain")) {
    return usual;
  }
  try {
    return plain::catalogue();
  } catch (const UsageError&) {
    return {};
  }
}

}  // namespace
}  // namespace completion

std::string completions(std::span<const std::string> words,
                        std::span<const workloads::Workload> catalogue) {
  const std::string typed = words.empty() ? "" : words.back();
  completion::Offer offer(typed);
  if (words.size() > 1) {
    if (const CommandName* command = find_command(words[0])) {
      catalogue = completion::catalogue_for(command->command, words, catalogue);
      const completion::Line line(*command, words.subspan(1, words.size() - 2), catalogue);
      completion::offer_in_command(line, typed, catalogue, offer);
    }
  } else if (typed.starts_with('-')) {
    offer.add("--help", "Print the commands");
    offer.add("--version", "Print the version");
  } else {
    for (const CommandName& command : commands()) offer.add(command.name, command.summary);
  }
  return offer.text();
}

}  // namespace crosslane::tool
