#include <numeric>

#include "workloads/arrays/data.hpp"
#include "workloads/arrays/histogram/integers.hpp"
#include "workloads/arrays/histogram/kernels.hpp"
#include "workloads/catalogue.hpp"
#include "workloads/io/images/samples.hpp"

namespace crosslane::workloads {
namespace histogram {

using Counts = Array<std::uint64_t>;

/// Whether rounding can move a position by half a bin. A position never falls as the value rises,
/// so it strays no further than those of the edges do.
template <class T>
bool needs_search(const Data<T>& data) {
  const T scale = data.scale();
  if (!std::isnormal(scale)) return true;
  double stray = 0;
  for (std::size_t k = 0; k < data.edges.size(); ++k) {
    const T position = (data.edges[k] - data.edges[0]) * scale;
    stray = std::max(stray, std::abs(position - static_cast<double>(k)));
  }
  // A device may round the position differently.
  return stray + data.edges.size() * std::numeric_limits<T>::epsilon() >= 0.5;
}

/// The bin of a value within the range. The edges decide; `scale` only says where to start.
template <class T>
std::size_t find_bin(std::span<const T> edges, T scale, T value) {
  const std::size_t last = edges.size() - 2;
  const T guess = (value - edges[0]) * scale;
  std::size_t bin = guess < last ? static_cast<std::int64_t>(guess) : last;
  while (value < edges[bin]) --bin;
  while (bin < last && value >= edges[bin + 1]) ++bin;
  return bin;
}

/// Calls `take(value, bin)` for each value within the range.
template <class T, class Take>
void bin_serially(const Data<T>& data, Progress& progress, Take take) {
  const T scale = data.scale(), low = data.edges.front(), high = data.edges.back();
  progress.each(data.values.size(), 1, [=](std::int64_t i) {
    const T value = data.values[i];
    if (value >= low && value <= high) take(value, find_bin(data.edges, scale, value));
  });
}

/// The error is in counts. With `Rounding::either_way`, a value within rounding of an edge may have
/// fallen on either side. The right counts are made once, for all the rows of a comparison.
template <class T>
std::function<Verdict(Rounding)> judge(const Data<T>& data) {
  std::vector<std::uint64_t> right, near_edge;
  return [=](Rounding rounding) mutable {
    if (right.empty()) {
      right.resize(data.counts.size());
      near_edge.resize(data.edges.size());
      // Three roundings for an edge and four for a position.
      const T reach =
          8 * unit_roundoff<T> * (std::abs(data.edges[0]) + std::abs(data.edges.back()));
      Progress unheard;
      bin_serially(data, unheard, [&](T value, std::size_t bin) {
        ++right[bin];
        if (value - data.edges[bin] <= reach) ++near_edge[bin];
        if (data.edges[bin + 1] - value <= reach) ++near_edge[bin + 1];
      });
    }
    Verdict verdict;
    for (std::size_t bin = 0; bin < right.size(); ++bin) {
      const auto [fewer, more] = std::minmax(data.counts[bin], right[bin]);
      const std::uint64_t excused =
          rounding == Rounding::either_way ? near_edge[bin] + near_edge[bin + 1] : 0;
      if (more - fewer > excused) verdict.include(more - fewer - excused);
    }
    return verdict;
  };
}

/// The output for these values, with its cost and its report.
template <class T>
Counts counts_of(Setup& setup, Array<T> values, Result::Field low, Result::Field high) {
  const Counts counts = setup.output<std::uint64_t>("counts", bins_of(setup));
  setup.cost({.bytes = 1.0 * values.size() * sizeof(T) + std::span(counts).size_bytes(),
              .operations = 3.0 * values.size()});
  setup.field("bins", counts.size());
  setup.field("low", std::move(low));
  setup.field("high", std::move(high));
  setup.report([=](Result& result, Warnings&) {
    const std::int64_t counted = std::reduce(counts.begin(), counts.end());
    result.fields.emplace_back("counted", counted);
    result.fields.emplace_back("left_out", values.size() - counted);
  });
  return counts;
}

template <class T, class Edge>
void write_with_edges(const std::string& path, std::span<const std::uint64_t> counts, Edge edge) {
  std::vector<T> rows;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    rows.insert(rows.end(), {static_cast<T>(edge(bin)), static_cast<T>(edge(bin + 1)),
                             static_cast<T>(counts[bin])});
  }
  io::write_array<T>(path, rows, {counts.size(), 3}, {"low", "high", "count"});
}

Plot bars_of(Counts counts, std::vector<double> edges, std::string label) {
  const Series bars{"", Series::Mark::bars, std::move(edges), {counts.begin(), counts.end()}};
  return {Chart{"Histogram", {std::move(label)}, {"count"}, {bars}}};
}

void set_up_integers(Setup& setup, io::Array& file, Interval<long double> range) {
  const Elements given = Elements::of(setup, file);
  const Elements elements = given.widest().ordered();
  const auto end_field = [&](long double end) -> Result::Field {
    const auto whole = static_cast<Whole>(end);
    if (end != std::floor(end) || !elements.holds(whole)) return static_cast<double>(end);
    return elements.field(elements.word_of(whole));
  };
  const Array words = elements.take<Word>(setup, "X", file, 0);
  const Counts counts = counts_of(setup, words, end_field(range.low), end_field(range.high));
  const auto starts = std::make_shared<std::vector<Whole>>(starts_of_bins(range, counts.size()));
  std::vector<Word> reachable;
  for (const Whole start : *starts) {
    if (start > elements.most()) break;
    reachable.push_back(elements.word_of(std::max(start, elements.least())));
  }
  const Array edges = setup.copy_of("edges", reachable);
  setup.label({.type = given.name()});

  setup.step([=](const Buffers& on) {
    const Histogram<In<Word>, In<Word>> counter(
        on.device(), "histogram", [](const Index& i, const In<Word>& values, const In<Word>& lows) {
          return bin_by_search<Word>(values[i], lows);
        });
    return [=, out = on[counts], in = on[words], lows = on[edges]] {
      counter.enqueue(on.device().queue(), in.size(), out, in, lows);
    };
  });
  setup.reference([=](Progress& progress) {
    std::ranges::fill(counts, 0);
    progress.each(words.size(), 4, [&](std::int64_t i) {
      const auto passed =
          std::ranges::upper_bound(*starts, elements.value_of(words[i])) - starts->begin();
      if (passed > 0 && passed <= counts.size()) ++counts[passed - 1];
    });
  });

  setup.plot([=] {
    const long double width = std::max(range.high - range.low, 1.0L);
    std::vector<double> above;
    for (std::int64_t k = 0; k <= counts.size(); ++k) above.push_back(width * k / counts.size());
    return bars_of(counts, above, fmt::format("value above {}", starts->front()));
  });
  if (!setup.has("with-edges")) return;
  setup.write([=](const std::string& path, Warnings&) {
    const Whole first = starts->front(), last = starts->back() - 1;
    const auto edge = [&](std::size_t k) { return std::min((*starts)[k], last); };
    if (first >= INT64_MIN && last <= INT64_MAX)
      return write_with_edges<std::int64_t>(path, counts, edge);
    if (first >= 0 && last <= UINT64_MAX)
      return write_with_edges<std::uint64_t>(path, counts, edge);
    write_with_edges<double>(path, counts, edge);
  });
}

/// Sums of three uniform numbers, which make a bell between 0 and 3.
template <class T>
Array<T> bell_values(Setup& setup) {
  const Array values = setup.blank<T>("X");
  const Random random(setup.seed(), 0);
  for_each_piece(values.size(), 1 << 18, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      values[i] = random.uniform(3 * i) + random.uniform(3 * i + 1) + random.uniform(3 * i + 2);
    }
  });
  return values;
}

