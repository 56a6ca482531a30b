#include "workloads/signals/fft/fft.hpp"

#include <fmt/format.h>
#include <crosslane/algorithms/fft.hpp>
#include <crosslane/error.hpp>

#include "workloads/framework/hash.hpp"
#include "workloads/framework/host_memory.hpp"
#include "workloads/io/text/text.hpp"
#include "workloads/signals/fft/reference.hpp"
#include "workloads/signals/source.hpp"

namespace crosslane::workloads::fft {
namespace {

/// How the columns of the input make channels.
struct Channels {
  std::size_t count = 1;
  /// Whether each column is a channel, and not each pair of them.
  bool are_real = true;
};

/// The frequency of a bin, in cycles for the whole length. The upper half is the negative ones.
double signed_bin(std::size_t bin, std::size_t length) {
  return static_cast<double>(bin) - (2 * bin > length ? static_cast<double>(length) : 0);
}

template <class T>
class Transforming final : public Run {
 public:
  Transforming(const Device& target, const Data<T>& data, Channels channels,
               std::optional<int> rate)
      : Run(target),
        data_(data),
        is_real_(channels.are_real),
        rate_(rate),
        in_(input(data.in, data.length, channels.count)),
        out_(output(data.out, data.length, channels.count)),
        fft_(target, in_.width(), in_.height()) {}

  void step() override {
    if (data_.inverse) return fft_.inverse(device().queue(), out_, in_);
    fft_.forward(device().queue(), out_, in_);
  }

  Result result(io::Warnings& warnings) override {
    Result said{{{"length", in_.width()}, {"channels", in_.height()}}};
    if (!std::ranges::all_of(
            data_.out, [](auto z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); })) {
      warnings.emplace_back(
          "the result is not finite: one NaN, infinity or overflow spoils its whole channel");
    } else if (!data_.inverse && data_.length > 1) {
      const auto bins = data_.out.subspan(1, is_real_ ? data_.length / 2 : data_.length - 1);
      const auto power = [](std::complex<T> z) { return std::norm(std::complex<Wider<T>>(z)); };
      const std::int64_t peak = std::ranges::max_element(bins, {}, power) - bins.begin() + 1;
      said.fields.emplace_back("peak_bin", peak);
      if (rate_)
        said.fields.emplace_back("peak_hz", signed_bin(peak, data_.length) * *rate_ / data_.length);
    }
    return said;
  }

 private:
  Data<T> data_;
  bool is_real_;
  std::optional<int> rate_;
  View<std::complex<T>, 2> in_, out_;
  Fft<T> fft_;
};

template <class T>
class FftProblem final : public Problem {
 public:
  FftProblem(const Request& request, signal::Source source, Channels channels,
             io::Warnings& warnings)
      : source_(std::move(source)), channels_(channels), rate_(signal::rate_of(request, source_)) {
    const std::size_t length = source_.frames;
    if (source_.seed)
      require_host_memory(1.0 * length * (source_.columns + 4 * channels.count) * sizeof(T));
    const HostArray<T> samples = source_.take<T>(warnings);
    in_ = HostArray<std::complex<T>>(length * channels.count);
    for (std::size_t j = 0; j < length; ++j) {
      const T* const frame = &samples[j * source_.columns];
      for (std::size_t c = 0; c < channels.count; ++c) {
        in_[c * length + j] =
            channels.are_real ? frame[c] : std::complex(frame[2 * c], frame[2 * c + 1]);
      }
    }
    out_ = HostArray<std::complex<T>>(in_.size());
    data_ = {length, request.options.has("inverse"), in_, out_};
  }

  [[nodiscard]] Facts facts() const override {
    const double points = in_.size();
    const double operations = 5 * points * std::log2(data_.length);
    return {signal::describe_size(data_.length, channels_.count),
            real_name<T>,
            {4 * points * sizeof(T), operations, operations / 1e9, "GFLOP/s"}};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher().add_array(in_).add(data_.length).add(data_.inverse).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return std::make_unique<Transforming<T>>(device, data_, channels_, rate_);
  }
  std::span<std::byte> step_output() override { return out_.bytes(); }

  void serial_step(Progress& progress) override {
    if (!serial_) serial_.emplace(data_.length);
    transform_serially(data_, *serial_, progress);
  }

  Verdict check(Rounding /*rounding*/) override {
    if (!reference_) reference_.emplace(data_);
    return reference_->check(data_);
  }

  void write(const std::string& path, io::Warnings& warnings) const override {
    const auto frames = signal::transposed<std::complex<T>>(out_, data_.length);
    if (io::is_sound_output(path)) return write_real_parts(path, frames, warnings);
    std::vector<std::size_t> shape{data_.length};
    if (channels_.count > 1 || (source_.file.samples.is_npy && source_.shape.size() == 2))
      shape.push_back(channels_.count);
    io::write_complex_array<T>(path, {reinterpret_cast<const T*>(frames.data()), 2 * frames.size()},
                               shape);
  }

