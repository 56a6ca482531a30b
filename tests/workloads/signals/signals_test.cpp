#include <cmath>
#include <numbers>

#include "tests/support/skip.hpp"
#include "tests/workloads/job.hpp"
#include "workloads/catalogue.hpp"
#include "workloads/io/arrays/signal.hpp"

namespace crosslane::workloads::signals_tests {
namespace {

using doctest::Contains;
using testing::for_each_device;
using Numbers = std::vector<double>;

/// For what concerns files and not kernels.
const Device& interpreter() {
  static const Device device = Device::open("check:32");
  return device;
}

struct SignalBench : Workbench {
  /// The CSV file that a workload makes of a table.
  std::string result_of(const char* workload, std::string_view table,
                        Options::Values options = {}) {
    solve({workload, {file(table)}, std::move(options)}, interpreter());
    return contents("out.csv");
  }

  Plot plot_of(const Job& job) {
    const auto problem = job.load(warnings);
    Progress progress;
    problem->serial_step(progress);
    return problem->plot();
  }

  doctest::String refusal_with_output(const char* workload, const char* output) {
    const Workload& found = find_workload(workload);
    return io::refusal([&] {
      check_output(found, path(output));
      return load(found,
                  {.size = "4",
                   .options = Options(found.options, {{"channels", "3"}}),
                   .output = path(output)},
                  warnings);
    });
  }
};

TEST_CASE_FIXTURE(SignalBench, "fir filters each column by itself, from a history of zeros") {
  CHECK(result_of("fir", "4\n8\n0\n0\n", {{"taps", "0.5,0.25"}}) == "2\n5\n2\n0\n");
  CHECK(result_of("fir", "4 8 0", {{"taps", "0,5; 0,25"}}) == "2\n5\n2\n");
  CHECK(result_of("fir", "a,b\n4,1\n8,3\n", {{"average", "2"}}) == "2,0.5\n6,2\n");
  CHECK(result_of("fir", "a,b\n4,1\n", {{"taps", "-1"}}) == "-4,-1\n");
  CHECK(result_of("fir", "1\n2\n", {{"taps", file("1\n10\n100\n", "taps")}}) == "1\n12\n");
  CHECK(result_of("fir", "1073741824\n", {{"average", "1G"}}) == "1\n");
  CHECK(result_of("fir", "1\ninf\n1\n1\n", {{"taps", "1,1"}}) == "1\ninf\ninf\n2\n");
  CHECK(take_warnings() == "");
}

TEST_CASE_FIXTURE(SignalBench, "fft takes one column as real, and pairs as real and imaginary") {
  const std::string spectrum = "10,0\n-2,2\n-2,0\n-2,-2\n";
  CHECK(result_of("fft", "1\n2\n3\n4\n") == spectrum);
  CHECK(result_of("fft", "1 2 3 4") == spectrum);
  CHECK(result_of("fft", spectrum, {{"inverse", ""}}) == "1,0\n2,0\n3,0\n4,0\n");
  CHECK(result_of("fft", "re,im\n1,2\n3,5\n") == "4,7\n-2,-3\n");
  CHECK(result_of("fft", "1 2\n3 5\n", {{"real", ""}}) == "4,0,7,0\n-2,0,-3,0\n");
  CHECK(result_of("fft", "4,0,7,0\n-2,0,-3,0\n", {{"inverse", ""}}) == "1,0,2,0\n3,0,5,0\n");
  CHECK(result_of("fft", result_of("fft", "7\n"), {{"inverse", ""}}) == "7,0\n");
  CHECK(take_warnings() == "");
  result_of("fft", "time,volts\n0,2\n1,5\n");
  CHECK(take_warnings() == Contains("--real makes each a signal"));
  result_of("fft", "1\nnan\n");
  CHECK(take_warnings() == Contains("not finite"));
}

TEST_CASE_FIXTURE(SignalBench,
                  "a signal that may be one column of decimal commas draws a warning") {
  for (const char* workload : {"fir", "fft"}) {
    const auto warning = [&](const char* table) {
      const auto problem = Job{workload, {file(table)}}.load(warnings);
      return take_warnings();
    };
    CHECK(warning("0,5\n-1,25\n") == Contains("--decimal-comma"));
    for (const char* plain : {"1,0\n2,0\n", "1,5\n2,-3\n", "re,im\n1,5\n2,3\n"}) {
      CHECK(warning(plain) == "");
    }
  }
}

TEST_CASE_FIXTURE(SignalBench, "fft and fir keep NPY complex") {
  solve({"fft", {file("1,2\n3,5\n")}, {{"real", ""}}}, interpreter(), "spectra.npy");
  solve({"fir", {path("spectra.npy")}, {{"taps", "2"}}}, interpreter(), "twice.npy");
  solve({"fft", {path("twice.npy")}, {{"inverse", ""}}}, interpreter(), "back.npy");
  io::Signal back = io::read_signal(path("back.npy"), {}, warnings);
  CHECK(back.is_complex);
  CHECK(back.samples.shape == std::vector<std::size_t>{2, 2, 2});
  CHECK(back.samples.take<double>(warnings) == Numbers{2, 0, 4, 0, 6, 0, 10, 0});
  CHECK(refusal_of({"fft", {path("back.npy")}, {{"real", ""}}}) == Contains("complex"));
}

TEST_CASE_FIXTURE(SignalBench, "a file that states its type and shape is taken by its word") {
  const auto result = [&](const char* workload, const char* name, const Numbers& x,
                          const std::vector<std::size_t>& shape) {
    io::write_array<double>(path(name), x, shape);
    solve({workload, {path(name)}, {{"taps", "1,1"}}}, interpreter(), "out.npy");
    return io::read_signal(path("out.npy"), {}, warnings).samples;
  };
  for (const char* name : {"x.npy", "x.mtx"}) {
    io::Array columns = result("fft", name, {1, 2, 3, 5}, {2, 2});
    CHECK(columns.shape == std::vector<std::size_t>{2, 2, 2});
    CHECK(columns.take<double>(warnings) == Numbers{4, 0, 7, 0, -2, 0, -3, 0});
    CHECK(take_warnings() == "");
    CHECK(result("fft", name, {1, 2, 3}, {1, 3}).take<double>(warnings) ==
          Numbers{1, 0, 2, 0, 3, 0});
    CHECK(result("fir", name, {1, 2, 3}, {1, 3}).take<double>(warnings) == Numbers{1, 2, 3});
    CHECK(take_warnings() == Contains("each channel has one sample"));
  }
  CHECK(result("fft", "x.npy", {1, 2}, {2, 1}).shape == std::vector<std::size_t>{2, 1, 2});

  solve({"fft", {file("1\n2\n")}}, interpreter(), "spectrum.mtx");
  solve({"fft", {path("spectrum.mtx")}, {{"inverse", ""}}}, interpreter());
  CHECK(contents("out.csv") == "1,0\n2,0\n");
  CHECK(take_warnings() == Contains("pairs of columns"));

  io::write_array<double>(path("row.npy"), Numbers{1, 2}, {1, 2});
  CHECK(refusal_of({"gemm", {path("x.npy"), path("x.npy")}}) == Contains("as many columns"));
  CHECK(refusal_of({"add", {path("x.npy"), path("row.npy")}}) == Contains("the shapes differ"));
}

TEST_CASE_FIXTURE(SignalBench, "stereo sound goes through fft and back, and through fir") {
  if (io::refusal([] { io::check_sound_output("a.wav", 1, {8000}); }) != "(accepted)") {
    testing::skip("this build has no libsndfile");
    return;
  }
  std::vector<float> tones;
  for (int j = 0; j < 68; ++j) {
    const double turn = 2 * std::numbers::pi * j / 68;
    tones.insert(tones.end(), {0.5F * std::sin(static_cast<float>(17 * turn)), 0.25F});
  }
  io::write_sound(path("in.wav"), tones, 2, {8000}, warnings);
  const Result result = solve({"fft", {path("in.wav")}}, interpreter());
  CHECK(field<double>(result, "peak_hz") == 2000);
  solve({"fft", {path("out.csv")}, {{"inverse", ""}, {"rate", "8000"}}}, interpreter(), "back.wav");
  CHECK(distance(numbers("back.wav"), numbers("in.wav")) < 1e-6);
  solve({"fir", {path("in.wav")}, {{"taps", "1"}}}, interpreter(), "same.wav");
  CHECK(contents("same.wav") == contents("in.wav"));
  CHECK(take_warnings() == "");
  solve({"fft", {file("0\n1\n0\n0\n")}, {{"inverse", ""}}}, interpreter(), "half.wav");
  CHECK(take_warnings() == Contains("drops the imaginary parts"));

  const Chart spectrum = plot_of({"fft", {path("in.wav")}}).at(0);
  CHECK(spectrum.x.label == "frequency (Hz)");
  CHECK(spectrum.series.at(0).x.back() == 4000);
  CHECK(spectrum.series.at(0).y.at(17) == doctest::Approx(17));
  CHECK(spectrum.series.at(1).y.at(0) == doctest::Approx(17));
  CHECK(refusal_with_output("fir", "three.mp3") == Contains("3 channels at 44100 Hz"));
  CHECK(refusal_with_output("fir", "three.wav") == "(accepted)");
  CHECK(take_warnings() == Contains("--rate"));
}

TEST_CASE_FIXTURE(SignalBench, "the plots show before and after, and negative frequencies") {
  const Plot filtered =
      plot_of({"fir", {file("a,b\n4,1\n8,3\n")}, {{"average", "2"}, {"rate", "4"}}});
  CHECK(filtered.at(1).title == "b");
  CHECK(filtered.at(1).series.at(0).y == Numbers{1, 3});
  CHECK(filtered.at(1).series.at(1).y == Numbers{0.5, 2});
  CHECK(filtered.at(1).series.at(1).x == Numbers{0, 0.25});
  const Series spectrum = plot_of({"fft", {file("1,0\n0,-1\n-1,0\n0,1\n")}}).at(0).series.at(0);
  CHECK(spectrum.x == Numbers{-0.25, 0, 0.25, 0.5});
  CHECK(distance(spectrum.y, {4, 0, 0, 0}) < 1e-15);
}

TEST_CASE_FIXTURE(SignalBench, "fir and fft stay within their bounds") {
  for_each_device([&](const Device& device) {
    for (const Job& job : {Job{"fir", {}, {{"average", "37"}, {"channels", "3"}}, "404"},
                           Job{"fft", {}, {{"channels", "3"}, {"inverse", ""}}, "60"}}) {
      CHECK(measure(*job.load(warnings), device).passed());
    }
  });
}

TEST_CASE_FIXTURE(SignalBench,
                  "the checks of fir and fft pass the serial step and find a wrong bit") {
  for (const Job& job : {Job{"fir", {}, {{"average", "300"}, {"channels", "2"}}, "1100"},
                         Job{"fft", {}, {{"channels", "2"}}, "120120"},
                         Job{"fft", {}, {{"inverse", ""}}, "97", Precision::f64}}) {
    const auto problem = job.load(warnings);
    Progress progress;
    problem->serial_step(progress);
    CHECK(problem->check(Rounding::defined).passed());
    step_output(*problem).last(2)[0] ^= std::byte{0x40};
    CHECK_FALSE(problem->check(Rounding::defined).passed());
  }
}

TEST_CASE_FIXTURE(SignalBench, "fir and fft refuse what is no signal and no filter") {
  CHECK(refusal_of({"fft", {file("1,2,3\n4,5,6\n")}}) == Contains("3 columns are no pairs"));
  CHECK(refusal_of({"fft", {file("re,im\n")}}) == Contains("no data"));
  CHECK(refusal_of({"fir", {}, {}, "0"}) == Contains("no data"));
  CHECK(refusal_of({"fir", {}, {{"channels", "1e9"}}, "1e9"}) == Contains("any memory"));
  CHECK(refusal_of({"fir", {file("1\n")}, {{"channels", "2"}}}) == Contains("generated"));
  io::write_array<double>(path("cube.npy"), Numbers(8), {2, 2, 2});
  CHECK(refusal_of({"fft", {path("cube.npy")}}) == Contains("shape is 2x2x2"));
  const auto refusal_of_taps = [&](const std::string& taps) {
    return refusal_of({"fir", {}, {{"taps", taps}}, "9"});
  };
  CHECK(refusal_of_taps("1,x,3") == Contains("--taps"));
  CHECK(refusal_of_taps("1,,3") == Contains("--taps"));
  CHECK(refusal_of_taps(" ") == Contains("--taps"));
  CHECK(refusal_of_taps("1,nan") == Contains("tap 2 is nan"));
  CHECK(refusal_of_taps("1e300") == Contains("f32"));
  CHECK(refusal_of_taps(path("absent")) == Contains("cannot read"));
  CHECK(refusal_of_taps(file("1 2\n3 4\n")) == Contains("one row or one column"));
  CHECK(refusal_of({"fir", {}, {{"taps", "1"}, {"average", "2"}}}) == Contains("not both"));
  CHECK(refusal_of({"fir", {}, {{"average", "0"}}}) == Contains("--average"));
  CHECK(refusal_with_output("fft", "spectrum.wav") == Contains("complex"));
  CHECK(refusal_with_output("fir", "out.png") == Contains(".wav"));
}

}  // namespace
}  // namespace crosslane::workloads::signals_tests
