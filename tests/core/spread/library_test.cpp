#include <crosslane/crosslane.hpp>
#include <crosslane/spread.hpp>

#include <condition_variable>
#include <cstdlib>
#include <numeric>
#include <random>
#include <thread>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace crosslane::testing::spread_library {

using Words = std::vector<std::uint32_t>;

Team team_of(const std::string& names) { return Team::open(names, {.threads = 1}); }

std::span<const std::uint32_t> own_part(const Words& all, Rows rows, std::int64_t length = 1) {
  return std::span(all).subspan(rows.first * length, rows.size() * length);
}

template <int Dimensions>
Words all_of(const Spread& spread, const SpreadArray<std::uint32_t, Dimensions>& array,
             std::int64_t length = 1) {
  Words own(spread.rows().size() * length);
  spread.read(own, array);
  return spread.team().ranks().gather(own);
}

/// Every element depends on its own row's input, on its halos and on a far row of `all`.
void mix(Out<std::uint32_t> next, Out<std::uint32_t> next_all, InOut<std::uint32_t> sum,
         In<std::uint32_t> near, In<std::uint32_t> all, In<std::uint32_t> input,
         In<std::uint32_t> table, Index first, Index halo) {
  const Index i = item();
  const Value<std::uint32_t> before = near[i];
  const Value<std::uint32_t> far = all[all.size() - 1 - (first + i)];
  const Value<std::uint32_t> value = before * 3 + near[i + 2 * halo] + far * 5;
  const Value<std::uint32_t> own = input[i];
  next[i] = value + own * table[(first + i) % 3];
  next_all[i] = value ^ near[i + halo];
  Atomic(sum[0]).add(value);
}

struct Mixed {
  Words near, all;
  std::uint32_t sum = 0;

  void step(const Words& input, const Words& table, std::int64_t halo) {
    const Mixed old = *this;
    const auto at = [&](std::int64_t i) {
      return i >= 0 && i < std::ssize(near) ? old.near[i] : 0;
    };
    for (std::int64_t i = 0; i < std::ssize(near); ++i) {
      const std::uint32_t value = at(i - halo) * 3 + at(i + halo) + old.all.rbegin()[i] * 5;
      near[i] = value + input[i] * table[i % 3];
      all[i] = value ^ at(i);
      sum += value;
    }
  }
};

void check_mixing(const Team& team, std::int64_t rows, std::int64_t halo) {
  INFO(rows, " rows with a halo of ", halo);
  static const Kernel kernel{"mix", mix};
  std::mt19937 random(rows);
  Words input(rows);
  for (std::uint32_t& word : input) word = random();
  const Words table{7, 11, 13};
  Mixed expected{input, input};

  const Spread spread(team, rows);
  std::array near{spread.divided<std::uint32_t>({.halo = halo}),
                  spread.divided<std::uint32_t>({.halo = halo})};
  std::array all{spread.gathered<std::uint32_t>(), spread.gathered<std::uint32_t>()};
  const auto sum = spread.summed<std::uint32_t>();
  const auto inputs = spread.divided_input(own_part(input, spread.rows()));
  const auto shared = spread.shared_input<std::uint32_t>(table);
  for (const auto& array : {near[0], near[1], all[0], all[1]}) {
    spread.write(array, own_part(input, spread.rows()));
  }
  for (int step = 0; step < 8; ++step) {
    std::vector<double> weights(team.devices().size());
    for (double& weight : weights) weight = std::max<int>(random() % 8 - 2, 0);
    weights[(random() + team.ranks().index()) % weights.size()] += 1;
    if (step >= 2) spread.fix_shares(weights);
    spread.balance();
    spread.launch(kernel, near[1], all[1], sum, near[0], all[0], inputs, shared, FirstRow{}, halo);
    std::swap(near[0], near[1]);
    std::swap(all[0], all[1]);
    expected.step(input, table, halo);
  }
  CHECK(all_of(spread, near[0]) == expected.near);
  CHECK(spread.whole(all[0]).read() == expected.all);
  CHECK(spread.total(sum) == Words{expected.sum});
  double done = 0;
  for (const Share& share : team.ranks().gather(spread.shares())) done += share.done;
  CHECK(done == doctest::Approx(rows > 0 ? 1 : 0));
}

