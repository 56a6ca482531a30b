#include "workloads/signals/fir/fir.hpp"

#include <fmt/format.h>
#include <crosslane/algorithms/fir.hpp>
#include <crosslane/error.hpp>

#include "workloads/framework/hash.hpp"
#include "workloads/framework/host_memory.hpp"
#include "workloads/signals/fir/reference.hpp"
#include "workloads/signals/fir/taps.hpp"
#include "workloads/signals/source.hpp"

namespace crosslane::workloads::fir {
namespace {

template <class T>
class Filtering final : public Run {
 public:
  Filtering(const Device& target, const Data<T>& data, std::int64_t channels)
      : Run(target),
        taps_(input(data.taps)),
        x_(input(data.x, data.frames, channels)),
        y_(output(data.y, data.frames, channels)) {}

  void step() override { crosslane::fir(device().queue(), y_, x_, taps_); }

  Result result(io::Warnings& /*warnings*/) override {
    return {{{"samples", x_.width()}, {"channels", x_.height()}, {"taps", taps_.size()}}};
  }

 private:
  Buffer<T> taps_;
  View<T, 2> x_, y_;
};

template <class T>
class FirProblem final : public Problem {
 public:
  FirProblem(const Request& request, signal::Source source, io::Warnings& warnings)
      : source_(std::move(source)), rate_(signal::rate_of(request, source_)) {
    for (const double tap : load_taps(request, source_.frames, warnings)) {
      if (std::abs(tap) > std::numeric_limits<T>::max()) {
        throw UsageError(fmt::format("--taps: {} is too large for f32", tap));
      }
      taps_.push_back(static_cast<T>(tap));
    }
    const double copies = source_.columns > 1 ? 3 : 2;
    if (source_.seed) require_host_memory(copies * source_.frames * source_.columns * sizeof(T));
    x_ = source_.take<T>(warnings);
    if (source_.columns > 1) x_ = HostArray<T>(signal::transposed<T>(x_, source_.columns));
    y_ = HostArray<T>(x_.size());
    data_ = {source_.frames, taps_, x_, y_};
  }

  [[nodiscard]] Facts facts() const override {
    const double samples = x_.size();
    const double operations = 2 * samples * taps_.size();
    return {signal::describe_size(source_.frames, source_.columns),
            real_name<T>,
            {(2 * samples + taps_.size()) * sizeof(T), operations, operations / 1e9, "GFLOP/s"}};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher().add_array(x_).add_array(taps_).add(source_.frames).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return std::make_unique<Filtering<T>>(device, data_, source_.columns);
  }
  std::span<std::byte> step_output() override { return y_.bytes(); }
  void serial_step(Progress& progress) override { filter_serially(data_, progress); }
  Verdict check(Rounding /*rounding*/) override { return check_filtered(data_); }
  std::any plain_data() override { return data_; }

  void write(const std::string& path, io::Warnings& warnings) const override {
    const std::vector<T> frames = signal::transposed<T>(y_, source_.frames);
    if (io::is_sound_output(path)) {
      io::write_sound(path, frames, source_.columns, signal::sound_format_for(source_, rate_),
                      warnings);
    } else if (source_.file.is_complex) {
      io::write_complex_array<T>(path, frames, source_.shape);
    } else {
      io::write_array<T>(path, frames, source_.shape);
    }
  }

  [[nodiscard]] Plot plot() const override {
    std::vector<double> times(source_.frames);
    for (std::size_t i = 0; i < times.size(); ++i)
      times[i] = static_cast<double>(i) / rate_.value_or(1);
    Plot charts;
    for (std::size_t c = 0; c < std::min(source_.columns, signal::plotted_channels); ++c) {
      const auto series = [&](const char* name, const HostArray<T>& samples) {
        const T* const first = &samples[c * source_.frames];
        return Series{name, Series::Mark::line, times, {first, first + source_.frames}};
      };
      const std::vector<std::string>& names = source_.file.samples.column_names;
      charts.push_back({c < names.size() ? names[c] : fmt::format("Channel {}", c + 1),
                        {rate_ ? "time (s)" : "sample"},
                        {"value"},
                        {series("before", x_), series("after", y_)}});
    }
    return charts;
  }

 private:
  signal::Source source_;
  std::optional<int> rate_;
  std::vector<T> taps_;
  HostArray<T> x_, y_;
  Data<T> data_;
};

std::unique_ptr<Problem> load_fir(const Request& request, io::Warnings& warnings) {
  signal::Source source = signal::load_source(request, false, warnings);
  signal::check_sound_request(request, source, source.columns, warnings);
  const Precision precision = request.precision_for(source.file.samples.is_f32());
  return make_problem<FirProblem>(precision, request, std::move(source), warnings);
}

}  // namespace

Workload fir_workload() {
  return {
      .name = "fir",
      .summary = "A causal filter over sound or columns of numbers",
      .files = "SIGNAL",
      .most_files = 1,
      .size_meaning = "samples in a channel",
      .default_size = "16M",
      .options =
          {{"taps", "LIST", "",
            "The weights of a sample and of those before it, such as 0.5,0.25; or a file of them"},
           {"average", "N", "16", "Without --taps, the mean of a sample and the N - 1 before it"},
           signal::channels_option(),
           signal::rate_option()},
      .check_output = io::check_signal_output,
      .load = load_fir,
      .in_short_set = false,
      .plot = "the signal before and after"};
}

}  // namespace crosslane::workloads::fir
