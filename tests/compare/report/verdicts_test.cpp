#include <doctest/doctest.h>

#include <random>

#include "compare/report/text/csv.hpp"
#include "compare/report/text/verdicts.hpp"
#include "compare/results/doubt.hpp"
#include "compare/results/portability.hpp"
#include "compare/results/roofline.hpp"
#include "compare/results/standings.hpp"

namespace crosslane::tool::verdicts_test {

using Words = std::vector<std::string>;

/// A right row with a spread of 10%.
Row row_of(const char* device, double kernel, double upload = 0, const char* peer = "") {
  return {.workload = "w",
          .facts = {.size = "9", .type = "f32"},
          .device = device,
          .peer = peer,
          .samples = 15,
          .seconds = {.upload = upload, .kernel = kernel},
          .spread = 0.1};
}

Row with_status(Row row, Status status) {
  row.status = status;
  return row;
}

void add_block(std::vector<Row>& all, const Point& point, std::vector<Row> rows) {
  work_out_standings(rows);
  for (Row& row : rows) row.varied = point;
  all.insert(all.end(), rows.begin(), rows.end());
}

std::string sentences_of(const std::vector<Row>& rows) {
  std::string text;
  for (const Conclusion& verdict : verdicts_of(rows)) text += verdict.text + "\n";
  return text;
}

std::string verdict_on(std::vector<Row> rows) {
  work_out_standings(rows);
  return sentences_of(rows);
}

/// The verdicts on sizes 1, 2, ..., where "cpu" always takes 10.
std::string verdict_on_sweep(const std::vector<double>& gpu_times, double upload = 0) {
  std::vector<Row> rows;
  for (std::size_t i = 0; i < gpu_times.size(); ++i) {
    add_block(rows, {{"size", std::to_string(i + 1)}},
              {row_of("cpu", 10), row_of("gpu", gpu_times[i], upload)});
  }
  return sentences_of(rows);
}

bool mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

Machine two_devices() {
  const Ceilings ceilings{
      .memory = 100, .f32_operations = 1000, .f64_operations = 500, .launch_seconds = 0.01};
  return {.devices = {{{.id = "gpu", .kind = DeviceKind::gpu, .cache_bytes = 1000},
                       {.id = "cpu", .shares_host_memory = true}}},
          .ceilings = {{"gpu", ceilings}, {"cpu", ceilings}}};
}

TEST_CASE("sizes double, and ranges reach their end") {
  CHECK(parse_sweep("1K:5000").values == Words{"1024", "2048", "4096"});
  CHECK(parse_sweep("8x6:32x24").values == Words{"8x6", "16x12", "32x24"});
  CHECK(parse_vary("mask-size=3:8:2").values == Words{"3", "5", "7"});
  CHECK(parse_vary("dt=-0.3:0.1:0.1").values == Words{"-0.3", "-0.2", "-0.1", "0", "0.1"});
  CHECK(parse_vary("size=1M:2M:1M").values == Words{"1048576", "2097152"});
  CHECK(parse_vary("key=9007199254740993:9007199254740994:1").values ==
        Words{"9007199254740993", "9007199254740994"});
  CHECK(parse_vary("range=0:1,0:2").values == Words{"0:1", "0:2"});
  CHECK(magnitude_of("2Kx3") == 6144);
  CHECK(!magnitude_of("exact"));
  const std::vector<Point> points = points_of({parse_vary("a=1,2"), parse_vary("--b=x,y,z")});
  REQUIRE(points.size() == 6);
  CHECK(describe_point(points[3]) == "a 2, b x");
}

TEST_CASE("a verdict names the fastest with and without transfers, and no wrong row or peer") {
  const Row serial = row_of(host_device, 40, 0, serial_peer);
  CHECK(verdict_on({serial, row_of("cpu", 10), row_of("gpu", 1, 19), row_of("gpu", 0.1, 0, "peer"),
                    with_status(row_of("cheat", 0.1), Status::wrong)}) ==
        "For w at size 9, by kernel time gpu is fastest, 10.0 times as fast as cpu and 40.0 times "
        "as fast as serial C++. With the transfers from pageable host memory, cpu is fastest, 2.00 "
        "times as fast as gpu and "
        "4.00 times as fast as serial C++.\n");
  CHECK(verdict_on({serial, row_of("cpu", 10), row_of("gpu", 10.5)}) ==
        "For w at size 9, cpu and gpu tie, 4.00 times as fast as serial C++.\n");
  CHECK(mentions(verdict_on({serial, row_of("gpu", 1, 1e-4)}),
                 ", with or without the transfers from pageable host memory."));
  CHECK(mentions(verdict_on({with_status(serial, Status::timeout)}), "nothing gives a right"));

  Row unsteady = row_of("gpu", 1, 10.5);
  unsteady.transfer_noise = 3;
  CHECK(mentions(verdict_on({row_of("cpu", 10), unsteady}), "memory, cpu and gpu tie"));

  Row steady = row_of("cpu", 10);
  Row timed_once = row_of("gpu", 10.3);
  steady.spread = timed_once.spread = 0;
  CHECK(mentions(verdict_on({steady, timed_once}), "cpu is fastest"));
  timed_once.samples = 1;
  CHECK(mentions(verdict_on({steady, timed_once}), "cpu and gpu tie"));
}

Row doubted(Row row, Doubt doubt) {
  add_doubt(row, doubt);
  return row;
}

Row with_spread(Row row, double spread) {
  row.spread = spread;
  return row;
}

TEST_CASE("no winner is named beside a disturbed row, be it fast or slow") {
  const Row serial = row_of(host_device, 40, 0, serial_peer);
  for (const double seconds : {0.001, 980.0}) {
    std::vector<Row> rows{serial, doubted(row_of("cpu", seconds), Doubt::disturbed),
                          row_of("gpu", 1), row_of("cpu", 3, 0, "peer")};
    CHECK(verdict_on(rows) ==
          "For w at size 9, no winner can be named: other work on the CPU disturbed cpu. Of the "
          "rest, gpu leads, 40.0 times as fast as serial C++.\n");
    work_out_standings(rows);
    CHECK(!rows[1].standing.rank);
    CHECK(!rows[1].standing.speedup);
    CHECK(!rows[3].standing.ratio);
  }
  std::vector<Row> rows{doubted(serial, Doubt::disturbed), row_of("gpu", 1)};
  CHECK(!mentions(verdict_on(rows), "times as fast"));
  work_out_standings(rows);
  CHECK(!rows[1].standing.speedup);
}

TEST_CASE("a disturbed row makes no crossover, no best value and no score") {
  std::vector<Row> rows;
  add_block(rows, {{"threads", "1"}}, {row_of("cpu", 1), row_of("gpu", 5)});
  add_block(rows, {{"threads", "2"}},
            {doubted(row_of("cpu", 900), Doubt::disturbed), row_of("gpu", 5)});
  const std::string text = sentences_of(rows);
  CHECK(mentions(text, "cpu is fastest at threads 1; no winner can be named (other work"));
  CHECK(!mentions(text, "overtakes"));
  CHECK(!mentions(text, "on cpu"));

  Comparison comparison{two_devices()};
  add_block(comparison.rows, {},
            {doubted(row_of("cpu", 900), Doubt::disturbed), row_of("cpu", 1, 0, "peer")});
  CHECK(portability_of(comparison).empty());
}

TEST_CASE("noise is no tie") {
  CHECK(verdict_on({with_spread(row_of("cpu", 10), 187.82), row_of("gpu", 11)}) ==
        "For w at size 9, no winner can be named: the times of cpu are too noisy to tell. Of the "
        "rest, gpu takes 11.0 s.\n");
  CHECK(verdict_on({with_spread(row_of("cpu", 10), 0.8), row_of("gpu", 13)}) ==
        "For w at size 9, it is too noisy to tell cpu and gpu apart.\n");
  CHECK(mentions(verdict_on({with_spread(row_of("cpu", 10), 0.8), row_of("gpu", 50)}),
                 "cpu is fastest"));
  Row unsteady = row_of("gpu", 1, 12);
  unsteady.transfer_noise = 20;
  CHECK(mentions(verdict_on({row_of("cpu", 10), unsteady}), "memory, it is too noisy to tell"));

  std::mt19937 random(7);
  std::uniform_real_distribution<double> exponent(-3, 1);
  for (int trial = 0; trial < 200; ++trial) {
    const double seconds = 1 + std::pow(10, exponent(random));
    const std::string text =
        verdict_on({with_spread(row_of("cpu", 1), std::pow(10, exponent(random))),
                    with_spread(row_of("gpu", seconds), std::pow(10, exponent(random)))});
    CHECK_MESSAGE((!mentions(text, " tie") || seconds < 1.3), text);
  }
}

TEST_CASE("unoptimised serial code is no baseline, and keeps nobody from winning") {
  const Row serial = doubted(row_of(host_device, 40, 0, serial_peer), Doubt::unoptimised);
  CHECK(verdict_on({serial, row_of("cpu", 10), row_of("gpu", 1)}) ==
        "For w at size 9, gpu is fastest, 10.0 times as fast as cpu.\n"
        "For w, there is no speed-up, as serial C++ was built without optimisation.\n");
  CHECK(mentions(verdict_on({serial, row_of("cpu", 10)}), "cpu takes 10.0 s."));
}

TEST_CASE("a sweep says where one device overtakes another, by each clock") {
  CHECK(verdict_on_sweep({30, 8, 6, 1}, 6) ==
        "For w, by kernel time, cpu is fastest at size 1; gpu is fastest from 2 to 4.\n"
        "For w, by kernel time, gpu overtakes cpu between size 1 and 2.\n"
        "For w, with the transfers from pageable host memory, cpu is fastest from size 1 to 3; gpu "
        "is fastest at 4.\n"
        "For w, with the transfers from pageable host memory, gpu overtakes cpu between size 3 and "
        "4.\n");
  CHECK(mentions(verdict_on_sweep({30, 9.9, 1}), "between size 1 and 3 (they tie in between)"));
  CHECK(mentions(verdict_on_sweep({30, 1, 30, 1}), "size 3 and 4 (the lead changes 3 times"));
  CHECK(mentions(verdict_on_sweep({30, 1, 10}), "(they tie at the end)"));
  CHECK(!mentions(verdict_on_sweep({10.4, 9.6, 10.4, 9.6}), "overtakes"));
  CHECK(!mentions(verdict_on_sweep({3, 2, 1}), "overtakes"));
}

TEST_CASE("the crossover of two cost models lies between the sizes that are named") {
  std::mt19937 random(5);
  for (int trial = 0; trial < 30; ++trial) {
    // The lines meet at this size, and are 25% or more apart at every whole one.
    const int before = 1 + static_cast<int>(random() % 6);
    std::vector<double> times;
    for (int size = 1; size <= 8; ++size) times.push_back(10 * std::pow(2, before + 0.5 - size));
    CHECK(mentions(verdict_on_sweep(times), "gpu overtakes cpu between size " +
                                                std::to_string(before) + " and " +
                                                std::to_string(before + 1) + ".\n"));
  }
}

TEST_CASE("a verdict says which value of an option suits each device") {
  std::vector<Row> rows;
  add_block(rows, {{"method", "early"}}, {row_of("cpu", 1), row_of("gpu", 5)});
  add_block(rows, {{"method", "full"}}, {row_of("cpu", 10), row_of("gpu", 5.1)});
  const std::string text = sentences_of(rows);
  CHECK(mentions(text, "For w at size 9, method full, gpu is fastest"));
  CHECK(mentions(text,
                 "on cpu, early is fastest, 10.0 times as fast as full; on gpu, the values tie"));
}

TEST_CASE("a row is held against the ceiling that it is nearest to") {
  const auto held = [](Row row, double bytes, double operations, const char* type = "f32") {
    row.facts = {.type = type, .cost = {bytes, operations}};
    work_out_standings({&row, 1});
    hold_against_ceilings(row, two_devices());
    return row;
  };
  const Standing streaming = held(row_of("gpu", 2, 3), 100, 100).standing;
  CHECK(streaming.ceiling_share == 0.5);
  CHECK(streaming.bound_by == Bound::memory);
  CHECK(streaming.bound_with_transfers == Bound::transfers);
  const Standing computing = held(row_of("gpu", 8, 3), 100, 3000, "f64").standing;
  CHECK(computing.ceiling_share == 0.75);
  CHECK(computing.bound_with_transfers == Bound::arithmetic);
  CHECK(held(row_of("gpu", 0.012), 0.1, 0).standing.bound_by == Bound::launches);
  CHECK(held(row_of("gpu", 1), 0.1, 0).standing.bound_by == Bound::memory);

  const Row excessive = held(row_of("gpu", 0.5), 100, 0);
  CHECK(excessive.standing.ceiling_share == 2);
  REQUIRE(excessive.notes.size() == 1);
  CHECK(mentions(excessive.notes[0], "cache"));
  CHECK(!held(with_status(row_of("gpu", 2), Status::wrong), 100, 0).standing.ceiling_share);
  CHECK(!held(row_of("gpu", 2, 0, "on the host"), 100, 0).standing.ceiling_share);
}

TEST_CASE("portability is a harmonic mean over the devices with peers, and zero if one fails") {
  const auto scores = [](const std::vector<Row>& rows) {
    Comparison comparison{two_devices()};
    add_block(comparison.rows, {}, rows);
    return portability_of(comparison);
  };
  const Row gpu = row_of("gpu", 1, 1);
  const Row slower_peer = row_of("gpu", 2, 1, "a");
  const auto both = scores(
      {gpu, slower_peer, row_of("cpu", 6), row_of("cpu", 3, 0, "b"), row_of("cpu", 2, 0, "c")});
  REQUIRE(both.size() == 1);
  CHECK(both[0].score == 0.5);
  CHECK(both[0].devices == Words{"gpu", "cpu"});
  CHECK(scores({gpu, slower_peer, row_of("cpu", 6)}).at(0).devices == Words{"gpu"});
  CHECK(scores({gpu, slower_peer, with_status(row_of("cpu", 6), Status::failed)}).at(0).score == 0);
  CHECK(scores({gpu, with_status(slower_peer, Status::wrong)}).empty());
}

TEST_CASE("text in a CSV file stays text") {
  CHECK(csv_text("cuda:0") == "cuda:0");
  CHECK(csv_text("-0.5") == "-0.5");
  CHECK(csv_text("-inf") == "'-inf");
  CHECK(csv_text("=1+1") == "'=1+1");
  CHECK(csv_text(" @home") == "' @home");
  CHECK(csv_text("a;=1") == "\"a;=1\"");
  CHECK(csv_text("+a, \"b\"\n") == "\"'+a, \"\"b\"\"\n\"");
}

}  // namespace crosslane::tool::verdicts_test
