#include <fstream>
#include <random>

#include "compare/report/html/page.hpp"
#include "compare/results/difference.hpp"
#include "tests/compare/process.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::testing::saved {

using doctest::Approx;
using io::contains;
using tool::Change;

// Made-up figures of triad at two sizes. Every release must open this file as it stands.
const std::string stored = CROSSLANE_SAVED_SCHEMA_1;
constexpr int gpu_row = 4;
constexpr int absent_row = 7;

Json original() { return Json::parse(std::ifstream(stored)); }

Json with(const std::string& pointer, const Json& value, Json document = original()) {
  document[Json::json_pointer(pointer)] = value;
  return document;
}

tool::SavedComparison parsed(const Json& document) {
  return tool::parse_comparison(document.dump(), "run.json");
}

int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

/// The first tag that is out of place, could load or run something, or holds no number where it
/// should; empty if there is none.
std::string first_bad_tag(const std::string& page) {
  const Words allowed = words(
      "html head meta title style body header main footer nav section h1 h2 h3 p a b i small sup "
      "span div ul ol li dl dt dd pre code details summary figure figcaption label input table "
      "thead tbody tr th td svg g path rect text");
  Words open;
  for (auto at = page.find("<html"); at != std::string::npos; at = page.find('<', at + 1)) {
    std::string tag = page.substr(at + 1, page.find('>', at) - at - 1);
    const std::string name = tag.substr(0, tag.find(' '));
    if (name.starts_with('/')) {
      if (open.empty() || open.back() != name.substr(1)) return tag;
      open.pop_back();
      continue;
    }
    const bool holds_file = tag.starts_with("a download=") && contains(tag, "href=\"data:");
    if (std::ranges::count(allowed, name) == 0 || (contains(tag, "nan") && !holds_file)) return tag;
    if (contains(tag, "href=") && !contains(tag, "href='#") && !holds_file) return tag;
    if (!tag.ends_with('/')) open.push_back(name);
  }
  return open.empty() ? "" : open.back();
}

std::string page_from(const std::vector<Json>& documents) {
  std::vector<tool::SavedComparison> runs(documents.size());
  std::ranges::transform(documents, runs.begin(), parsed);
  std::string page = tool::page_of(runs);
  CHECK(first_bad_tag(page) == "");
  return page;
}

TEST_CASE("a saved comparison of schema 1 opens") {
  const tool::SavedComparison run = tool::read_comparison(stored);
  CHECK(run.machine.devices.devices.at(0).name == "Example GPU");
  CHECK(run.machine.ceilings.at("cuda:0").pinned_upload == 4e10);
  CHECK(!run.machine.ceilings.at("openmp:0").pinned_upload);
  REQUIRE(run.rows.size() == 8);
  const tool::Row& row = run.rows[gpu_row];
  CHECK(tool::case_name(row) == "size 2097152, f32");
  CHECK(row.seconds.kernel == 2e-5);
  CHECK(row.rate() == Approx(1258.291));
  CHECK(row.standing.bound_by == tool::Bound::memory);
  CHECK(row.kernels.at(0).resources->registers == 16);
  CHECK(run.rows[absent_row].status == tool::Status::unavailable);
  CHECK(run.rows[absent_row].samples == 0);
  CHECK(parsed(with("/rows/0/input_hash", "ffffffffffffffff")).rows[0].input_hash == UINT64_MAX);
  CHECK(std::isinf(parsed(with("/rows/0/error_bound", "inf")).rows[0].verdict.bound));
  CHECK(page_from({with("/rows/0/of_a_later_release", {1, 2})}) == page_from({original()}));
}

TEST_CASE_FIXTURE(io::Scratch, "a saved comparison reads alike in UTF-16 and after a mark") {
  const std::string text = with("/machine/cpu", "\u00e9").dump(2);
  std::string wide = "\xFF\xFE";
  for (const char c : text) {
    if (c == '\n') wide += {'\r', 0};
    if (c != '\xC3') wide += {c == '\xA9' ? '\xE9' : c, 0};
  }
  for (const std::string& bytes : {wide, "\xEF\xBB\xBF" + text}) {
    const tool::SavedComparison run = tool::read_comparison(file(bytes));
    CHECK(run.machine.cpu == "\u00e9");
    CHECK(run.rows.size() == 8);
  }
}

