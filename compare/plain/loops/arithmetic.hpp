#pragma once

#include "compare/plain/loops/loop.hpp"

namespace crosslane::plain::loops {

PLAIN_BODY void escape_time(int x, int y, int* __restrict__ times, int width, int height,
                            int limit) {
  const float cr = 3.0F * x / width - 2, ci = 2.5F * y / height - 1.25F;
  float re = 0, im = 0;
  int time = 0;
  while (time < limit && re * re + im * im <= 4) {
    const float next = re * re - im * im + cr;
    im = 2 * re * im + ci;
    re = next;
    ++time;
  }
  times[y * width + x] = time;
}

/// Abramowitz and Stegun, 26.2.17.
PLAIN_BODY float normal_below(float d) {
  const float k = 1 / (1 + 0.2316419F * fabsf(d));
  const float series =
      k * (0.31938153F + k * (-0.35656378F + k * (1.7814779F + k * (-1.821256F + k * 1.3302744F))));
  const float tail = 0.39894228F * expf(-0.5F * d * d) * series;
  return d > 0 ? 1 - tail : tail;
}

PLAIN_BODY void black_scholes(int i, float* __restrict__ calls, float* __restrict__ puts,
                              const float* __restrict__ prices, const float* __restrict__ strikes,
                              const float* __restrict__ years, float rate, float volatility) {
  const float price = prices[i], strike = strikes[i], t = years[i];
  const float spread = volatility * sqrtf(t);
  const float d1 = (logf(price / strike) + (rate + 0.5F * volatility * volatility) * t) / spread;
  const float n1 = normal_below(d1), n2 = normal_below(d1 - spread);
  const float discounted = strike * expf(-rate * t);
  calls[i] = price * n1 - discounted * n2;
  puts[i] = discounted * (1 - n2) - price * (1 - n1);
}

PLAIN_BODY void kepler(int i, double* __restrict__ anomalies, const double* __restrict__ means,
                       const double* __restrict__ eccentricities) {
  const double mean = means[i], e = eccentricities[i];
  double anomaly = mean + 0.85 * e;
  for (int turn = 0; turn < 32; ++turn) {
    const double step = (anomaly - e * std::sin(anomaly) - mean) / (1 - e * std::cos(anomaly));
    anomaly -= step;
    if (fabs(step) < 1e-9) break;
  }
  anomalies[i] = anomaly;
}

PLAIN_BODY void nearest_centroid(int i, int* __restrict__ nearest, const float* __restrict__ points,
                                 const float* __restrict__ centroids, int features, int clusters) {
  float least = 1e30F;
  int best = 0;
  for (int c = 0; c < clusters; ++c) {
    float distance = 0;
    for (int f = 0; f < features; ++f) {
      const float gap = points[i * features + f] - centroids[c * features + f];
      distance += gap * gap;
    }
    if (distance < least) {
      least = distance;
      best = c;
    }
  }
  nearest[i] = best;
}

}  // namespace crosslane::plain::loops
