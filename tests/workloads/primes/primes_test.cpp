#include "tests/workloads/job.hpp"
#include "workloads/catalogue.hpp"
#include "workloads/primes/reference.hpp"
#include "workloads/primes/search.hpp"

namespace crosslane::workloads::primes_tests {

using doctest::Contains;
using primes::Interval;
using primes::Method;
using testing::for_each_device;
using Numbers = std::vector<std::uint64_t>;

Numbers primes_in(Interval interval) {
  Numbers found;
  for (std::uint64_t k = 0; k <= interval.to - interval.from; ++k) {
    if (primes::is_prime(interval.from + k)) found.push_back(interval.from + k);
  }
  return found;
}

Job job_for(Options::Values options, std::string size = "") {
  return {"primes", {}, std::move(options), std::move(size)};
}

/// A search outside a problem, so that a test can set its limits.
struct Searcher {
  Searcher(Interval interval, Method method) : data{interval, method} {}

  /// Holds the list and the count against a test of each number.
  void check(const std::unique_ptr<primes::Search>& search) const {
    INFO("from ", data.interval.from, " to ", data.interval.to);
    Numbers found;
    Progress progress;
    const primes::Sink sink = [&](std::uint64_t prime) { found.push_back(prime); };
    search->begin(true, sink);
    search->add(data.interval, &progress, sink);
    CHECK(found == primes_in(data.interval));
    CHECK(search->read_count() == found.size());
  }