TEST_CASE_FIXTURE(io::Scratch, "a bad saved comparison is refused with the place and the cause") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "empty"},
      {"{\n\"schema\": 1,\n\"rows\": [", "line 3"},
      {std::string(100000, '[') + std::string(100000, ']'), "no \"schema\""},
      {R"({"schema": 1, "devices": []})", "no \"rows\""},
      {R"({"schema": 2, "rows": 7})", "schema 2"},
      {with("/rows/2", 7).dump(), "rows[2] must be an object"},
      {with("/rows/1/seconds", nullptr).dump(), "rows[1].seconds.kernel is missing"},
      {with("/rows/1/seconds/kernel", -1).dump(), "rows[1].seconds.kernel must be a finite"},
      {with("/rows/1/spread", "1%").dump(), "spread must be a number, not \"1%\""},
      {with("/rows/1/status", "fine").dump(), "status must be one of ok, wrong"},
      {with("/rows/1/samples", 1e12).dump(), "samples must be a whole number"},
      {with("/rows/1/input_hash", "12g").dump(), "hexadecimal"}};
  for (const auto& [bytes, cause] : cases) {
    const std::string input = file(bytes);
    const std::string message = io::refusal([&] { return tool::read_comparison(input); }).c_str();
    CAPTURE(message);
    CHECK(message.starts_with(input));
    CHECK(contains(message, cause));
  }
}

TEST_CASE("the page has every part, and leaves out those without data") {
  const std::string page = page_from({original()});
  for (const char* part :
       {"cuda:0 is fastest", "Portability score: 1.00", ">Kernel time<", ">Time with transfers<",
        ">2M<", "cuda:0 roof", "<title>upload 1.68 ms", ">lines of code<", ">20.0 us<", "63% ",
        "Kokkos was not found", "if (i &#60; n)", "for (long i", "16 registers", "NVRTC 13.0"}) {
    CAPTURE(part);
    CHECK(contains(page, part));
  }
  CHECK(!contains(page, "url("));
  const std::string bare = page_from({Json::parse(R"({"schema": 1, "rows": [
      {"workload": "dot", "device": "cuda:0", "status": "ok", "seconds": {"kernel": 2}}]})")});
  CHECK(contains(bare, ">2.00 s<"));
  CHECK(occurrences(bare, "<figure>") == 0);
  CHECK(contains(page_from({with("/rows", Json::array())}), "No row"));
}

TEST_CASE("a wrong row is told at the top, and is neither ranked nor drawn") {
  const std::string page = page_from({with("/rows/5/status", "wrong")});
  CHECK(contains(page, "wrong</span> cuda:0 peer cuda, first at size 2097152"));
  CHECK(contains(page, R"(peer cuda</span></td><td data-label="rank"></td>)"));
  CHECK(!contains(page, "<title>cuda:0 peer cuda"));
  CHECK(contains(page_from({original()}), "<title>cuda:0 peer cuda"));
}

TEST_CASE("time is drawn against any varied option, even one that sets the size") {
  Json document = original();
  for (Json& row : document["rows"]) {
    row["varied"] = {{"border", row["size"] == "1048576" ? "clamp" : "wrap"}};
  }
  const std::string page = page_from({document});
  CHECK(occurrences(page, "</b> of triad against border") == 2);
  CHECK(occurrences(page, ">clamp</text>") == 2);
  CHECK(!contains(page, "against size"));
}

TEST_CASE("of two varied options, only one is drawn for each setting of the other") {
  const Json rows = original()["rows"];
  Json document = with("/rows", Json::array());
  for (const Json& row : rows) {
    for (const char* passes : {"1", "2", "3"}) {
      document["rows"].push_back(with("/varied/passes", passes, row));
    }
  }
  const std::string page = page_from({document});
  CHECK(occurrences(page, "</b> of triad against passes") == 4);
  CHECK(occurrences(page, "</b> of triad against size") == 2);
  CHECK(occurrences(page, "</b> of triad against size; passes 3") == 2);
}