  [[nodiscard]] Plot plot() const override {
    const std::size_t n = data_.length;
    const auto& spectra = data_.inverse ? in_ : out_;
    Chart chart{"Spectrum",
                {rate_ ? "frequency (Hz)" : "frequency (cycles a sample)"},
                {"magnitude", true}};
    // The spectrum of real numbers is the same at negative frequencies.
    const std::size_t negative = channels_.are_real && !data_.inverse ? 0 : (n - 1) / 2;
    for (std::size_t c = 0; c < std::min(channels_.count, signal::plotted_channels); ++c) {
      Series& series = chart.series.emplace_back();
      if (channels_.count > 1) series.name = fmt::format("channel {}", c + 1);
      for (std::size_t k = n - negative; k <= n + n / 2; ++k) {
        series.x.push_back(signed_bin(k % n, n) * rate_.value_or(1) / n);
        series.y.push_back(std::abs(spectra[c * n + k % n]));
      }
    }
    return {chart};
  }

 private:
  void write_real_parts(const std::string& path, const std::vector<std::complex<T>>& frames,
                        io::Warnings& warnings) const {
    std::vector<T> reals;
    reals.reserve(frames.size());
    T largest_real = 0;
    T largest_imag = 0;
    for (const std::complex<T> point : frames) {
      reals.push_back(point.real());
      largest_real = std::max(largest_real, std::abs(point.real()));
      largest_imag = std::max(largest_imag, std::abs(point.imag()));
    }
    io::write_sound(path, reals, channels_.count, signal::sound_format_for(source_, rate_),
                    warnings);
    if (largest_imag <= largest_real / 10000) return;
    warnings.push_back(
        fmt::format("{}: sound drops the imaginary parts, which reach {:.3g}", path, largest_imag));
  }

  signal::Source source_;
  Channels channels_;
  std::optional<int> rate_;
  HostArray<std::complex<T>> in_, out_;
  Data<T> data_;
  std::optional<PlainTransform<T>> serial_;
  std::optional<Reference<T>> reference_;
};

/// A header such as "time,volts" shows that two columns are not what they would be taken for.
void warn_of_unlikely_parts(const io::Array& samples, io::Warnings& warnings) {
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

Channels channels_of(signal::Source& source, const Options& options, io::Warnings& warnings) {
  const io::Array& samples = source.file.samples;
  if (source.file.is_complex) {
    if (options.has("real"))
      throw UsageError(samples.source + ": --real does not suit complex numbers");
    return {source.columns / 2, false};
  }
  if (options.has("real") || source.file.sound || samples.is_npy) return {source.columns, true};
  // Matrix Market says that its numbers are real, but a spectrum is written there in pairs.
  if (!source.file.is_text && source.columns > 1) {
    if (!options.has("inverse") || source.columns % 2 != 0) return {source.columns, true};
    warnings.push_back(samples.source +
                       ": pairs of columns are taken as the real and imaginary "
                       "parts of a spectrum; --real makes each a signal");
  }
  // The transform of one number is such a row.
  if (options.has("inverse") && samples.shape == std::vector<std::size_t>{1, 2}) {
    source.frames = 1;
    source.columns = 2;
  }
  if (source.columns == 1) return {1, true};
  if (source.columns % 2 != 0) {
    throw UsageError(fmt::format(
        "{}: {} columns are no pairs of real and imaginary parts; --real makes each a signal{}",
        samples.source, source.columns, samples.shape_hint));
  }
  warn_of_unlikely_parts(samples, warnings);
  return {source.columns / 2, false};
}

std::unique_ptr<Problem> load_fft(const Request& request, io::Warnings& warnings) {
  if (io::is_sound_output(request.output) && !request.options.has("inverse")) {
    throw UsageError(
        fmt::format("cannot write {}: a spectrum is complex, and sound is not; write .npy or .csv",
                    request.output));
  }
  signal::Source source = signal::load_source(request, !request.options.has("real"), warnings);
  const Channels channels = channels_of(source, request.options, warnings);
  signal::check_sound_request(request, source, channels.count, warnings);
  const Precision precision = request.precision_for(source.file.samples.is_f32());
  return make_problem<FftProblem>(precision, request, std::move(source), channels, warnings);
}

}  // namespace

Workload fft_workload() {
  return {.name = "fft",
          .summary = "The Fourier transform of sound or columns of numbers, of any length",
          .files = "SIGNAL",
          .most_files = 1,
          .size_meaning = "points in a channel",
          .default_size = "1M",
          .options =
              {{"inverse", "", "", "The inverse transform, which divides by the length"},
               {"real", "", "",
                "Each column is a real signal; otherwise two of text are real and imaginary parts"},
               signal::channels_option(),
               signal::rate_option()},
          .check_output = io::check_signal_output,
          .load = load_fft,
          .in_short_set = false,
          .plot = "the spectrum"};
}

}  // namespace crosslane::workloads::fft
