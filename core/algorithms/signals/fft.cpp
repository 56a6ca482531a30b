#include <crosslane/algorithms/fft.hpp>

#include <fmt/core.h>

#include "core/algorithms/signals/fft_pass.hpp"
#include "core/algorithms/signals/rows.hpp"
#include "core/runtime/recording_scope.hpp"
#include "core/runtime/views.hpp"

namespace crosslane {
namespace signals {
namespace {

/// The radices of the passes for a smooth length. They decide the order of the arithmetic, so under
/// exact math they are the same for all devices.
std::vector<int> pass_radices(const Device& device, std::int64_t length, int point_bytes) {
  const Traits& traits = device.traits();
  if (device.options().math == Math::exact) return balanced_factors(length, 512);
  const auto places = static_cast<int>(
      std::min<std::int64_t>(traits.preferred_shared_bytes(), 1 << 16) / point_bytes);
  if (!traits.real_shared_memory) return balanced_factors(length, std::min(places, 1024));
  // The rest of shared memory is for padding.
  const int usable = places * 7 / 8;
  if (length <= usable) return {static_cast<int>(length)};
  // A pass needs enough columns in a group to use the sectors of memory that it touches.
  return balanced_factors(length, std::max(usable / (32 / point_bytes), largest_butterfly));
}

/// The table that `PassKernel::twiddles` describes.
template <class T>
std::vector<std::complex<T>> pass_twiddles(PassKind kind, int radix, std::int64_t span) {
  std::vector<std::complex<T>> table;
  const auto add_row = [&](std::int64_t factor, std::int64_t count, std::int64_t turn) {
    for (std::int64_t k = 0; k < count; ++k) table.push_back(unit_root<T>(factor * k, turn));
  };
  const std::vector<Stage> stages = stages_for(kind, radix, sizeof(std::complex<T>));
  for (const Stage& stage : stages) {
    for (int a = 1; a < stage.radix && stage.spacing > 1; ++a) {
      add_row(a, stage.spacing, stage.radix * stage.spacing);
    }
  }
  if (span == 1) return table;
  const int spacing = stages[0].spacing;
  for (int r = 0; r < radix; r += spacing) add_row(r, span, span * radix);
  for (int r = 0; r < spacing && spacing > 1; ++r) add_row(r, span, span * radix);
  return table;
}

}  // namespace
}  // namespace signals

/// A smooth length is transformed by Stockham passes. Any other becomes a convolution with a chirp
/// (Bluestein), which takes two smooth transforms; their passes do the multiplications on the way.
template <Real T>
class Fft<T>::Plan {
 public:
  using Rows = View<Complex, 2>;

  Plan(Device device, std::int64_t points, std::int64_t rows)
      : length(points), device_(std::move(device)) {
    if (length < 0 || rows < 0) throw UsageError("fft: the length and the rows cannot be negative");
    if (length == 0) return;
    if (length > std::int64_t{1} << 48) {
      throw OutOfMemoryError(fmt::format("fft: no device holds {} points", length));
    }
    const bool is_smooth = signals::is_smooth(length);
    smooth_length_ = is_smooth ? length : signals::convolution_length(length);
    const std::vector<int> radices =
        signals::pass_radices(device_, smooth_length_, sizeof(Complex));
    // These come first, so that a length beyond the device's memory fails at once.
    if (radices.size() > 1) scratch(between, rows);
    if (!is_smooth) scratch(convolved, rows);
    if (!is_smooth && radices.size() > 2) scratch(spare, rows);
    std::int64_t span = 1;
    for (const int radix : radices) {
      const PassKind kind = radices.size() == 1 ? PassKind::only
                            : span == 1         ? PassKind::first
                                                : PassKind::later;
      passes_.push_back(
          {kind, radix, span, device_.buffer(signals::pass_twiddles<T>(kind, radix, span))});
      span *= radix;
    }
    if (!is_smooth) prepare_chirp();
  }

  void transform(const Queue& queue, const Rows& out, const Rows& in, bool inverse) {
    if (in.width() != length || out.width() != length || in.height() != out.height()) {
      throw UsageError(fmt::format("fft: the length is {}, but the input has {} and the output {}",
                                   length, signals::describe_rows(in),
                                   signals::describe_rows(out)));
    }
    if (in.empty()) return;
    const T sign = inverse ? -1 : 1;
    const T scale = inverse ? static_cast<T>(1.0L / length) : 1;
    if (chirp_.empty()) return run_passes(queue, out, in, {sign, scale, sign * scale});
    const Rows product = scratch(convolved, in.height());
    run_passes(queue, product, in, {sign, 1, -1}, chirp_, chirp_spectrum_);
    run_passes(queue, out, product, {1, scale, -sign * scale}, {}, conjugate_chirp_);
  }

  const std::int64_t length;

 private:
  using PassKind = signals::PassKind;
  struct Pass {
    PassKind kind;
    int radix;
    /// The product of the radices before.
    std::int64_t span;
    Buffer<Complex> twiddles;
  };
  enum Scratch : std::uint8_t { between, spare, convolved };