TEST_CASE("runs with the same host and device names stay apart, and their hashes are compared") {
  const std::string same = page_from({original(), with("/rows/4/seconds/kernel", 1e-5)});
  CHECK(contains(same, "<title>A cuda:0</title>"));
  CHECK(contains(same, "<title>B cuda:0</title>"));
  CHECK(contains(same, "B cuda:0 (Example GPU, standard math) are 2.00 times as fast"));
  CHECK(contains(same, R"(B cuda:0</span></td><td data-label="rank">1</td>)"));
  CHECK(contains(same, R"(A cuda:0</span></td><td data-label="rank">2</td>)"));
  CHECK(contains(same, "bit for bit (size 2097152, f32; 1 more)"));

  const auto merged_with = [](const char* pointer, const Json& value) {
    return page_from({original(), with(pointer, value)});
  };
  const std::string other_bits = merged_with("/rows/4/output_hash", "1");
  CHECK(contains(other_bits, "each within the error bound (size 2097152"));
  CHECK(contains(other_bits, "bit for bit (size 1048576, f32)"));
  CHECK(contains(merged_with("/rows/4/status", "wrong"), "an answer is wrong"));
  CHECK(contains(merged_with("/rows/4/output_hash", nullptr), "no hashes"));
  const std::string other_input = merged_with("/rows/4/input_hash", "1");
  CHECK(contains(other_input, "do not compare (size 2097152"));
  CHECK(!contains(other_input, "At size 2097152"));
}

TEST_CASE("the chart of speed-ups has a logarithmic axis, and its error bars follow the spread") {
  const std::string page = page_from({with("/rows/4/spread", 0.5, with("/rows/3/spread", 0))});
  CHECK(page.find("Speed-up of triad") < page.find("cuda:0 is fastest"));
  for (const char* tick : {">1\u00d7<", ">10\u00d7<", ">100\u00d7<"}) CHECK(contains(page, tick));
  CHECK(contains(page, "cuda:0,kernel%20time,100,80,125,"));
}

TEST_CASE("runs of one machine are drawn as one, and are lettered only if they share a workload") {
  Json other = original();
  for (Json& row : other["rows"]) row["workload"] = "dot";
  const std::string one = page_from({original(), other});
  CHECK(occurrences(one, "<h3>Host") == 1);
  CHECK(occurrences(one, "<h3>Run") == 2);
  CHECK(!contains(one, "A cuda:0"));
  CHECK(occurrences(page_from({original(), original()}), "<h3>Host") == 1);
  const std::string two = page_from({original(), with("/machine/devices/0/name", "Next", other)});
  CHECK(occurrences(two, "<h3>Host") == 2);
  CHECK(contains(two, "B cuda:0"));
}

TEST_CASE("a saved verdict that rests on a disturbed or a cold row is judged again") {
  const auto noted = [](const char* note) { return with("/rows/4/notes", Json::array({note})); };
  const Json disturbed = noted(
      "threads waited for a core, so the time may be far too long: other programs are running, or "
      "there are more threads than cores");
  CHECK(!parsed(disturbed).rows[gpu_row].standing.speedup);
  const std::string page = page_from({disturbed});
  CHECK(!contains(page, "By kernel time, cuda:0 is fastest."));
  CHECK(contains(page, "no winner can be named"));
  CHECK(contains(page, ">20.0 us<"));
  CHECK(contains(page_from({original(), disturbed}),
                 "no winner can be named, as B cuda:0 is disturbed"));

  const std::string point = "cuda:0,2097152,2e-05";
  CHECK(contains(page_from({original()}), "%0A" + point));
  CHECK(!contains(page_from({noted("timed once, without a warm-up")}), "%0A" + point));
}