TEST_SUITE_BEGIN("ranks");

TEST_CASE("the ranks are those that were started") {
  const char* const started = std::getenv("CROSSLANE_TEST_RANKS");
  const Ranks ranks = Ranks::world();
  CHECK(std::to_string(ranks.count()) == (started != nullptr ? started : "1"));
  CHECK(ranks.index_on_node() == ranks.index());

  // More than one piece from the last rank, and nothing from the second.
  const std::int64_t count = ranks.index() == 1 ? 0 : 10 + ranks.index() * 600'000;
  const Words own(count, ranks.index());
  const Words all = ranks.gather(own);
  CHECK(std::ranges::is_sorted(all));
  CHECK(all.size() == (ranks.count() == 3 ? 1'200'020 : 10));
  Words collected;
  ranks.collect<std::uint32_t>(
      own, [&](auto piece) { collected.insert(collected.end(), piece.begin(), piece.end()); });
  CHECK((collected == (ranks.index() == 0 ? all : Words())));

  std::array values{1.0, 1.0 * ranks.index()};
  ranks.sum(values);
  CHECK(values == std::array{1.0 * ranks.count(), ranks.count() * (ranks.count() - 1) / 2.0});
}

TEST_CASE("halos, gathered rows and sums stay right while the shares change") {
  for (const std::string& name : device_names()) {
    INFO("on ", name);
    for (const std::string& names : {name, "check:32+" + name + "+check:64"}) {
      const Team team = team_of(names);
      for (const std::int64_t rows : {0, 1, 2, 7, 100, 1031}) {
        for (const std::int64_t halo : {1, 5}) check_mixing(team, rows, halo);
      }
    }
  }
}

TEST_CASE("a stencil in two dimensions gets its halos, wider than a part or not") {
  const Kernel add_rows{"add_rows", [](Out<std::uint32_t, 2> next, In<std::uint32_t, 2> cells) {
                          const Value<std::uint32_t> above = cells(item(0), item(1));
                          next(item(0), item(1)) = above + cells(item(0), item(1) + 4);
                        }};
  constexpr std::int64_t length = 3;
  for (const char* names : {"check:32", "check:32=1+check:32=9"}) {
    for (const std::int64_t rows : {3, 10, 801}) {
      Words cells(rows * length);
      std::iota(cells.begin(), cells.end(), 1);
      const Spread spread(team_of(names), rows);
      auto now = spread.divided<std::uint32_t, 2>({length, 2});
      auto next = spread.divided<std::uint32_t, 2>({length, 2});
      spread.write(now, own_part(cells, spread.rows(), length));
      for (int step = 0; step < 3; ++step) {
        spread.launch(add_rows, next, now);
        std::swap(now, next);
        Words padded(2 * length);
        padded.insert(padded.end(), cells.begin(), cells.end());
        padded.resize(padded.size() + 2 * length);
        for (std::size_t i = 0; i < cells.size(); ++i)
          cells[i] = padded[i] + padded[i + 4 * length];
      }
      CHECK(all_of(spread, now, length) == cells);
    }
  }
}

TEST_SUITE_END();

TEST_CASE("two CPU devices of one thread work at the same time") {
  const Team team = team_of("openmp+openmp");
  CHECK(team.id() == "openmp:0+openmp:0");
  CHECK(team.devices()[1].traits().compute_units == 1);
  std::mutex mutex;
  std::condition_variable arrival;
  int arrived = 0;
  int met = 0;
  Spread(team, 10).launch({}, [&](const Part& part) {
    std::unique_lock lock(mutex);
    arrived += static_cast<int>(part.rows().size());
    arrival.notify_all();
    met += arrival.wait_for(lock, std::chrono::minutes(1), [&] { return arrived == 10; }) ? 1 : 0;
  });
  CHECK(met == 2);
}

