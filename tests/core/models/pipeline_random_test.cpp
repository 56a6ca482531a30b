// Random graphs, in random chunks, against the host's model.

#include <doctest/doctest.h>
#include <crosslane/error.hpp>
#include <crosslane/models/pipelines.hpp>

#include <cstdlib>
#include <random>

#include "tests/core/models/pipeline_model.hpp"
#include "tests/support/devices.hpp"

namespace crosslane::testing::pipeline_random {
namespace {

using namespace pipeline_model;
using namespace pipelines;

/// One graph in both forms. In the long run it pushes `push` items for `pop`.
struct Twin {
  Pipeline<Word> pipeline;
  Model model;
  int push = 1, pop = 1;
};

Twin series(const Twin& a, const Twin& b) {
  const int common = std::gcd(a.push * b.push, a.pop * b.pop);
  return {a.pipeline | b.pipeline, model_series(a.model, b.model), a.push * b.push / common,
          a.pop * b.pop / common};
}

Twin zeros(int count) { return {delay<Word>(count), model_prepend(Words(count))}; }

/// Each pushed item depends on the whole window, on its own place and on the state.
Twin hash_filter(Rates rates, Word seed, bool has_state, bool traced_peeks) {
  const auto fire = [=](Var<Word>& hash, Input<Word> in, Output<Word> out) {
    if (traced_peeks) {
      for (const auto k : range(rates.peek)) hash = hash * 31 + in.peek(k);
      in.skip(rates.pop);
    } else {
      for (int k = 0; k < rates.pop; ++k) hash = hash * 31 + in.pop();
      for (int k = 0; k < rates.peek - rates.pop; ++k) hash = hash * 31 + in.peek(k);
    }
    for (int k = 0; k < rates.push; ++k) out.push((hash ^ (hash >> 9)) + k);
  };
  const auto without_state = [=](Input<Word> in, Output<Word> out) {
    Var<Word> hash = seed;
    fire(hash, in, out);
  };
  const Model model = [=, hash = seed](Words& in, Words& out) mutable {
    for (; std::ssize(in) >= rates.peek; in.erase(in.begin(), in.begin() + rates.pop)) {
      if (!has_state) hash = seed;
      for (int k = 0; k < rates.peek; ++k) hash = hash * 31 + in[k];
      for (int k = 0; k < rates.push; ++k) out.push_back((hash ^ (hash >> 9)) + k);
    }
  };
  return {has_state ? filter("kept", rates, seed, fire) : filter("pure", rates, without_state),
          model, rates.push, rates.pop};
}

std::vector<Word> random_words(std::size_t count, std::mt19937& random) {
  std::vector<Word> words(count);
  for (Word& word : words) word = random();
  return words;
}

Splitter splitter_of(const std::vector<int>& weights) {
  return weights.empty() ? Splitter(Duplicate{}) : Splitter(RoundRobin(weights));
}

class Generator {
 public:
  explicit Generator(std::mt19937& random) : random_(random) {}

  Twin graph(int depth) {
    while (true) {
      Twin twin = any(depth);
      if (twin.push <= 4 && twin.pop <= 4) return twin;
    }
  }

 private:
  int below(int end) { return static_cast<int>(random_() % end); }
  int rate() { return below(2) == 0 ? 1 : 1 + below(3); }

  Twin any(int depth) {
    switch (depth == 0 ? below(4) : 2 + below(8)) {
      case 0: return zeros(below(20));
      case 1: {
        if (below(2) == 0) return zeros(0);
        const std::vector<Word> first = random_words(1 + below(3), random_);
        return {prepend(first), model_prepend({first.begin(), first.end()})};
      }
      case 2:
      case 3: {
        const int push = rate();
        return leaf(push, rate());
      }
      case 4:
      case 5: {
        const Twin first = graph(depth - 1);
        return series(first, graph(depth - 1));
      }
      case 6:
      case 7: return branches(depth - 1);
      default: return cycle(depth - 1);
    }
  }

  Twin leaf(int push, int pop) {
    const int peek = pop + (below(3) == 0 ? 1 + below(4) : 0);
    const Word seed = random_();
    const bool has_state = below(5) == 0;
    return hash_filter({push, pop, peek}, seed, has_state, below(8) == 0);
  }

  std::vector<int> split_weights(int count) {
    std::vector<int> weights(below(2) == 0 ? 0 : count);
    for (int& weight : weights) weight = rate();
    return weights;
  }