  primes::Data data;
};

void check_sieve(const Device& device, Interval interval, primes::SieveLimits limits = {}) {
  const Searcher searcher(interval, Method::sieve);
  searcher.check(primes::start_sieve(device, searcher.data, limits));
}

std::int64_t count_of(const Job& job, const Device& device) {
  io::Warnings warnings;
  const auto problem = job.load(warnings);
  CHECK(Workbench::measure(*problem, device).passed());
  return static_cast<std::int64_t>(std::any_cast<primes::Data>(problem->plain_data()).count());
}

TEST_CASE("primes: the known counts") {
  for_each_device([](const Device& device) {
    CHECK(count_of(job_for({}, "10000"), device) == 1229);
    if (device.info().simulated) return;
    CHECK(count_of(job_for({{"to", "190000"}}), device) == 17170);
    CHECK(count_of(job_for({{"to", "1e9"}}), device) == 50847534);
    CHECK(count_of(job_for({{"method", "trial"}}), device) == 1229);
    CHECK(count_of(job_for({{"to", "1e4"}, {"method", "trial-full"}}), device) == 1229);
    if (device.info().backend == "opencl" && device.info().kind == DeviceKind::cpu) return;
    CHECK(count_of(job_for({{"to", "1e10"}}), device) == 455052511);
    if (device.info().kind != DeviceKind::gpu) return;
    CHECK(count_of(job_for({{"to", "190000"}, {"method", "trial-full"}}), device) == 17170);
    // More than 2^32 of them.
    CHECK(count_of(job_for({{"to", "2e11"}}), device) == 8007105059);
  });
}

TEST_CASE("primes: the sieve lists both ends, wherever they lie") {
  for_each_device([](const Device& device) {
    for (const Interval interval :
         {Interval{0, 0}, {1, 2}, {3, 7}, {8, 10}, {509, 521}, {4294967291, 4294967311}}) {
      check_sieve(device, interval);
    }
    if (device.info().simulated) return;
    const Random random(7, 0);
    for (std::uint64_t k = 0; k < 12; ++k) {
      const std::uint64_t from = random.bits(2 * k) >> (62 - 4 * k);
      check_sieve(device, {from, from + random.bits(2 * k + 1) % 40000});
    }
  });
}

TEST_CASE("primes: large primes cross off window after window") {
  for_each_device([](const Device& device) {
    // Only the later windows need a prime above 512, and one holds the square of 521.
    check_sieve(device, {230007, 300001}, {.segment_primes = 512, .window_words = 256});
    if (device.info().simulated) return;
    check_sieve(device, {99999900000, 100000100000}, {.segment_primes = 512, .window_words = 512});
  });
}

TEST_CASE("primes: the last numbers of 64 bits") {
  CHECK(primes_in({UINT64_MAX - 100, UINT64_MAX}) ==
        Numbers{UINT64_MAX - 94, UINT64_MAX - 82, UINT64_MAX - 58});
  // Finding the primes up to 2^32 takes a CPU seconds, so one device of that kind does it.
  for_each_device([](const Device& device) {
    if (device.info().simulated) return;
    if (device.info().kind == DeviceKind::cpu && device.info().backend != "openmp") return;
    check_sieve(device, {UINT64_MAX - 100000, UINT64_MAX});
  });
}

TEST_CASE("primes: either way of crossing off is right, over several segments and parts") {
  for (const int together : {0, 1}) {
    const DeviceOptions options{.tunables = {{"together", together},
                                             {"primes_sieve.group_size", 12},
                                             {"blocks", 2},
                                             {"part_blocks", 1},
                                             {"patterns", 2},
                                             {"small_primes", 20}}};
    check_sieve(Device::open("check:32", options), {11, 100000});
  }
}

TEST_CASE("primes: trial division carries its findings from launch to launch") {
  for_each_device([](const Device& device) {
    for (const Method method : {Method::trial, Method::trial_full}) {
      const Searcher searcher({0, 300}, method);
      searcher.check(primes::start_trial(device, searcher.data, 4));
    }
    // No prime among these, so that the search ends with their least factors.
    const Searcher searcher({UINT64_MAX - 5, UINT64_MAX}, Method::trial);
    searcher.check(primes::start_trial(device, searcher.data, 4));
  });
}

TEST_CASE_FIXTURE(Workbench, "primes writes exact lists, as text and as NPY") {
  const Device& device = testing::devices().front();
  const Options::Values options{{"from", "90"}, {"to", "103"}};
  CHECK(field<std::int64_t>(solve(job_for(options), device), "count") == 3);
  CHECK(contents("out.csv") == "97\n101\n103\n");
  solve(job_for({{"from", "24"}, {"to", "28"}}), device);
  CHECK(contents("out.csv") == "");

  const Workload& workload = find_workload("primes");
  const auto problem =
      load(workload, {.options = Options(workload.options, options), .output = path("out.npy")},
           warnings);
  const auto run = problem->start(device);
  Progress progress;
  run->upload();
  run->solve(progress);
  problem->write(path("out.npy"), warnings);
  CHECK(contents("out.npy").find("u8") != std::string::npos);
  CHECK(numbers("out.npy") == std::vector<double>{97, 101, 103});
  CHECK(io::refusal([&] { check_output(workload, path("out.png")); }) == Contains(".npy"));
}

TEST_CASE("primes: the references agree with each other, and the check finds a wrong count") {
  Progress progress;
  for (const Interval interval : {Interval{0, 1}, {2, 2}, {0, 3000}, {1369, 1681}}) {
    const std::size_t count = primes_in(interval).size();
    CHECK(primes::reference_count(interval) == count);
    for (const Method method : {Method::sieve, Method::trial, Method::trial_full}) {
      CHECK(primes::count_serially(interval, method, progress) == count);
    }
  }
  for (const Interval interval :
       {Interval{1000000007, 1000100000}, {5000000000000000, 5000000000002000}}) {
    CHECK(primes::reference_count(interval) == primes_in(interval).size());
    CHECK(primes::count_serially(interval, Method::sieve, progress) == primes_in(interval).size());
  }
  // It passes the test to the first nine prime bases.
  CHECK_FALSE(primes::is_prime(3825123056546413051));

  io::Warnings warnings;
  const auto problem = job_for({}, "1e6").load(warnings);
  problem->serial_step(progress);
  CHECK(problem->check(Rounding::defined).passed());
  std::any_cast<primes::Data>(problem->plain_data()).set_count(78497);
  CHECK_FALSE(problem->check(Rounding::defined).passed());
}

TEST_CASE_FIXTURE(Workbench, "primes reads its ends exactly, and refuses others") {
  const auto end_of = [&](const char* text) {
    return job_for({{"to", text}}).load(warnings)->facts().size;
  };
  CHECK(end_of("18446744073709551615") == "18446744073709551615");
  CHECK(end_of("1.0000000000000000001e19") == "10000000000000000001");
  CHECK(end_of("1.5k") == "1536");
  CHECK(end_of("1200E-2") == "12");
  CHECK(end_of("1e+3") == "1000");
  CHECK(end_of("0.0") == "0");
  for (const char* text : {"18446744073709551616", "2e19", "16777216T", "-1", "1.5", "", "e", "1e",
                           "1e999", "ten", "1.2.3", "nan", "10000000000000000000.5"}) {
    CHECK(refusal_of(job_for({{"to", text}})) == Contains("--to takes a whole number"));
  }
  CHECK(refusal_of(job_for({}, "x")) == Contains("--size takes"));
  CHECK(refusal_of(job_for({{"from", "6"}, {"to", "5"}})) == Contains("--from 6 is above --to 5"));
  CHECK(refusal_of(job_for({{"to", "5"}}, "6")) == Contains("give one of them"));
}

}  // namespace crosslane::workloads::primes_tests