  Rows scratch(Scratch which, std::int64_t rows) {
    Rows& held = scratch_[which];
    if (held.width() == 0 || held.height() < rows) {
      held = signals::allocate_rows<Complex>(device_, smooth_length_, rows);
    }
    return held.block(0, 0, {smooth_length_, rows});
  }

  /// With c[j] = exp(-pi i j^2 / length), out = c * ((c * in) convolved with the conjugate of c).
  void prepare_chirp() {
    const runtime::RecordingScope at_once(nullptr);
    std::vector<Complex> chirp(length);
    std::vector<Complex> response(smooth_length_);
    for (std::int64_t j = 0, square = 0; j < length; ++j) {
      chirp[j] = signals::unit_root<T>(square, 2 * length);
      response[j] = response[(smooth_length_ - j) % smooth_length_] = std::conj(chirp[j]);
      square = (square + 2 * j + 1) % (2 * length);
    }
    chirp_ = device_.buffer(chirp);
    const Buffer<Complex> given = device_.buffer(response);
    conjugate_chirp_ = device_.buffer(std::span(response).first(length));
    chirp_spectrum_ = device_.buffer<Complex>(smooth_length_);
    const auto scale = static_cast<T>(1.0L / smooth_length_);
    run_passes(device_.queue(), signals::as_one_row(chirp_spectrum_), signals::as_one_row(given),
               {1, scale, scale});
    device_.queue().finish();
  }

  void run_passes(const Queue& queue, const Rows& out, const Rows& in,
                  const signals::PassFactors<T>& factors, const View<Complex>& input_weights = {},
                  const View<Complex>& output_weights = {}) {
    static const auto& kernel = detail::lasting_kernel("fft", &signals::fft_pass<T>);
    const std::int64_t rows = in.height();
    const bool in_place = detail::overlap(out.raw(), in.raw());
    Rows from = in;
    for (std::size_t p = 0; p < passes_.size(); ++p) {
      const Pass& pass = passes_[p];
      const bool is_first = p == 0;
      const std::size_t left = passes_.size() - 1 - p;
      // Passes write to the output and to scratch memory by turns, where the output can take that.
      const bool fits_out = !(is_first && in_place) && (left == 0 || out.width() == smooth_length_);
      const Rows to = left % 2 == 1 ? scratch(between, rows)
                      : fits_out    ? out
                                    : scratch(spare, rows);
      const signals::PassShape shape{pass.kind, pass.radix, is_first && !input_weights.empty(),
                                     left == 0 && !output_weights.empty()};
      const std::int64_t stride = smooth_length_ / pass.radix;
      const Extent extent = !is_first  ? Extent{pass.span, stride / pass.span, rows}
                            : left > 0 ? Extent{stride, 1, rows}
                                       : Extent{rows};
      queue.launch(kernel, extent, to, from, pass.twiddles, input_weights, output_weights, stride,
                   factors.input_imag, left == 0 ? factors.output_real : 1,
                   left == 0 ? factors.output_imag : 1, shape);
      from = to;
    }
    if (in_place && passes_.size() == 1) queue.copy(out, from);
  }

  Device device_;
  std::int64_t smooth_length_ = 0;
  std::vector<Pass> passes_;
  Buffer<Complex> chirp_, conjugate_chirp_, chirp_spectrum_;
  std::array<Rows, 3> scratch_;
};

template <Real T>
Fft<T>::Fft(const Device& device, std::int64_t length, std::int64_t rows)
    : plan_(std::make_unique<Plan>(device, length, rows)) {}

template <Real T>
Fft<T>::Fft(Fft&& other) noexcept = default;
template <Real T>
Fft<T>& Fft<T>::operator=(Fft&& other) noexcept = default;
template <Real T>
Fft<T>::~Fft() = default;

template <Real T>
std::int64_t Fft<T>::length() const {
  return plan_->length;
}

template <Real T>
void Fft<T>::forward(const Queue& queue, const View<Complex>& out, const View<Complex>& in,
                     Location where) {
  const builder::CalledFrom call(where);
  forward(queue, signals::as_one_row(out), signals::as_one_row(in));
}

template <Real T>
void Fft<T>::forward(const Queue& queue, const View<Complex, 2>& out, const View<Complex, 2>& in,
                     Location where) {
  const builder::CalledFrom call(where);
  plan_->transform(queue, out, in, false);
}

template <Real T>
void Fft<T>::inverse(const Queue& queue, const View<Complex>& out, const View<Complex>& in,
                     Location where) {
  const builder::CalledFrom call(where);
  inverse(queue, signals::as_one_row(out), signals::as_one_row(in));
}

template <Real T>
void Fft<T>::inverse(const Queue& queue, const View<Complex, 2>& out, const View<Complex, 2>& in,
                     Location where) {
  const builder::CalledFrom call(where);
  plan_->transform(queue, out, in, true);
}

template class Fft<float>;
template class Fft<double>;

}  // namespace crosslane
