#include <array>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "tests/workloads/io/scratch.hpp"
#include "workloads/io/arrays/array.hpp"
#include "workloads/io/arrays/table.hpp"

namespace crosslane::io {
namespace {

using doctest::Contains;
using Values = std::vector<double>;

constexpr ReadOptions as_header{.first_row = FirstRow::header};
constexpr ReadOptions as_data{.first_row = FirstRow::data};

struct TextFiles : Scratch {
  Array array(std::string_view text, ReadOptions options = {}) {
    return read_array(file(text), options, warnings);
  }
  std::vector<double> values(std::string_view text, ReadOptions options = {}) {
    return array(text, options).take<double>(warnings);
  }
  Table table(std::string_view text) { return read_table(file(text), {}, warnings); }
  doctest::String error(std::string_view text, ReadOptions options = {}) {
    return refusal([&] { return array(text, options); });
  }
};

std::string as_utf16(std::string_view ascii, bool big_endian) {
  std::string wide;
  for (const char c : ascii) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return wide;
}

TEST_CASE_FIXTURE(TextFiles, "one table reads the same however it was saved") {
  const std::string plain = "1.5,-2\r\n30,4\r\n";
  for (const std::string& text : std::vector<std::string>{
           plain,
           "1.5;-2\r30;4",
           "1.5\t-2\n30\t4\n\n\n",
           "  1.5   -2 \n \n\t30\t 4\n",
           "1.5\t\t-2\n30\t4\n",
           "1.5, -2\n30,\t4\n",
           "1,5;-2\n30;4,0\n",
           "1,5 -2,0\n30,0 4,0\n",
           "1,5\t-2\n30\t4\n",
           "\"1,5\",\"-2\"\n\"30\",\"4\"\n",
           "1.5,-2,\n30,4,\n,,\n",
           ",1.5,-2\n,30,4\n",
           "a,b\n1.5,-2\n\n30,4\n",
           "sep=;\na;b\n1.5;-2\n30;4\n",
           "\"sep=|\"\n1.5|-2\n30|4\n",
           "1.5 -2;\n30 4 ;\n",
           "1.5,-2;\n30,4.0;\n",
           "L\xE4nge,\xB5m\n1.5,-2\n30,4\n",
           "```csv\n1.5,-2\n30,4\n```\n",
           "# one\n% two\n1.5 -2 # three\n// four\n30 4\n",
           "0.15D+01 -2.\n+3d1 .4E1\n",
           "1.5\u00A0\u22122\n\uFF130 4\n",
           "\xEF\xBB\xBF" + plain,
           "\xFF\xFE" + as_utf16(plain, false),
           "\xFE\xFF" + as_utf16(plain, true),
           std::string("\xFF\xFE\0\0", 4) + as_utf16(as_utf16(plain, false), false),
       }) {
    CAPTURE(text);
    Array read = array(text);
    CHECK(describe_shape(read.shape) == "2x2");
    CHECK(read.take<double>(warnings) == std::vector<double>{1.5, -2, 30, 4});
    CHECK(take_warnings() == "");
  }
}

TEST_CASE_FIXTURE(TextFiles, "a single row or column is a vector") {
  for (const char* text : {"1 2 3", "1,2,3\n", "1\n2\n3\n", "x\n1\n2\n3", "a;b;c\n1;2;3"}) {
    CAPTURE(text);
    CHECK(describe_shape(array(text).shape) == "3");
    CHECK(values(text) == std::vector<double>{1, 2, 3});
  }
  CHECK(table("1 2 3").columns.size() == 3);
}

TEST_CASE_FIXTURE(TextFiles, "nan and inf are numbers, even in the first row") {
  const std::vector<double> read = values("NaN\n-inf\nInfinity\n1e999\n1e-999\n");
  REQUIRE(read.size() == 5);
  CHECK(std::isnan(read[0]));
  CHECK(std::vector(read.begin() + 1, read.end()) ==
        std::vector<double>{-INFINITY, INFINITY, INFINITY, 0});
}

TEST_CASE_FIXTURE(TextFiles, "a quoted nothing is a gap above a header, and else an empty cell") {
  CHECK(values("Report\n\"\"\nlevel\n1.5\n2\n") == std::vector<double>{1.5, 2});
  CHECK(error("level\n\"\"\n1.5\n2\n") == Contains("the cell is empty"));
}

TEST_CASE_FIXTURE(TextFiles, "a column of decimal commas needs the option, which is suggested") {
  CHECK(values("1,5\n2,25\n", {.decimal_comma = true}) == std::vector<double>{1.5, 2.25});
  CHECK(array("1,5\n2,25\n").shape_hint.ends_with("--decimal-comma"));
  CHECK(array("1.0,5\n2,25\n").shape_hint.empty());
  CHECK(error("1,5\n2\n") == Contains("--decimal-comma"));
  CHECK(error("1\n2,5\n3\n4\n5\n") == Contains("--decimal-comma"));
  CHECK(values("\"1,5\"\n2\n") == std::vector<double>{1.5, 2});
  CHECK(error("length\n1,5\n2,25\n") == Contains("--decimal-comma"));
  warnings.clear();
  CHECK(values("length (m)\n1,5\n2,25\n", {.decimal_comma = true}) == Values{1.5, 2.25});
  CHECK(take_warnings() == "");
  CHECK(values("title\n1,5\n2,25\n", as_data) == Values{1, 5, 2, 25});
}

TEST_CASE_FIXTURE(TextFiles, "thousands separators are read only where they leave no doubt") {
  CHECK(values("1.234,5;1 000;0,125") == std::vector<double>{1234.5, 1000, 0.125});
  CHECK(values("\"1,234.5\",\"1,000,000\"") == std::vector<double>{1234.5, 1e6});
  CHECK(error("1,5;1.234") == Contains("column 2: \"1.234\" is ambiguous"));
  CHECK(error("1.5,\"1,234\"") == Contains("ambiguous"));
  CHECK(error("1.234", {.decimal_comma = true}) == Contains("ambiguous"));
  CHECK(take_warnings() == "");
  CHECK(values("1,234;5") == std::vector<double>{1.234, 5});
  CHECK(take_warnings() == Contains("read as a decimal"));
  CHECK(values("1.234;5") == Values{1.234, 5});
  CHECK(take_warnings() == Contains("read as a decimal"));
  CHECK(error("\"1,234\"\n567\n") == Contains("ambiguous"));
  CHECK(values("\"1,234\"\n567\n", {.decimal_comma = true}) == Values{1.234, 567});
}

TEST_CASE_FIXTURE(TextFiles, "a no-break space does not split a number") {
  for (const char* space : {"\u202F", "\u00A0", "\u2009", "\xA0"}) {
    const auto spaced = [&](std::string_view text) {
      std::string result;
      for (const char c : text) result += c == '_' ? std::string(space) : std::string(1, c);
      return values(result);
    };
    CHECK(spaced("1_234,5\n2_345,5\n3_456,5\n") == Values{1234.5, 2345.5, 3456.5});
    CHECK(spaced("prix total\n1_234,5\n2,5\n3,5\n4,5\n") == Values{1234.5, 2.5, 3.5, 4.5});
    CHECK(spaced("1_234\n-12_345_678\n") == Values{1234, -12345678});
    CHECK(spaced("1_234.5\t2\n3\t4_000\n") == Values{1234.5, 2, 3, 4000});
    CHECK(spaced("1_234,5;2\n") == Values{1234.5, 2});
    CHECK(take_warnings() == "");
  }
}

TEST_CASE_FIXTURE(TextFiles, "a stated separator is obeyed") {
  CHECK(values("sep=,\n1,5\n2,25\n", {.decimal_comma = true}) == Values{1, 5, 2, 25});
  CHECK(array("sep=,\n1,5\n2,25\n").shape_hint.empty());
  CHECK(values("sep=;\r\n1,5\r\n2,25\r\n") == Values{1.5, 2.25});
  CHECK(error("price\n1 234,5\n2 345,5\n") == Contains("sep=;"));
  CHECK(values("sep=;\nprice\n1 234,5\n2 345,5\n") == Values{1234.5, 2345.5});
  CHECK(error("sep=,\n1;2\n3;4\n") == Contains("line 2"));
}

TEST_CASE_FIXTURE(TextFiles, "UTF-16 needs its mark, and must be whole") {
  CHECK(error(as_utf16("1\n2\n", false)) == Contains("byte-order mark"));
  CHECK(error("\xFF\xFE" + as_utf16("1\n2", false) + "3") == Contains("cut short"));
}

TEST_CASE_FIXTURE(TextFiles, "a bad table is refused with its line, column and cause") {
  CHECK(error("a,b\n1,2\n\n3,x\n") == Contains("line 4, column 2 (\"b\"): \"x\" is not a number"));
  CHECK(error("1,,3\n4,5,6\n") == Contains("line 1, column 2: the cell is empty"));
  CHECK(error("1\t\t3\n4\t5\t6\n") == Contains("line 1, column 2: the cell is empty"));
  CHECK(error("1 2 3\n4 5\n6 7 8\n") == Contains("line 2: 2 columns, but line 1 has 3"));
  CHECK(error("1 2\n3 4 5\n6 7 8\n") == Contains("line 2: 3 columns, but line 1 has 2"));
  CHECK(error("") == Contains("the file is empty"));
  CHECK(error("Dear reader\nthere is nothing here\n") == Contains("no row of numbers"));
  CHECK(error("\x1F\x8B\x08") == Contains("gzip"));
  CHECK(error("\x01\x02\x03\x04") == Contains("unknown format"));
  CHECK(error("P2 1 1 255 0") == Contains("is an image"));
  CHECK(refusal([&] { return read_array(path("absent"), {}, warnings); }) ==
        Contains("absent: No"));
  CHECK(refusal([&] { return read_array(path(""), {}, warnings); }) == Contains("directory"));
}

TEST_CASE_FIXTURE(TextFiles, "a spoilt value is never taken for a header or a comment") {
  for (const char* text : {"1.5x\n2\n3\n", "n/a\n2\n3\n", "#DIV/0!\n2\n3\n", "x,1\n2,3\n4,5\n",
                           "<0.5\n2.5\n3.5\n", "\u22640.5\n2\n", "#ERROR!\n2\n", "Err:502\n2\n"}) {
    CAPTURE(text);
    CHECK(error(text) == Contains("line 1, column 1"));
  }
  for (const char* cell : {"#ERROR!", "#SPILL!", "#N/B", "#\u00A1DIV/0!", "#NOM?", "ERR"}) {
    CHECK(error(std::string("v\n1.5\n") + cell + "\n2.5\n") == Contains("line 3, column 1"));
  }
  CHECK(error("x,y,z\nERR,ERR,5\n1,2,3\n4,5,6\n") == Contains("line 2, column 1"));
  CHECK(error("x\nabout 1.5\n2\n3\n") == Contains("line 2, column 1"));
  CHECK(error("x\n\"\"\n2\n3\n") == Contains("line 2, column 1"));
}

TEST_CASE_FIXTURE(TextFiles, "what is not taken as data is named") {
  struct Case {
    const char* text;
    Values values;
    const char* warning;
  };
  for (const auto& [text, expected, warning] : std::vector<Case>{
           {"x,y,z\n1,2\n", {1, 2}, "line 1: \"x,y,z\" is skipped"},
           {"x,y\nERR,ERR\n3,4\n5,6\n", {3, 4, 5, 6}, "line 2: \"ERR,ERR\" is skipped"},
           {"value\nl2\n3\n4\n", {3, 4}, "line 2: \"l2\" is skipped"},
           {"x y\nERR FAIL\n1 2\n", {1, 2}, "line 2 is the header"},
           {"1 234,5\n2 345,5\n", {1, 234.5, 2, 345.5}, "sep=;"},
           {"t,x\ns,m\n1,2\n", {1, 2}, "line 2: \"s,m\" is skipped"},
           {"Run 7 of 9\n\nt x\n1 2\n3 4\n", {1, 2, 3, 4}, "line 1: \"Run 7 of 9\" is skipped"},
           {"ERR,ERR\n3,4\n", {3, 4}, "line 1: \"ERR,ERR\" is taken as the header"},
           {"about 0.5\n3\n", {3}, "line 1: \"about 0.5\" is taken as the header"},
           {"v\n1\n####\n2\n", {1, 2}, "line 3: \"####\" is skipped"},
           {"v\n#Error\n2\n", {2}, "line 2: \"#Error\" is skipped"},
           {"#1 0.5\n2 3\n", {2, 3}, "line 1: \"#1 0.5\" is skipped"},
           {"n,v\na,1\n#b,2\nc,5\n", {1, 5}, "line 3: \"#b,2\" is skipped"},
           {"1,5;\n2,5;\n", {1.5, 2.5}, "one number with a decimal comma"},
           {"Run 7 of 9\nname\ta\tb\nA x\t1\t2\nB x\t3\t4\n", {1, 2, 3, 4}, "line 1"},
           {"name,x\na,1\nb,2\n", {1, 2}, "column \"name\" holds no numbers"},
           {",0,1\n0,5,6\n1,7,8\n", {5, 6, 7, 8}, "column 1 has no name"},
           {",a,b\n3,1.5,2\n1,3.5,4\n", {1.5, 2, 3.5, 4}, "column 1 has no name"},
           {"Unnamed: 0,a\n3,1\n1,2\n", {1, 2}, "column 1 has no name"},
           {",a\n2020-01-01,1\n2020-01-02,2\n", {1, 2}, "column 1 has no name"},
           {"\"a\" \"b\"\n\"1\" 5 6\n\"2\" 7 8\n", {5, 6, 7, 8}, "column 1 has no name"},
           {"name,2019,2020\nA,1,2\nB,3,5\n", {1, 2, 3, 5}, "is taken as the header"},
           {"name,v\nA,1.5\nB,2.5\nSumme,4\n", {1.5, 2.5}, "line 4: \"Summe,4\" is skipped"},
           {"n,v\nA,1\nB,3\nTotal:,4\nMean,2\n", {1, 3}, "line 5: \"Mean,2\" is skipped"},
           {"n,v\nA,1\nB,2\nC,3\n", {1, 2, 3}, "line 4: \"C,3\" is taken as data, but equals"},
       }) {
    INFO(doctest::String(text));
    CHECK(values(text) == expected);
    CHECK(take_warnings() == Contains(warning));
  }
  std::string commented = "1\n";
  for (int i = 0; i < 50; ++i) commented += "#2\n";
  CHECK(values(commented) == Values{1});
  CHECK(warnings.size() == 21);
  CHECK(take_warnings() == Contains("50 lines skipped in all"));
  CHECK(error("n,v\nA,1\nSubtotal,1\nB,2\n") == Contains("line 3: totals stand amid the data"));
}

TEST_CASE_FIXTURE(TextFiles, "a row whose label is a number sign and digits is read") {
  CHECK(table("n,x\nSun,1\n#2,5\nMoon,7\n").numbers(1, warnings) == Values{1, 5, 7});
  CHECK(table("#1 4 0\n#2 5 0\n").numbers(1, warnings) == Values{4, 5});
  CHECK(table("1\t#ff0000\t4\n2\t#00ff00\t5\n").numbers(2, warnings) == Values{4, 5});
  CHECK(values("1 2\n# 3 4\n#a plain comment\n5 6 #too\n") == Values{1, 2, 5, 6});
  CHECK(take_warnings() == "");
}

TEST_CASE_FIXTURE(TextFiles, "a first row that may number the columns needs the option") {
  const char* const frame = "0,1,2\n1.5,2.5,3.5\n4.5,5.5,6.5\n";
  CHECK(error(frame) == Contains("--first-row header"));
  CHECK(error("0,1\n1.5,2.5\n") == Contains("--first-row header"));
  CHECK(error("nm,400,500\nA,1,2\nB,3,4\n") == Contains("--first-row"));
  CHECK(values(frame, as_header) == Values{1.5, 2.5, 3.5, 4.5, 5.5, 6.5});
  CHECK(values(frame, as_data).size() == 9);
  CHECK(values("x\n1\n2\n", as_header) == Values{1, 2});
  CHECK(values("0\n1\n2\n") == Values{0, 1, 2});
  CHECK(take_warnings() == "");
  CHECK(values("0,1,2\n3,4,5\n6,7,8\n").size() == 9);
  CHECK(take_warnings() == Contains("--first-row header"));
  CHECK(values("0\n1.5\n2.5\n").size() == 3);
  CHECK(take_warnings() == Contains("--first-row header"));
  CHECK(values("A,2019,2020\nB,3,5\n", as_data) == Values{2019, 2020, 3, 5});
}

TEST_CASE_FIXTURE(TextFiles, "a table that starts like an image is a table") {
  CHECK(values("P2\n10\n20\n30\n") == Values{10, 20, 30});
  CHECK(values("P5\n1\n1\n255\n7\n") == Values{1, 1, 255, 7});
  CHECK(table("P1 1 2 3\nP2 4 5 6\n").rows == 2);
  CHECK(error("P2\n1\n1\n255\n7\n") == Contains("is an image"));
  CHECK(error("P2\n2 2\n255\n7\n") == Contains("is an image"));
}

TEST_CASE_FIXTURE(TextFiles, "stray separators in one row cost nothing in the others") {
  // Padding each row to the first would take 80 GB.
  constexpr std::size_t count = 100'000;
  std::string text = "1" + std::string(count, ',');
  for (std::size_t i = 0; i < count; ++i) text += "\n1";
  CHECK(values(text) == Values(count + 1, 1));
  CHECK(error(text + std::string(count, ',') + "1") == Contains("but line 1 has 1"));
}

TEST_CASE_FIXTURE(TextFiles, "integers are read exactly") {
  using Signed = std::vector<std::int64_t>;
  CHECK(array("1800000000000000003\n-9223372036854775808\n+007\n").values ==
        Numbers{Signed{1800000000000000003, INT64_MIN, 7}});
  CHECK(array("0 18446744073709551615").values ==
        Numbers{std::vector<std::uint64_t>{0, UINT64_MAX}});
  CHECK(array("1.000.000;2 000").values == Numbers{Signed{1000000, 2000}});
  for (const char* text : {"1 2.0", "1 2e0", "1 -0", "1 nan"}) CHECK(!array(text).holds_integers());
  const Table mixed = table("t,x\n9007199254740993,0.5\n");
  CHECK(mixed.columns[0].values == Numbers{Signed{9007199254740993}});
  CHECK(mixed.columns[1].values == Numbers{Values{0.5}});
  CHECK(take_warnings() == "");
  for (const char* text : {"9007199254740993 0.5", "-1 18446744073709551615",
                           "18446744073709551617", "-9223372036854775809"}) {
    Array numbers = array(text);
    CHECK(!numbers.holds_integers());
    CHECK(!numbers.take<double>(warnings).empty());
    CHECK(take_warnings() == Contains("f64 cannot hold the integer"));
  }
}

TEST_CASE_FIXTURE(TextFiles, "a spoilt row of any table is refused or named") {
  const std::array separators{",", ";", "\t", " "};
  const std::array spoilt{"ERR", "#ERROR!", "#x", "#7", "<0.5", "l2", "-", "n/a", "%5", "Total"};
  std::minstd_rand random(14);
  for (int trial = 0; trial < 400; ++trial) {
    const char* const separator = separators[random() % separators.size()];
    const std::size_t columns = 1 + random() % 4;
    const std::size_t rows = 3 + random() % 3;
    const std::size_t bad_row = 1 + random() % rows;
    const std::size_t bad_cells = 1 + random() % columns;
    const std::string bad = spoilt[random() % spoilt.size()];
    std::string text;
    for (std::size_t row = 0; row <= rows; ++row) {
      for (std::size_t column = 0; column < columns; ++column) {
        if (row == 0) {
          text += "c" + std::to_string(column);
        } else {
          text += row == bad_row && column < bad_cells ? bad : std::to_string(random() % 99) + ".5";
        }
        text += column + 1 < columns ? separator : "\n";
      }
    }
    CAPTURE(text);
    doctest::String said = error(text);
    said += take_warnings();
    CHECK(said == Contains(("line " + std::to_string(bad_row + 1)).c_str()));
  }
}

TEST_CASE_FIXTURE(TextFiles, "a number that conversion changes draws a warning") {
  values("9007199254740992 1e30");
  CHECK(array("16777216 0.1 nan").take<float>(warnings).size() == 3);
  CHECK(take_warnings() == "");
  values("9007199254740993");
  CHECK(take_warnings() == Contains("9007199254740993, which becomes 9007199254740992"));
  CHECK(array("16777217").take<float>(warnings) == std::vector<float>{16777216});
  CHECK(take_warnings() == Contains("f32 cannot hold the integer 16777217"));
  CHECK(array("1e300").take<float>(warnings) == std::vector<float>{INFINITY});
  CHECK(take_warnings() == Contains("beyond the range of f32"));
}

TEST_CASE_FIXTURE(TextFiles, "columns are found by header, and text does no harm until asked for") {
  const Table bodies = table(
      "Name,date,X (AU), mass [kg] \n"
      "\"Sun, \"\"the\"\"\nstar\",2000-01-01,1,2\n"
      "Body #2; a b,2000-01-02,3,4\n");
  CHECK(bodies.rows == 2);
  CHECK(bodies.find("x") == 2);
  CHECK(bodies.find("mass") == 3);
  CHECK(!bodies.find("m"));
  CHECK(bodies.numbers(3, warnings) == std::vector<double>{2, 4});
  CHECK(refusal([&] { return bodies.numbers(1, warnings); }) == Contains("line 2, column 2"));
  CHECK(refusal([&] { return bodies.numbers(4, warnings); }) == Contains("has 4 columns"));
  CHECK(refusal([&] { return table("x,X\n1,2").find("x"); }) == Contains("both called"));
  CHECK(table("t,x\ns,m\n1,2\n").find("x") == 1);
  CHECK(table("# x y\n1 2\n").find("y") == 1);
  CHECK(table("x (m) y (m)\n1 2\n").find("y") == 1);
  CHECK(table("name\tpos x\nBody 1\t5\nBody 2\t6\n").find("pos x") == 1);
  CHECK(table("P1 P2\n1 2\n").find("p2") == 1);
  CHECK(!table("Sun 1 2\nMoon 3 4\n").has_header);
}

TEST_CASE_FIXTURE(TextFiles, "a header alone is an empty table") {
  const Table empty = table("x,y,z\n");
  CHECK(empty.rows == 0);
  CHECK(empty.find("z") == 2);
  CHECK(empty.numbers(2, warnings).empty());
  CHECK(describe_shape(array("x y z\n").shape) == "0");
}

TEST_CASE_FIXTURE(Scratch, "the corpus's particle tables") {
  const std::string folder = corpus_file("particles/");
  if (folder.empty()) return;
  const Table plummer = read_table(folder + "plummer_1k.txt", {}, warnings);
  CHECK(plummer.rows == 1024);
  CHECK(plummer.numbers(7, warnings)[0] == -0.33074524933522792);
  CHECK(describe_shape(read_array(folder + "solar_system_24.csv", {}, warnings).shape) == "24x7");
  const Table horizons = read_table(folder + "solar_system_horizons.csv", {}, warnings);
  CHECK(horizons.rows == 260);
  CHECK(horizons.find("mass") == 8);
  CHECK(take_warnings() == "");
}

}  // namespace
}  // namespace crosslane::io
