#include <crosslane/algorithms/fft.hpp>

#include "workloads/catalogue.hpp"
#include "workloads/io/text/text.hpp"
#include "workloads/signals/fft/reference.hpp"
#include "workloads/signals/source.hpp"

namespace crosslane::workloads {
namespace fft {

/// How the columns of the input make channels.
struct Channels {
  std::size_t count = 1;
  /// Whether each column is a channel, and not each pair of them.
  bool are_real = true;
};

/// A header such as "time,volts" shows that two columns are not what they would be taken for.
void warn_of_unlikely_parts(const io::Array& samples, Warnings& warnings) {
  const std::vector<std::string>& names = samples.column_names;
  if (names.size() < 2) return;
  const std::string second = io::to_lower(names[1]);
  if (second.starts_with("im") || second.ends_with("im") || io::contains(second, "imag") ||
      second == "q" || second == "i")
    return;
  warnings.push_back(fmt::format(
      "{}: columns {} and {} are taken as real and imaginary parts; --real makes each a signal",
      samples.source, io::excerpt(names[0]), io::excerpt(names[1])));
}

Channels channels_of(signal::Source& source, const Setup& setup) {
  const io::Array& samples = source.file.samples;
  if (source.file.is_complex) {
    if (setup.has("real"))
      throw UsageError(samples.source + ": --real does not suit complex numbers");
    return {source.columns / 2, false};
  }
  if (setup.has("real") || source.file.sound || samples.is_npy) return {source.columns, true};
  // Matrix Market says that its numbers are real, but a spectrum is written there in pairs.
  if (!source.file.is_text && source.columns > 1) {
    if (!setup.has("inverse") || source.columns % 2 != 0) return {source.columns, true};
    setup.warnings().push_back(samples.source +
                               ": pairs of columns are taken as the real and imaginary "
                               "parts of a spectrum; --real makes each a signal");
  }
  // The transform of one number is such a row.
  if (setup.has("inverse") && samples.shape == std::vector<std::size_t>{1, 2}) {
    source.frames = 1;
    source.columns = 2;
  }
  if (source.columns == 1) return {1, true};
  if (source.columns % 2 != 0) {
    throw UsageError(fmt::format(
        "{}: {} columns are no pairs of real and imaginary parts; --real makes each a signal{}",
        samples.source, source.columns, samples.shape_hint));
  }
  warn_of_unlikely_parts(samples, setup.warnings());
  return {source.columns / 2, false};
}

/// The frequency of a bin, in cycles for the whole length. The upper half is the negative ones.
double signed_bin(std::size_t bin, std::size_t length) {
  return static_cast<double>(bin) - (2 * bin > length ? static_cast<double>(length) : 0);
}

/// The spectrum of real numbers is the same at negative frequencies.
template <class T>
Plot plot_of(Array<std::complex<T>> spectra, bool is_of_reals, std::optional<int> rate) {
  const std::size_t n = spectra.width();
  const std::size_t channels = spectra.height();
  Chart chart{
      "Spectrum", {rate ? "frequency (Hz)" : "frequency (cycles a sample)"}, {"magnitude", true}};
  for (std::size_t c = 0; c < std::min(channels, signal::plotted_channels); ++c) {
    Series& series = chart.series.emplace_back();
    if (channels > 1) series.name = fmt::format("channel {}", c + 1);
    for (std::size_t k = is_of_reals ? n : n - (n - 1) / 2; k <= n + n / 2; ++k) {
      series.x.push_back(signed_bin(k % n, n) * rate.value_or(1) / n);
      series.y.push_back(std::abs(spectra(k % n, c)));
    }
  }
  return {chart};
}

template <class T>
void write(const std::string& path, Array<std::complex<T>> out, const signal::Source& source,
           Warnings& warnings) {
  const std::vector frames = signal::frames_of(out);
  if (!io::is_sound_output(path)) {
    std::vector<std::size_t> shape{source.frames};
    const bool keeps_column = source.file.samples.is_npy && source.shape.size() == 2;
    if (out.height() > 1 || keeps_column) shape.push_back(out.height());
    return io::write_complex_array<T>(
        path, {reinterpret_cast<const T*>(frames.data()), 2 * frames.size()}, shape);
  }
  std::vector<T> reals;
  reals.reserve(frames.size());
  T largest_real = 0;
  T largest_imag = 0;
  for (const std::complex<T> point : frames) {
    reals.push_back(point.real());
    largest_real = std::max(largest_real, std::abs(point.real()));
    largest_imag = std::max(largest_imag, std::abs(point.imag()));
  }
  io::write_sound(path, reals, out.height(), source.sound_format(), warnings);
  if (largest_imag <= largest_real / 10000) return;
  warnings.push_back(
      fmt::format("{}: sound drops the imaginary parts, which reach {:.3g}", path, largest_imag));
}

template <class T>
void set_up_in(Setup& setup, signal::Source& source, Channels channels) {
  const bool inverse = setup.has("inverse");
  const Array in = source.take<T, std::complex<T>>(setup, channels.count, 3);
  const Array out = setup.output<std::complex<T>>("out", in.extent());
  const std::int64_t length = in.width();
  setup.cost({.operations = 5.0 * in.size() * std::log2(length), .rate_of_operations = true});

  setup.step([=](const Buffers& on) {
    return [inverse, plan = Fft<T>(on.device(), length, in.height()), queue = on.device().queue(),
            from = on.in_rows(in, length), to = on.in_rows(out, length)]() mutable {
      inverse ? plan.inverse(queue, to, from) : plan.forward(queue, to, from);
    };
  });
  setup.reference(serial_transform(in, out, inverse));
  setup.check(judge(in, out, inverse));

  setup.field("length", length);
  setup.field("channels", in.height());
  setup.report([=, rate = source.rate](Result& result, Warnings& warnings) {
    if (!std::ranges::all_of(out, is_finite_in<T>)) {
      warnings.emplace_back(
          "the result is not finite: one NaN, infinity or overflow spoils its whole channel");
    } else if (!inverse && length > 1) {
      const auto bins = std::span(out).subspan(1, channels.are_real ? length / 2 : length - 1);
      const auto power = [](std::complex<T> z) { return std::norm(std::complex<Wider<T>>(z)); };
      const std::int64_t peak = std::ranges::max_element(bins, {}, power) - bins.begin() + 1;
      result.fields.emplace_back("peak_bin", peak);
      if (rate) result.fields.emplace_back("peak_hz", signed_bin(peak, length) * *rate / length);
    }
  });
  setup.plot(
      [=] { return plot_of(inverse ? in : out, channels.are_real && !inverse, source.rate); });
  setup.write(
      [=](const std::string& path, Warnings& warnings) { write(path, out, source, warnings); });
}

void set_up(Setup& setup) {
  if (io::is_sound_output(setup.output_path()) && !setup.has("inverse")) {
    throw UsageError(
        fmt::format("cannot write {}: a spectrum is complex, and sound is not; write .npy or .csv",
                    setup.output_path()));
  }
  signal::Source source = signal::load_source(setup, !setup.has("real"));
  const Channels channels = channels_of(source, setup);
  source.check_sound_output(setup, channels.count);
  const bool wants_double = setup.wants_double(source.file.samples.is_f32());
  (wants_double ? set_up_in<double> : set_up_in<float>)(setup, source, channels);
}

}  // namespace fft

Workload fft_workload() {
  return {.name = "fft",
          .setup = fft::set_up,
          .summary = "The Fourier transform of sound or columns of numbers, of any length",
          .files = {"SIGNAL"},
          .options =
              {{"inverse", "", "", "The inverse transform, which divides by the length"},
               {"real", "", "",
                "Each column is a real signal; otherwise two of text are real and imaginary parts"},
               signal::channels_option(),
               signal::rate_option()},
          .size_meaning = "points in a channel",
          .check_output = io::check_signal_output,
          .plot = "the spectrum",
          .by_default = false};
}

}  // namespace crosslane::workloads