template <class T>
void set_up_reals(Setup& setup, io::Samples& file) {
  const Array values = setup.has_files() ? setup.copy_of("X", file.values.take<T>(setup.warnings()))
                                         : bell_values<T>(setup);
  const Array edges = [&] {
    if constexpr (std::is_same_v<T, float>) {
      if (file.has_levels) return edges_for_levels(setup, values);
    }
    return make_edges<T>(setup, values, file.values.source);
  }();
  const std::int64_t bins = edges.size() - 1;
  const Counts counts = counts_of(setup, values, double{edges[0]}, double{edges[bins]});
  // For the kernel the last edge moves up by one number, since the last bin includes it.
  const Array half_open = setup.copy_of("edges", edges);
  half_open[bins] = std::nextafter(edges[bins], std::numeric_limits<T>::infinity());
  const Data<T> data{values, edges, counts};

  setup.plain_data(data);
  setup.step([=](const Buffers& on) {
    const Histogram<In<T>, In<T>, Value<T>, Value<T>, Fixed<bool>> counter(on.device(), "histogram",
                                                                           bin_of<T>);
    return [=, searches = needs_search(data), out = on[counts], in = on[values],
            lows = on[half_open]] {
      counter.enqueue(on.device().queue(), in.size(), out, in, lows, edges[0], data.scale(),
                      searches);
    };
  });
  setup.reference([=](Progress& progress) {
    std::ranges::fill(counts, 0);
    bin_serially(data, progress, [=](T, std::size_t bin) { ++counts[bin]; });
  });
  setup.check(judge(data));

  setup.plot([=] { return bars_of(counts, {edges.begin(), edges.end()}, "value"); });
  if (!setup.has("with-edges")) return;
  setup.write([=](const std::string& path, Warnings&) {
    write_with_edges<double>(path, counts, [&](std::size_t k) { return edges[k]; });
  });
}

void set_up(Setup& setup) {
  io::Samples file;
  if (setup.has_files())
    file = io::read_samples(setup.file("X"), reading_of(setup), setup.warnings());
  io::Array& values = file.values;
  if (has_unlike_columns(values)) warn_of_pooling(values, setup.warnings());
  if (const auto range = large_range(setup, values)) return set_up_integers(setup, values, *range);
  (setup.wants_double(values.is_f32()) ? set_up_reals<double> : set_up_reals<float>)(setup, file);
}

}  // namespace histogram

Workload histogram_workload() {
  return {.name = "histogram",
          .setup = histogram::set_up,
          .summary = "Counts the values of an array or an image in equal bins",
          .size = "16M",
          .files = {"X"},
          .options = {{"bins", "N", "10", "The number of bins"},
                      {"range", "LO:HI", "",
                       "The outer edges; without it, the least and the greatest value"},
                      {"with-edges", "", "", "Write each bin's edges before its count"}},
          .check_output = io::check_array_output,
          .plot = "the histogram",
          .by_default = false};
}

}  // namespace crosslane::workloads
