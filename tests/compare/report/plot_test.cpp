#include <cmath>

#include "compare/report/html/markup.hpp"
#include "compare/report/html/scale.hpp"
#include "compare/report/html/svg.hpp"
#include "tests/compare/process.hpp"

namespace crosslane::testing::plots {

using compare::Series;
using doctest::Approx;

Words labels_of(bool logarithmic, std::initializer_list<double> values) {
  tool::Scale scale(logarithmic);
  for (const double value : values) scale.include(value);
  scale.finish();
  Words labels;
  for (const auto& [place, label, value] : scale.ticks(6)) {
    CHECK(scale.place_of(std::stod(label)) == Approx(place).epsilon(1e-4));
    CHECK(value == Approx(std::stod(label)));
    labels.push_back(label);
  }
  return labels;
}

TEST_CASE("an axis has round labels that differ, whatever its values") {
  CHECK(labels_of(false, {0, 7, NAN, INFINITY}) == words("0 2 4 6"));
  CHECK(labels_of(true, {1e-3, 0, -1, 1}) == words("0.001 0.01 0.1 1"));
  CHECK(labels_of(true, {3, 4}) == words("1 10"));
  CHECK(labels_of(false, {-1e308, 1e308}) == words("-1e+308 -5e+307 0 5e+307 1e+308"));
  CHECK(labels_of(false, {1000000.1, 1000000.3}).at(1) == "1000000.15");
  CHECK(labels_of(false, {0}) == words("-0.5 0 0.5"));
  CHECK(labels_of(false, {}) == words("0 0.5 1"));
}

TEST_CASE("text in a picture stays text") {
  CHECK(tool::escape_markup("<a b=\"&\">é") == "&#60;a b=&#34;&#38;&#34;&#62;é");
  CHECK(tool::escape_markup("caf\xE9 \x01") == R"(caf\xe9 \x01)");
  const std::string svg = tool::svg_of({{"<b>", {"<b>"}, {"<b>"}, {{.name = "<b>"}}}});
  CHECK(svg.find("<b>") == std::string::npos);
}

TEST_CASE("a long series makes a small picture, and keeps its peak") {
  Series series;
  for (int i = 0; i < 100000; ++i) {
    series.x.push_back(i);
    series.y.push_back(i == 777 ? NAN : i == 54321 ? 100 : i % 2);
  }
  const std::string svg = tool::svg_of({{.series = {series}}});
  CHECK(svg.size() < 40000);
  CHECK(svg.find("nan") == std::string::npos);
  // The margin above the highest value is 3/106 of the frame's 300 pixels.
  CHECK(svg.find(" 8.5L") != std::string::npos);
}

TEST_CASE_FIXTURE(io::Scratch, "run draws a plot, and refuses a bad one before the work") {
  const std::string run = "run nbody --size 3 --steps 4 --backend check --plot";
  call_tool(words(run, {path("orbits.svg")})).expect(0);
  CHECK(contents("orbits.svg").find("Energy drift") != std::string::npos);
  call_tool(words(run, {path("orbits.png")})).expect(2, ".svg");
  call_tool(words(run, {path("absent/orbits.svg")})).expect(2, "absent");
  call_tool(words("run copy --plot", {path("copy.svg")})).expect(2, "copy has no --plot");
  CHECK(file_count() == 1);
}

TEST_CASE_FIXTURE(io::Scratch, "heat plots its field, with the hot cell in its place") {
  const std::string grid = file("0 0 0 0\n0 0 16 0\n0 0 0 -2\n");
  call_tool(words("run heat --rate 0.125 --backend check --plot", {path("f.svg"), grid})).expect(0);
  const std::string svg = contents("f.svg");
  for (const char* part :
       {"The field after 1 step<", ">-2<", ">8<", R"(fill="#fff5b4" d="M2 1H3v1H2z")",
        R"(fill="#0a0a32" d="M3 2H4v1H3z")"}) {
    CHECK_MESSAGE(svg.find(part) != std::string::npos, part);
  }
}

TEST_CASE("a heat map of any size and values makes a small picture") {
  const auto picture = [](std::int64_t width, std::int64_t height, auto value) {
    const std::string svg = tool::svg_of({{.heat_map = {width, height, value}}});
    CHECK(svg.size() < 800'000);
    CHECK(svg.find("nan") == std::string::npos);
    return svg;
  };
  const auto scrambled = [](std::int64_t x, std::int64_t y) {
    return std::sin(x / 3 * 7.0 + y * y);
  };
  CHECK(picture(600, 500, scrambled).find("means of blocks") != std::string::npos);
  CHECK(picture(3, 1, [](auto x, auto) {
          return x == 0 ? NAN : x == 1 ? -1e308 : 1e308;
        }).find("grey: not finite") != std::string::npos);
  CHECK(picture(1, 1, [](auto, auto) { return 5; }).find(">5<") != std::string::npos);
  CHECK(picture(2, 2, [](auto, auto) { return NAN; }).find("#999") != std::string::npos);
}

TEST_CASE_FIXTURE(io::Scratch, "a trajectory holds the first step, every K-th and the last") {
  const std::string body = file("1 0 0 2 0 0 5\n");
  const std::string run = "run nbody --steps 5 --dt 0.5 --every 3 --backend check";
  call_tool(words(run, {body, "-o", path("path.csv")})).expect(0);
  CHECK(contents("path.csv") ==
        "step,time,body,x,y,z,vx,vy,vz,mass\n"
        "0,0,0,1,0,0,2,0,0,5\n3,1.5,0,4,0,0,2,0,0,5\n5,2.5,0,6,0,0,2,0,0,5\n");
  call_tool(words(run, {body})).expect(2, "-o FILE");
  call_tool(words("run nbody --backend check", {path("path.csv")})).expect(0, "trajectory");
  call_tool(words("run nbody --steps 1e15 --every 1 -o", {path("all.npy")})).expect(3, "memory");
}

}  // namespace crosslane::testing::plots
