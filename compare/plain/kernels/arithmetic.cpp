#include <numbers>
#include <numeric>

#include "compare/plain/kernels/declare.hpp"

namespace crosslane::plain {
namespace {

void escape_time(Out<int> times, Value<int> width, Value<int> height, Value<int> limit) {
  const auto x = cast<int>(item(0)), y = cast<int>(item(1));
  if_((x >= width) | (y >= height), [&] { return_(); });
  const auto cr = 3.0F * cast<float>(x) / cast<float>(width) - 2;
  const auto ci = 2.5F * cast<float>(y) / cast<float>(height) - 1.25F;
  Var<float> re, im;
  Var time = 0;
  while_([&] { return (time < limit) & (re * re + im * im <= 4); },
         [&] {
           const auto next = re * re - im * im + cr;
           im = 2 * re * im + ci;
           re = next;
           time += 1;
         });
  times[y * width + x] = time;
}

void set_up_escape_time(Setup& setup) {
  constexpr int limit = 256;
  const Items items = items_of(setup);
  const int width = items.width, height = items.height;
  const auto times = setup.output<int>("times");
  as_kernel(setup, Kernel{"escape_time", escape_time}, in_blocks(width, height), times, width,
            height, limit);
  as_loop<loops::escape_time>(setup, items, times, width, height, limit);
  // At the rim of the set one rounding changes the time, so the error is the share that differs.
  setup.check([=] {
    std::vector<int> right(times.size());
    run_on_host<loops::escape_time>(items, right.data(), width, height, limit);
    const double differing = std::transform_reduce(right.begin(), right.end(), times.begin(), 0,
                                                   std::plus(), std::not_equal_to());
    return Verdict{.error = differing / times.size(), .bound = 0.01};
  });
}

Value<float> normal_below(Value<float> d) {
  const auto k = 1 / (1 + 0.2316419F * abs(d));
  const auto series =
      k * (0.31938153F + k * (-0.35656378F + k * (1.7814779F + k * (-1.821256F + k * 1.3302744F))));
  const auto tail = 0.39894228F * exp(-0.5F * d * d) * series;
  return select(d > 0, 1 - tail, tail);
}

void black_scholes(Out<float> calls, Out<float> puts, In<float> prices, In<float> strikes,
                   In<float> years, Value<float> rate, Value<float> volatility) {
  const auto i = item();
  const auto price = prices[i], strike = strikes[i], t = years[i];
  const auto spread = volatility * sqrt(t);
  const auto d1 = (log(price / strike) + (rate + 0.5F * volatility * volatility) * t) / spread;
  const auto n1 = normal_below(d1), n2 = normal_below(d1 - spread);
  const auto discounted = strike * exp(-rate * t);
  calls[i] = price * n1 - discounted * n2;
  puts[i] = discounted * (1 - n2) - price * (1 - n1);
}

void set_up_black_scholes(Setup& setup) {
  const int n = items_of(setup).width;
  setup.generate_between(50, 150);
  const auto prices = setup.input<float>("prices");
  const auto strikes = setup.input<float>("strikes");
  setup.generate_between(0.25, 10);
  const auto years = setup.input<float>("years");
  const auto calls = setup.output<float>("calls");
  const auto puts = setup.output<float>("puts");
  for (const auto& values : {calls, puts}) setup.tolerance(values, 1e-4);
  as_kernel(setup, Kernel{"black_scholes", black_scholes}, n, calls, puts, prices, strikes, years,
            0.02F, 0.3F);
  as_loop<loops::black_scholes>(setup, {n}, calls, puts, prices, strikes, years, 0.02F, 0.3F);
}

void kepler(Out<double> anomalies, In<double> means, In<double> eccentricities) {
  const auto mean = means[item()], e = eccentricities[item()];
  Var anomaly = mean + 0.85 * e;
  for ([[maybe_unused]] const auto turn : range(32)) {
    const auto step = (anomaly - e * sin(anomaly) - mean) / (1 - e * cos(anomaly));
    anomaly -= step;
    if_(abs(step) < 1e-9, [&] { break_(); });
  }
  anomalies[item()] = anomaly;
}

void set_up_kepler(Setup& setup) {
  const int n = items_of(setup).width;
  setup.generate_between(0, std::numbers::pi);
  const auto means = setup.input<double>("means");
  setup.generate_between(0, 0.9);
  const auto eccentricities = setup.input<double>("eccentricities");
  const auto anomalies = setup.output<double>("anomalies");
  as_kernel(setup, Kernel{"kepler", kepler}, n, anomalies, means, eccentricities);
  as_loop<loops::kepler>(setup, {n}, anomalies, means, eccentricities);
}

void nearest_centroid(Out<int> nearest, In<float, 2> points, In<float, 2> centroids) {
  const auto i = item();
  Var least = 1e30F;
  Var best = 0;
  for (const auto c : range(centroids.height())) {
    Var distance = 0.0F;
    for (const auto f : range(centroids.width())) {
      const auto gap = points(f, i) - centroids(f, c);
      distance += gap * gap;
    }
    if_(distance < least, [&] {
      least = distance;
      best = cast<int>(c);
    });
  }
  nearest[i] = best;
}

void set_up_nearest_centroid(Setup& setup) {
  constexpr int features = 12, clusters = 40;
  const int n = items_of(setup, features).width;
  // Distances between whole numbers are exact, so no rounding decides a tie.
  const auto points = whole_numbers<float>(setup, "points", {features, n}, 256);
  const auto centroids = whole_numbers<float>(setup, "centroids", {features, clusters}, 256);
  const auto nearest = setup.output<int>("nearest");
  setup.cost({.operations = 3.0 * features * clusters * n, .rate_of_operations = true});
  as_kernel(setup, Kernel{"nearest_centroid", nearest_centroid}, n, nearest, rows(points),
            rows(centroids));
  as_loop<loops::nearest_centroid>(setup, {n}, nearest, points, centroids, features, clusters);
}

}  // namespace

std::vector<Workload> arithmetic_workloads() {
  return {
      {"escape-time", set_up_escape_time,
       "The Mandelbrot set in a while loop that diverges, as from CUDA", "3000x2000"},
      {"black-scholes", set_up_black_scholes, "Prices of options, with exp, log and sqrt", "14e6"},
      {"kepler", set_up_kepler, "Newton's method until it converges, with sin and cos in f64",
       "4e6"},
      {"nearest-centroid", set_up_nearest_centroid,
       "Each point of 12 features finds the nearest of 40", "5e5"}};
}

}  // namespace crosslane::plain