  Twin branches(int depth) {
    const int count = 2 + below(2);
    const std::vector<int> split = split_weights(count);
    std::vector<Pipeline<Word>> pipelines;
    std::vector<Model> models;
    // In 12 turns of the splitter each branch pushes a whole number of items.
    std::vector<int> join;
    int common = 0;
    for (int i = 0; i < count; ++i) {
      const Twin branch = graph(depth);
      pipelines.push_back(branch.pipeline);
      models.push_back(branch.model);
      join.push_back(12 * (split.empty() ? 1 : split[i]) * branch.push / branch.pop);
      common = std::gcd(common, join.back());
    }
    const int push = std::reduce(join.begin(), join.end());
    const int pop = 12 * (split.empty() ? 1 : std::reduce(split.begin(), split.end()));
    for (int& weight : join) weight /= common;
    return {split_join(splitter_of(split), pipelines, RoundRobin(join)),
            model_split_join(split, models, join), push / std::gcd(push, pop),
            pop / std::gcd(push, pop)};
  }

  Twin cycle(int depth) {
    const std::vector<int> join{rate(), rate()};
    const std::vector<int> split = split_weights(2);
    const Twin body = graph(depth);
    Twin back = graph(depth);
    const int turn = split.empty() ? 1 : split[0] + split[1];
    const int pushed = (join[0] + join[1]) * body.push;
    const int returns = pushed * (split.empty() ? 1 : split[1]) * back.push;
    const int needed = join[1] * body.pop * turn * back.pop;
    const int common = std::gcd(returns, needed);
    if (std::max(returns, needed) > 8 * common) return cycle(depth);
    back = series(back, leaf(needed / common, returns / common));

    const int push = pushed * (split.empty() ? 1 : split[0]);
    const int pop = join[0] * body.pop * turn;
    const auto closed = [&](int delay) {
      const Twin way = series(back, zeros(delay));
      return Twin{feedback(body.pipeline, way.pipeline, RoundRobin(join), splitter_of(split)),
                  model_feedback(body.model, way.model, join, split), push / std::gcd(push, pop),
                  pop / std::gcd(push, pop)};
    };
    const auto stalls = [&](int delay) {
      const Model model = model_feedback(body.model, series(back, zeros(delay)).model, join, split);
      return simulate(model, std::vector<Word>(300)).size() ==
             simulate(model, std::vector<Word>(600)).size();
    };
    int least = 0;
    try {
      static_cast<void>(closed(0));
    } catch (const UsageError& error) {
      const std::string text = error.what();
      REQUIRE(text.find("would deadlock") != std::string::npos);
      least = std::stoi(text.substr(text.find("at least ") + 9));
      if (least > 20) return cycle(depth);
      CHECK(stalls(least - 1));
    }
    return closed(least + (below(2) == 0 ? 0 : below(40)));
  }

  std::mt19937& random_;
};

std::vector<Word> in_random_chunks(Runner<Word>& runner, std::span<const Word> input,
                                   std::mt19937& random, int longest) {
  std::vector<Word> output;
  runner.stream(
      [&](std::span<Word> chunk) {
        const std::size_t count = std::min(1 + random() % chunk.size(), input.size());
        std::ranges::copy(input.first(count), chunk.begin());
        input = input.subspan(count);
        return count;
      },
      [&](std::span<const Word> items) { output.insert(output.end(), items.begin(), items.end()); },
      longest);
  return output;
}

void check_graph(const Device& device, unsigned seed) {
  CAPTURE(seed);
  std::mt19937 random(seed);
  const Twin twin = Generator(random).graph(1 + static_cast<int>(seed % 3));
  CAPTURE(twin.pipeline.schedule());
  Runner runner(device, twin.pipeline);
  // The longest chunk; 0 is the whole on the host, and -1 the whole on the device.
  for (const int longest : {0, 3, 70, -1, -1}) {
    CAPTURE(longest);
    const std::vector<Word> input = random_words(random() % (longest == 3 ? 40 : 200), random);
    const std::vector<Word> expected = simulate(twin.model, input);
    CHECK(twin.pipeline.output_size(std::ssize(input)) == std::ssize(expected));
    if (longest < 0) {
      const auto output = device.buffer<Word>(std::ssize(expected));
      CHECK(runner.enqueue(device.queue(), output, device.buffer(input)).read() == expected);
    } else if (longest == 0) {
      CHECK(runner.run(input) == expected);
    } else {
      CHECK(in_random_chunks(runner, input, random, longest) == expected);
    }
  }
  CHECK(runner.run({}) == simulate(twin.model, {}));
}

}  // namespace

TEST_CASE("pipelines: random graphs in random chunks give what the model gives") {
  const char* given = std::getenv("CROSSLANE_TEST_GRAPHS");
  unsigned seed = 0;
  // With a small bulk, short inputs take the ways of long ones, and narrow loops those of wide
  // ones.
  for (const int bulk : {4096, 2}) {
    for_each_device({.tunables = {{"pipeline.bulk", bulk}}}, [&](const Device& device) {
      const int graphs = given != nullptr ? std::stoi(given) : device.info().simulated ? 12 : 1;
      for (int i = 0; i < graphs; ++i) check_graph(device, ++seed);
    });
  }
}

}  // namespace crosslane::testing::pipeline_random
