// A user's job: its views are restored, poisoned, and held against what the defaults made of them.

#include <crosslane/tune_job.hpp>
#include <crosslane/tuner.hpp>

#include "core/compiler/ir/evaluate.hpp"
#include "core/runtime/state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace crosslane::tuning {
namespace {

using detail::RawView;
using detail::TunedView;
using detail::usual_tolerance;
using Contents = std::vector<std::byte>;

Contents read_whole(const RawView& view) {
  Contents bytes(view.size() * view.element_bytes);
  view.read(bytes);
  return bytes;
}

double real_at(const Contents& bytes, std::size_t at, ir::Type type) {
  ir::Bits bits = 0;
  std::memcpy(&bits, &bytes[at], ir::size_of(type));
  return ir::float_value(type, bits);
}

double mean_magnitude(const Contents& bytes, std::size_t stride, const TunedView::Field& field) {
  double mean = 0;
  double count = 0;
  for (std::size_t at = field.offset; at < bytes.size(); at += stride) {
    const double magnitude = std::abs(real_at(bytes, at, field.type));
    if (std::isfinite(magnitude)) mean += (magnitude - mean) / ++count;
  }
  return mean;
}

/// The first difference that is too large, or nothing.
std::string first_difference(const TunedView& watched, const Contents& got, const Contents& right) {
  if (got == right) return {};
  const std::size_t stride = watched.view.element_bytes;
  for (const TunedView::Field& field : watched.fields) {
    const double tolerance = watched.tolerance.value_or(usual_tolerance(field.type));
    const double mean = ir::is_float(field.type) ? mean_magnitude(right, stride, field) : 0;
    for (std::size_t at = field.offset; at < got.size(); at += stride) {
      if (std::memcmp(&got[at], &right[at], ir::size_of(field.type)) == 0) continue;
      if (!ir::is_float(field.type)) return fmt::format("element {} differs", at / stride);
      const double a = real_at(got, at, field.type);
      const double b = real_at(right, at, field.type);
      if (std::isnan(a) && std::isnan(b)) continue;
      if (std::isfinite(b) && std::abs(a - b) <= tolerance * std::max(std::abs(b), mean)) continue;
      return fmt::format("element {} is {:.9g}, not {:.9g}", at / stride, a, b);
    }
  }
  return {};
}

class ViewJob final : public TuneJob {
 public:
  ViewJob(const Device& device, const std::vector<TunedView>& views,
          const std::function<void()>& job, const std::function<bool()>& is_right)
      : device_(device), views_(views), job_(job), is_right_(is_right) {
    for (const TunedView& watched : views_) {
      const RawView& view = watched.view;
      before_.push_back(read_whole(view));
      RawView& copy = copies_.emplace_back();
      if (!watched.in_place) continue;
      copy = detail::allocate_view(detail::state_of(device), view.size(), view.element_bytes)
                 .reshaped({view.extents[0], view.extents[1], view.extents[2]}, 0, 0);
      copy.write(before_.back());
    }
  }

  void prepare(const TuneCandidate& /*candidate*/, bool checked) override {
    using Untyped = View<std::uint8_t, 3>;
    for (std::size_t i = 0; i < views_.size(); ++i) {
      // All bits set is a NaN in every precision.
      if (checked && !views_[i].in_place) {
        views_[i].view.write(Contents(before_[i].size(), std::byte{0xff}));
      }
    }
    for (std::size_t i = 0; i < views_.size(); ++i) {
      if (views_[i].in_place) device_.queue().copy(Untyped(views_[i].view), Untyped(copies_[i]));
    }
    // The job may use other queues.
    if (checked) device_.finish();
  }

  void run() override { job_(); }

  std::string fault() override {
    if (is_right_) return is_right_() ? "" : "the check fails";
    for (std::size_t i = 0; i < views_.size(); ++i) {
      Contents got = read_whole(views_[i].view);
      if (right_.size() == i) {
        right_.push_back(std::move(got));
      } else if (const auto found = first_difference(views_[i], got, right_[i]); !found.empty()) {
        return fmt::format("in result {}, {}", i + 1, found);
      }
    }
    return {};
  }

  void put_back() const {
    for (std::size_t i = 0; i < views_.size(); ++i) views_[i].view.write(before_[i]);
  }

 private:
  const Device& device_;
  const std::vector<TunedView>& views_;
  const std::function<void()>& job_;
  const std::function<bool()>& is_right_;
  std::vector<Contents> before_, right_;
  /// Of the views that are restored, on the device.
  std::vector<RawView> copies_;
};

}  // namespace
}  // namespace crosslane::tuning

namespace crosslane {

Tuner::Tuner(Device device, double seconds) : device_(std::move(device)), seconds_(seconds) {
  if (!(seconds > 0)) throw UsageError("a tuner needs a budget of more than 0 seconds");
}

Tuner& Tuner::add_view(detail::TunedView view) {
  if (!(view.tolerance.value_or(0) >= 0)) throw UsageError("a tolerance must be 0 or more");
  require_usable(view.view, *detail::state_of(device_), true, "a result of the tuned job");
  const auto is_same = [&](const detail::TunedView& known) {
    return known.view.storage == view.view.storage && known.view.offset == view.view.offset &&
           known.view.extents == view.view.extents;
  };
  if (const auto known = std::ranges::find_if(views_, is_same); known != views_.end()) {
    known->in_place = known->in_place || view.in_place;
    if (view.tolerance) known->tolerance = view.tolerance;
  } else if (view.view.size() > 0) {
    views_.push_back(std::move(view));
  }
  return *this;
}

Tuner& Tuner::check(std::function<bool()> is_right) {
  is_right_ = std::move(is_right);
  return *this;
}

TuneResult Tuner::tune(const std::function<void()>& job) const {
  if (views_.empty() && !is_right_) {
    throw UsageError("the tuner has no result to check: give it an output, in_place or check");
  }
  tuning::ViewJob watched(device_, views_, job, is_right_);
  try {
    TuneResult result = crosslane::tune(device_, watched, {.seconds = seconds_});
    watched.put_back();
    return result;
  } catch (...) {
    watched.put_back();
    throw;
  }
}

}  // namespace crosslane
