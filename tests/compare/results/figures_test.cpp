#include <doctest/doctest.h>

#include "compare/measure/core_wait.hpp"
#include "compare/measure/message.hpp"
#include "compare/report/text/text.hpp"
#include "compare/results/standings.hpp"
#include "compare/results/statistics.hpp"
#include "tests/workloads/io/scratch.hpp"

namespace crosslane::tool {
namespace {

Row timed_row(const char* device, const char* peer, double kernel, double spread) {
  return {.device = device, .peer = peer, .seconds = {.kernel = kernel}, .spread = spread};
}

}  // namespace

TEST_CASE("the median and the spread ignore an outlier") {
  Samples samples;
  for (const double seconds : {4.0, 1000.0, 2.0, 3.0, 5.0}) samples.add(seconds);
  CHECK(samples.median() == 4);
  CHECK(samples.spread() == 0.5);
  CHECK(!samples.steady());
  for (int i = 0; i < 10; ++i) samples.add(4);
  CHECK(samples.steady());
}

TEST_CASE("threads that queue for a core are noticed") {
  const io::Scratch threads;
  const auto set = [&](const std::string& thread, const char* statistics) {
    std::filesystem::create_directory(threads.path(thread));
    static_cast<void>(threads.file(statistics, thread + "/schedstat"));
  };
  set("7", "1000000000 9000000000 5\n");
  const CoreWait wait(threads.path(""));
  set("7", "1001000000 9004000000 6\n");
  CHECK_MESSAGE(!wait.is_long(), "one late wake-up");
  set("7", "2000000000 9100000000 50\n");
  CHECK_MESSAGE(!wait.is_long(), "earlier waits do not count");
  set("8", "500000000 500000000 40\n");
  CHECK_MESSAGE(wait.is_long(), "a thread that started later");
  const CoreWait later(threads.path(""));
  for (const char* thread : {"10", "11", "12", "13"}) set(thread, "1000000000 0 1\n");
  set("14", "500000000 500000000 40\n");
  CHECK_MESSAGE(later.is_long(), "one thread of many shares its core");
  CHECK(!CoreWait(threads.path("absent")).is_long());
}

TEST_CASE("a gap inside the noise is a tie, and a wrong row has no standing") {
  std::vector<Row> rows{timed_row(host_device, serial_peer, 8, 0),
                        timed_row("a:0", "", 1, 0.1),
                        timed_row("a:0", "near", 1.05, 0.1),
                        timed_row("a:0", "far", 1.15, 0.1),
                        timed_row("b:0", "", 0.1, 0),
                        timed_row("b:0", "alone", 2, 0)};
  rows[1].seconds.upload = 3;
  rows[4].status = Status::wrong;
  work_out_standings(rows);
  const std::vector<int> ranks{5, 1, 1, 3, 0, 4};
  for (std::size_t i = 0; i < rows.size(); ++i)
    CHECK(rows[i].standing.rank.value_or(0) == ranks[i]);
  CHECK(rows[1].standing.speedup == 8);
  CHECK(rows[1].standing.speedup_with_transfers == 2);
  CHECK(rows[3].standing.ratio == 1.15);
  CHECK(!rows[4].standing.speedup);
  CHECK(!rows[5].standing.ratio);
}

TEST_CASE("figures keep three digits") {
  CHECK(format_figure(0.97) == "0.970");
  CHECK(format_figure(9.999) == "10.0");
  CHECK(format_figure(4360.4) == "4360");
  CHECK(format_seconds(0.000264) == "264 us");
  CHECK(format_bytes(49152) == "48.0 KiB");
}

TEST_CASE("a message is decoded once all its bytes have arrived") {
  Message sent{.kind = Message::Kind::row, .row = timed_row("a:0", "peer", 2, 0.5)};
  sent.row.notes = {"one", std::string("\xff\0\n", 3)};
  sent.row.result.fields = {{"steps", std::int64_t{4}}, {"residual", 0.5}, {"status", "converged"}};
  std::string arrived;
  for (const char byte : encode(sent)) {
    CHECK(!decode(arrived));
    arrived += byte;
  }
  const std::optional<Message> got = decode(arrived);
  REQUIRE(got);
  CHECK(arrived.empty());
  CHECK(got->row.seconds.kernel == 2);
  CHECK(got->row.notes == sent.row.notes);
  CHECK(got->row.result.fields == sent.row.result.fields);
}

}  // namespace crosslane::tool
