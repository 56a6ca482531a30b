#include "compare/cli/option_table.hpp"
#include "tests/compare/process.hpp"

namespace crosslane::testing::completion {
namespace {

/// What bash offers at the end of `line`, sorted; "(files)" stands for the names of files.
Words offered(const std::string& line, const char* program = CROSSLANE_TOOL) {
  constexpr const char* script = R"(source "$1"
      compopt() { COMPREPLY+=('(files)'); }
      printf -v COMP_LINE '%q %s' "$2" "$3"
      COMP_POINT=${#COMP_LINE}
      _crosslane "$2" "${COMP_LINE##*[ =:]}"
      echo "${COMPREPLY[@]}")";
  const Outcome outcome =
      Process("/bin/bash", {"-c", script, "bash", CROSSLANE_BASH_COMPLETION, program, line})
          .finish();
  CHECK(outcome.err == "");
  Words result = words(outcome.out);
  std::ranges::sort(result);
  return result;
}

TEST_CASE("bash completes every command, its options and every workload") {
  const Words commands = offered("");
  for (const tool::CommandName& command : tool::commands()) {
    const std::string name(command.name);
    CHECK(std::ranges::count(commands, name) == 1);
    const Words options = offered(name + " -");
    for (const workloads::Option& option : tool::options_of(command.command)) {
      CHECK(std::ranges::count(options, "--" + option.name) == 1);
    }
  }
  CHECK(std::ranges::is_permutation(offered("run "), listed_workloads()));
}

TEST_CASE("bash offers what fits the words so far") {
  for (const auto& [line, expected] : std::vector<std::pair<std::string, std::string>>{
           {"--v", "--version"},
           {"fly ", ""},
           {"run --size 9 --json tri", "triad"},
           {"compare copy,nb", "copy,nbody"},
           {"run nbody --soft", "--softening"},
           {"run triad --soft", ""},
           {"run triad --size ", ""},
           {"run triad --precision ", "f32 f64"},
           {"run convolve --border=w", "wrap"},
           {"compare --backend check,openm", "check,openmp"},
           {"emit triad --target open", "opencl openmp"},
           {"emit triad --target i", "ir"},
           {"compare --json -- ", "(files)"},
           {"emit --target cuda -- ./app --si", "(files)"},
           {"run triad ", "(files)"},
           {"run triad -o ", "(files)"},
           {"run convolve --mask=", "(files)"},
           {"diff a\\ b.json ", "(files)"},
           {"cache ", "--clear --help --json"}}) {
    INFO(line);
    CHECK(offered(line) == words(expected));
  }
  CHECK(offered("sur") == words("survey"));
  CHECK(offered("sur", CROSSLANE_OWN_TOOL).empty());
}

}  // namespace
}  // namespace crosslane::testing::completion