TEST_CASE("whatever a saved comparison holds, it is refused or stays text in a whole page") {
  const Json leaves = original().flatten();
  Words places;
  for (const auto& leaf : leaves.items()) places.push_back(leaf.key());
  const Json numbers{0, 1e308, 5e-324, -3, "nan", "inf", nullptr};
  std::mt19937 random(5);
  int accepted = 0;
  for (int trial = 0; trial < 60; ++trial) {
    Json document = original();
    for (int change = 0; change < 3; ++change) {
      const std::string& place = places[random() % places.size()];
      document[Json::json_pointer(place)] = leaves[place].is_string()
                                                ? Json("'\"></pre></svg><img src=x>{}")
                                                : numbers[random() % numbers.size()];
    }
    if (io::refusal([&] { return parsed(document); }) != "(accepted)") continue;
    page_from({document, original()});
    ++accepted;
  }
  CHECK(accepted >= 10);

  tool::SavedComparison run = parsed(original());
  run.file = run.machine.host = run.machine.devices.devices[0].name = "<img src=x>";
  run.rows[1].workload = run.rows[1].device = run.rows[1].kernels[0].source = "\"><img src=x>";
  CHECK(first_bad_tag(tool::page_of({run, run})) == "");
  CHECK(first_bad_tag("<html><img src=x></html>") == "img src=x");
}

TEST_CASE("diff tells a change from noise") {
  const auto change_of = [](const Json& before, const Json& after, int row = gpu_row) {
    const auto old_run = parsed(before);
    const auto new_run = parsed(after);
    const tool::Difference difference = tool::difference_of(old_run, new_run, 0.03);
    const Change change = difference.rows.at(row).change;
    CHECK(difference.regressed() == (change == Change::slower || change == Change::broken));
    return change;
  };
  const auto timed = [](double seconds) { return with("/rows/4/seconds/kernel", seconds); };
  CHECK(change_of(original(), timed(2.05e-5)) == Change::same);
  CHECK(change_of(original(), timed(2.07e-5)) == Change::slower);
  CHECK(change_of(original(), timed(1.93e-5)) == Change::faster);
  CHECK(change_of(with("/rows/4/spread", 0.2), timed(2.4e-5)) == Change::same);
  CHECK(change_of(with("/rows/4/spread", 0.2), timed(2.5e-5)) == Change::slower);
  CHECK(change_of(original(), with("/rows/4/spread", 187.82, timed(1))) == Change::too_noisy);
  CHECK(change_of(with("/rows/4/spread", 0.9), timed(3e-5)) == Change::too_noisy);
  CHECK(change_of(with("/rows/4/spread", 2), timed(1)) == Change::slower);
  CHECK(change_of(original(), with("/rows/4/status", "timeout")) == Change::broken);
  CHECK(change_of(with("/rows/4/status", "wrong"), timed(1)) == Change::mended);
  CHECK(change_of(original(), original(), absent_row) == Change::not_ok);
  CHECK(change_of(original(), with("/rows/4/varied", Json::object())) == Change::same);
  CHECK(change_of(original(), with("/rows/4/varied/passes", "2")) == Change::removed);
  CHECK(change_of(original(), with("/rows/4/type", "f64"), 8) == Change::added);
  const Json unread = with("/rows/4/type", "", with("/rows/4/status", "failed"));
  CHECK(change_of(original(), with("/rows/4/size", "2M", unread)) == Change::broken);
  Json reversed = timed(3e-5);
  std::reverse(reversed["rows"].begin(), reversed["rows"].end());
  CHECK(change_of(original(), reversed) == Change::slower);
}

