// Runs the cases in passes/*.ir and ir/*.ir. docs/internals/passes.md describes their form.

#include "backends/vulkan/glsl/passes.hpp"
#include "core/compiler/ir/text/text.hpp"
#include "core/compiler/ir/verify.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>

#include "tests/support/errors.hpp"

namespace crosslane::passes {
namespace {

const std::filesystem::path case_folder = CROSSLANE_IR_CASES;

struct Case {
  std::string title, before, verdict, after;

  /// Whether this word stands in the title's brackets.
  [[nodiscard]] bool has(const std::string& setting) const {
    return title.find(setting, title.find('[')) != std::string::npos;
  }
};

std::vector<Case> cases_in(const std::filesystem::path& path) {
  std::vector<Case> cases;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("=== ")) {
      cases.push_back({line.substr(4)});
    } else if (line.starts_with("--- ")) {
      cases.back().verdict = line.substr(4);
    } else if (!cases.empty()) {
      (cases.back().verdict.empty() ? cases.back().before : cases.back().after) += line + '\n';
    }
  }
  return cases;
}

/// Every pass, and the steps that are tested like one, with the case's settings.
std::map<std::string_view, Pass> passes_for(const Case& test) {
  const Math math = test.has("exact")  ? Math::exact
                    : test.has("fast") ? Math::fast
                                       : Math::standard;
  const bool has_lanes = test.has("lanes");
  const Request request{{.vector_bytes = has_lanes ? 32 : 0,
                         .access_bytes = ir::widest_access,
                         .has_double = !test.has("no_double"),
                         .vector_registers = has_lanes ? 16 : 0,
                         .converts_half = test.has("converts_half")},
                        {.small = test.has("small"),
                         .aligned = test.has("aligned"),
                         .short_row = static_cast<std::uint8_t>(test.has("thin") ? 2 : 0),
                         .room = static_cast<std::uint8_t>(test.has("crowded") ? 128 : 0),
                         .promises = {static_cast<std::uint8_t>(test.has("promised") ? 3 : 0)},
                         .small_tallies = test.has("tally") ? 1U : 0U,
                         .tally_bytes = 64},
                        math};
  const bool adds = test.has("native_float_add");
  const vulkan::Fma fma = test.has("fma_flushes") ? vulkan::Fma::flushes : vulkan::Fma::right;
  const auto with_traits = [&](auto verify) {
    return [=](ir::Function function) {
      verify(function, request.traits);
      return function;
    };
  };
  const Pipeline others{{"fold", [](const ir::Function& input) { return Rewriter(input).run(); }},
                        {"parse", std::identity()},
                        {"verify_structure", checking(ir::verify_structure)},
                        {"verify_collectives", with_traits(ir::verify_collectives)},
                        {"verify_resources", with_traits(ir::verify_resources)}};
  std::map<std::string_view, Pass> all;
  for (const Pipeline& pipeline :
       {after_tracing(request.traits, math), has_lanes ? for_lanes(request) : Pipeline(),
        for_threads(request, {adds, adds, test.has("subroutines")}), for_lanes(request),
        for_glsl(test.has("nvidia") ? vulkan::Driver::nvidia : vulkan::Driver::other, {fma, fma},
                 math),
        others}) {
    for (const Pass& pass : pipeline) all.emplace(pass.name, pass);
  }
  return all;
}

ir::Function parse_case(const std::string& text) { return ir::parse("kernel k\n" + text, "case"); }

std::string text_of(const ir::Function& function) {
  return ir::print(function, ir::Locations::hidden);
}

std::set<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::string input_of(const Case& test) {
  const int times = test.has("_times") ? std::stoi(test.title.substr(test.title.find('[') + 1)) : 1;
  std::string input;
  for (int k = 0; k < times; ++k) input += test.before;
  return input;
}

std::string declarations_in(const std::string& text) {
  const std::set<std::string> keywords =
      words_of("group scalar size pitch assume buffer shared private table tunable variant");
  std::string declarations;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line) && line.find('=') == std::string::npos;) {
    if (keywords.contains(line.substr(0, line.find(' ')))) declarations += line + '\n';
  }
  return declarations;
}

/// Without declarations of its own, it has the input's.
std::string expected_of(const Case& test) {
  return declarations_in(test.after).empty() ? declarations_in(test.before) + test.after
                                             : test.after;
}

void check_failure(const Case& test, const Pass& pass) {
  std::string message = "(nothing was thrown)";
  try {
    pass.run(parse_case(input_of(test)));
  } catch (const Error& error) {
    message = error.what();
  }
  testing::check_mentions(message, test.verdict.substr(test.verdict.find(' ') + 1));
  if (const std::size_t mark = test.before.find("# here"); mark != std::string::npos) {
    const auto line = 2 + std::ranges::count(test.before.substr(0, mark), '\n');
    testing::check_mentions(message, "case:" + std::to_string(line) + ": ");
  }
}

void check_case(const Case& test, const Pass& pass) {
  INFO(test.title);
  if (test.verdict.starts_with("fails: ")) return check_failure(test, pass);
  const ir::Function input = parse_case(input_of(test));
  const ir::Function output =
      run({{pass.name, pass.run}, {"clean", remove_dead_code, test.has("clean")}}, input);
  const std::string before = text_of(input);
  const std::string after = text_of(output);
  INFO("the pass gave\n", after);
  if (test.verdict == "stays") {
    CHECK((after == before));
  } else if (test.verdict == "becomes") {
    CHECK((after == text_of(parse_case(expected_of(test)))));
  } else if (test.verdict.starts_with("gains ")) {
    const std::string line = '\n' + test.verdict.substr(6);
    CHECK(before.find(line) == std::string::npos);
    CHECK(after.find(line) != std::string::npos);
  } else {
    REQUIRE(test.verdict.starts_with("loses "));
    for (const std::string& word : words_of(test.verdict.substr(6)))
      CHECK_MESSAGE((words_of(before).contains(word) && !words_of(after).contains(word)), word);
  }
}

TEST_CASE("each pass does to its cases what they say") {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(case_folder)) {
    if (entry.path().extension() != ".ir") continue;
    const std::string name = entry.path().stem();
    INFO(name, ".ir");
    for (const Case& test : cases_in(entry.path())) check_case(test, passes_for(test).at(name));
  }
}

TEST_CASE("each pass has a file of cases, with one that it acts on") {
  for (const auto& entry : passes_for({})) {
    const std::string file = std::string(entry.first) + ".ir";
    const bool is_a_pass = std::filesystem::exists(case_folder / "passes" / file);
    const std::vector<Case> cases = cases_in(case_folder / (is_a_pass ? "passes" : "ir") / file);
    CHECK_MESSAGE(
        std::ranges::any_of(cases, [](const Case& test) { return test.verdict != "stays"; }), file);
  }
}

}  // namespace
}  // namespace crosslane::passes
