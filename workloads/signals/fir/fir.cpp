#include <crosslane/algorithms/fir.hpp>

#include "workloads/catalogue.hpp"
#include "workloads/signals/fir/reference.hpp"
#include "workloads/signals/fir/taps.hpp"
#include "workloads/signals/source.hpp"

namespace crosslane::workloads {
namespace fir {

template <class T>
Plot before_and_after(const signal::Source& source, Array<T> x, Array<T> y) {
  std::vector<double> times(source.frames);
  for (std::size_t i = 0; i < times.size(); ++i) times[i] = 1.0 * i / source.rate.value_or(1);
  const std::vector<std::string>& names = source.file.samples.column_names;
  Plot charts;
  for (std::size_t c = 0; c < std::min(source.columns, signal::plotted_channels); ++c) {
    const auto series = [&](const char* name, const T* first) {
      return Series{name, Series::Mark::line, times, {first, first + source.frames}};
    };
    charts.push_back({c < names.size() ? names[c] : fmt::format("Channel {}", c + 1),
                      {source.rate ? "time (s)" : "sample"},
                      {"value"},
                      {series("before", &x(0, c)), series("after", &y(0, c))}});
  }
  return charts;
}

template <class T>
void set_up_in(Setup& setup, signal::Source& source) {
  const std::vector<double> given = load_taps(setup, source.frames);
  for (const double tap : given) {
    if (std::abs(tap) <= std::numeric_limits<T>::max()) continue;
    throw UsageError(fmt::format("--taps: {} is too large for f32", tap));
  }
  const Array x = source.take<T>(setup, source.columns, setup.output_path().empty() ? 2 : 3);
  const Array taps = setup.copy_of("taps", std::vector<T>(given.begin(), given.end()));
  const Array y = setup.output<T>("y", x.extent());
  const Data<T> data{source.frames, taps, x, y};
  setup.cost({.operations = 2.0 * x.size() * taps.size(), .rate_of_operations = true});

  setup.plain_data(data);
  setup.step([=](const Buffers& on) {
    return
        [queue = on.device().queue(), out = on.in_rows(y, y.width()), in = on.in_rows(x, x.width()),
         weights = on[taps]] { crosslane::fir(queue, out, in, weights); };
  });
  setup.reference([=](Progress& progress) { filter_serially(data, progress); });
  setup.check([=] { return check_filtered(data); });

  setup.field("samples", x.width());
  setup.field("channels", x.height());
  setup.field("taps", taps.size());
  setup.plot([=] { return before_and_after(source, x, y); });
  setup.write([=](const std::string& path, Warnings& warnings) {
    const std::vector<T> frames = signal::frames_of(y);
    if (io::is_sound_output(path)) {
      io::write_sound(path, frames, source.columns, source.sound_format(), warnings);
    } else if (source.file.is_complex) {
      io::write_complex_array<T>(path, frames, source.shape);
    } else {
      io::write_array<T>(path, frames, source.shape);
    }
  });
}

void set_up(Setup& setup) {
  signal::Source source = signal::load_source(setup, false);
  source.check_sound_output(setup, source.columns);
  const bool wants_double = setup.wants_double(source.file.samples.is_f32());
  (wants_double ? set_up_in<double> : set_up_in<float>)(setup, source);
}

}  // namespace fir

Workload fir_workload() {
  return {
      .name = "fir",
      .setup = fir::set_up,
      .summary = "A causal filter over sound or columns of numbers",
      .size = "16M",
      .files = {"SIGNAL"},
      .options =
          {{"taps", "LIST", "",
            "The weights of a sample and of those before it, such as 0.5,0.25; or a file of them"},
           {"average", "N", "16", "Without --taps, the mean of a sample and the N - 1 before it"},
           signal::channels_option(),
           signal::rate_option()},
      .size_meaning = "samples in a channel",
      .check_output = io::check_signal_output,
      .plot = "the signal before and after",
      .by_default = false};
}

}  // namespace crosslane::workloads