TEST_CASE_FIXTURE(io::Scratch, "diff exits with 1 on a slow-down, and warns of unlike runs") {
  const auto diff = [&](const Json& after, const std::string& options = "") {
    return call_tool(words("diff " + options, {stored, file(after.dump())}));
  };
  const Outcome same = diff(with("/machine/host", "other"));
  same.expect(0);
  CHECK(same.err == "");
  const Json slower = with("/rows/4/seconds/kernel", 3e-5);
  const Outcome table = diff(slower);
  table.expect(1);
  CHECK(contains(table.out, "20.0 us      30.0 us  +50.0%   3.0%  slower"));
  diff(slower, "--tolerance 60").expect(0);
  const Json listed = diff(slower, "--json").json();
  CHECK(listed["regressed"] == true);
  CHECK(listed["rows"][gpu_row]["change"] == "slower");
  CHECK(listed["rows"][gpu_row]["ratio"].get<double>() == Approx(1.5));
  diff(with("/machine/devices/0/name", "Next GPU")).expect(0, "cuda:0 was 'Example GPU' and is");
  diff(with("/rows/4/input_hash", "1")).expect(0, "the inputs differ");
  diff(with("/math", "fast")).expect(0, "'fast'");
  diff(with("/rows", Json::array())).expect(2, "no row in common");
  diff(slower, "--tolerance -1").expect(2, "--tolerance");
  call_tool({"diff", stored}).expect(2, "OLD.json NEW.json");
}

TEST_CASE_FIXTURE(io::Scratch, "report merges what compare prints, and loses no file") {
  const std::string fresh =
      file(call_tool(words("compare triad --size 33 --backend check --time-limit 1 --json")).out,
           "fresh.html");
  const std::string page = path("page.html");
  CHECK(call_tool({"report", fresh, stored, "-o", page, "--json"}).json()["page"] == page);
  const std::string written = contents("page.html");
  CHECK(first_bad_tag(written) == "");
  CHECK(contains(written, "A check:"));
  CHECK(contains(written, "B cuda:0"));
  CHECK(contains(written, "No two runs"));
  call_tool({"report", stored, path("absent.json"), "-o", page}).expect(2, "absent.json");
  CHECK(contents("page.html") == written);
  call_tool({"report", fresh, "-o", fresh}).expect(2, "replace");
  call_tool({"report", stored, "-o", path("page.json")}).expect(2, ".html");
  call_tool({"report", stored}).expect(2, "-o");
  call_tool({"diff", fresh, fresh}).expect(0);
}

TEST_CASE_FIXTURE(io::Scratch, "across kinds of hash, the commands tell whether inputs are alike") {
  // As release 0.1.0 wrote it for `compare convolve --size 16x8 --passes 2`.
  const std::string old = CROSSLANE_SAVED_BY_0_1_0;
  const Json fresh = call_tool(words("compare --passes=2 --seed 1 convolve --border clamp --size "
                                     "16x8 --backend check --time-limit 1 --no-ceilings --json"))
                         .json();
  REQUIRE(fresh["rows"][0]["input_hash"] !=
          Json::parse(std::ifstream(old))["rows"][0]["input_hash"]);
  const auto diff = [&](const std::string& before, const Json& after) {
    return call_tool({"diff", before, file(after.dump()), "--json"}).json()["warnings"].dump();
  };
  const auto page_with = [&](const Json& run) {
    call_tool({"report", old, file(run.dump()), "-o", path("page.html")}).expect(0);
    return contents("page.html");
  };
  CHECK(!contains(diff(old, fresh), "input"));
  const std::string page = page_with(fresh);
  CHECK(contains(page, "By their commands the runs had the same input"));
  CHECK(contains(page, "At size 16x8"));
  for (const char* claim : {"bit for bit", "differ", "<th>answer"}) CHECK(!contains(page, claim));

  for (const char* more : {"--seed 2", "--passes 1", "--normalize", "a.png", "--of-a-user 1"}) {
    CAPTURE(more);
    const Json other =
        with("/arguments", words(std::string("compare convolve --passes 2 ") + more), fresh);
    CHECK(contains(diff(old, other), "the inputs differ"));
    CHECK(contains(page_with(other), "do not compare"));
  }
  const Json filed =
      with("/arguments", words("compare gray,convolve --peers a.png --steps 3"), fresh);
  const Json old_filed =
      with("/arguments", words("compare convolve /in/a.png"), with("/hash_kind", nullptr, fresh));
  CHECK(contains(diff(file(old_filed.dump(), "old.json"), filed), "only by name"));
}

}  // namespace crosslane::testing::saved
