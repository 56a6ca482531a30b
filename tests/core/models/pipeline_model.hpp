#pragma once

// Pipelines as their definition has them: queues on the host, and one firing at a time.

#include <cstdint>
#include <deque>
#include <functional>
#include <numeric>
#include <vector>

namespace crosslane::testing::pipeline_model {

using Word = std::uint32_t;
using Words = std::deque<Word>;

/// Takes what it can use from the first queue, and appends to the second. A copy has its own state.
using Model = std::function<void(Words&, Words&)>;

inline void move_words(Words& from, Words& to, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    to.push_back(from.front());
    from.pop_front();
  }
}

/// No weights duplicate.
inline void split_words(Words& from, std::vector<Words>& to, const std::vector<int>& weights) {
  if (weights.empty()) {
    for (Words& way : to) way.insert(way.end(), from.begin(), from.end());
    from.clear();
    return;
  }
  while (std::ssize(from) >= std::reduce(weights.begin(), weights.end())) {
    for (std::size_t i = 0; i < to.size(); ++i) move_words(from, to[i], weights[i]);
  }
}

inline void join_words(std::vector<Words>& from, Words& to, const std::vector<int>& weights) {
  while (true) {
    for (std::size_t i = 0; i < from.size(); ++i) {
      if (std::ssize(from[i]) < weights[i]) return;
    }
    for (std::size_t i = 0; i < from.size(); ++i) move_words(from[i], to, weights[i]);
  }
}

inline Model model_prepend(Words first) {
  return [first](Words& in, Words& out) mutable {
    move_words(first, out, first.size());
    move_words(in, out, in.size());
  };
}

inline Model model_series(Model first, Model second) {
  return [first = std::move(first), second = std::move(second), between = Words()](
             Words& in, Words& out) mutable {
    first(in, between);
    second(between, out);
  };
}

inline Model model_split_join(const std::vector<int>& split, std::vector<Model> branches,
                              const std::vector<int>& join) {
  std::vector<Words> before(branches.size());
  return [split, branches, join, before, after = before](Words& in, Words& out) mutable {
    split_words(in, before, split);
    for (std::size_t i = 0; i < branches.size(); ++i) branches[i](before[i], after[i]);
    join_words(after, out, join);
  };
}

inline Model model_feedback(Model body, Model back, const std::vector<int>& join,
                            const std::vector<int>& split) {
  return [body = std::move(body), back = std::move(back), join, split, joined = Words(),
          pushed = Words(), sources = std::vector<Words>(2),
          ways = std::vector<Words>(2)](Words& in, Words& out) mutable {
    move_words(in, sources[0], in.size());
    std::size_t waiting = 0;
    do {
      body(joined, pushed);
      split_words(pushed, ways, split);
      back(ways[1], sources[1]);
      waiting = sources[0].size();
      join_words(sources, joined, join);
    } while (sources[0].size() < waiting);
    move_words(ways[0], out, ways[0].size());
  };
}

inline std::vector<Word> simulate(const Model& fresh, const std::vector<Word>& input) {
  Words in(input.begin(), input.end());
  Words out;
  Model{fresh}(in, out);
  return {out.begin(), out.end()};
}

}  // namespace crosslane::testing::pipeline_model