TEST_CASE("an interpreter beside a real device gets nothing") {
  const Team team = team_of("check+openmp");
  CHECK(team.lead().info().backend == "openmp");
  const Spread spread(team, 1000);
  spread.expect_steps(1'000'000'000);
  for (int step = 0; step < 20; ++step) {
    spread.balance();
    spread.launch({}, [](const Part& /*part*/) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
  }
  CHECK(spread.alone());
  CHECK(spread.shares()[0].done == 0);
  CHECK(spread.shares()[1].rows == Rows{0, 1000});
}

TEST_CASE("an input is copied again by upload") {
  Words host{1, 2, 3, 4, 5};
  const Spread spread(team_of("check=1+check=1"), 5);
  const auto input = spread.divided_input<std::uint32_t>(host);
  CHECK(all_of(spread, input) == host);
  host = {6, 7, 8, 9, 10};
  spread.upload();
  CHECK(all_of(spread, input) == host);
}

TEST_CASE("a job too large for its devices names the bytes") {
  const Spread spread(team_of("openmp+openmp"), std::int64_t{1} << 40);
  const auto huge = spread.divided<double>({.length = 1000});
  CHECK_THROWS_WITH_AS(spread.upload(),
                       doctest::Contains("needs 8796093022208000 bytes, and they have room for "),
                       OutOfMemoryError);
}

TEST_CASE("what a device's thread throws reaches the caller, and the team goes on") {
  const Spread spread(team_of("check=1+check=1"), 4);
  const auto fail_second = [](const Part& part) {
    if (part.index() == 1) throw DeviceError("it broke");
  };
  CHECK_THROWS_WITH_AS(spread.launch({}, fail_second), "it broke", DeviceError);
  check_mixing(spread.team(), 5, 1);
}

TEST_CASE("misuse of a team or a spread is refused") {
  const auto refuses = [](const std::string& words, const std::function<void()>& action) {
    check_mentions(usage_error(action), words);
  };
  for (const char* names : {"check+", "+check", "check++check", "=1"}) {
    refuses("lacks a name", [&] { team_of(names); });
  }
  for (const char* names : {"check=", "check=-1", "check=1x", "check=nan", "check=inf"}) {
    refuses("a weight is a number", [&] { team_of(names); });
  }
  refuses("each device a weight or none", [] { team_of("check=1+check"); });
  refuses("above 0", [] { team_of("check=0+check=0"); });
  refuses("no backend \"nothing\"", [] { team_of("check+nothing"); });
  refuses("only a Team", [] { Device::open("check+check"); });
  refuses("needs a device", [] { const Team none({}, Ranks{}); });

  const Team team = team_of("check+check");
  refuses("-1 rows", [&] { const Spread negative(team, -1); });
  const Spread spread(team, 4);
  const Words four(4);
  const auto input = spread.divided_input<std::uint32_t>(four);
  const auto array = spread.divided<std::uint32_t>();
  refuses("halo of -1", [&] { (void)spread.divided<float>({.halo = -1}); });
  refuses("4 rows of 2", [&] { (void)spread.divided_input<std::uint32_t>(four, 2); });
  refuses("need 5 starts", [&] { (void)spread.ragged_input<std::uint32_t>(four, four); });
  refuses("cannot be written", [&] { spread.write(input, four); });
  refuses("host's span 3", [&] { spread.write(array, Words(3)); });
  refuses("not made by this Spread", [&] { Spread(team, 4).write(array, four); });
  refuses("not made by this Spread", [&] { spread.write(SpreadArray<std::uint32_t>(), four); });
  refuses("only a gathered", [&] { (void)spread.whole(array); });
  refuses("only a summed", [&] { (void)spread.total(array); });
  refuses("2 weights", [&] { spread.fix_shares(std::array{1.0}); });
  refuses("above 0", [&] { spread.balance(0); });
}

}  // namespace crosslane::testing::spread_library
