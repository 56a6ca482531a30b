#include "compare/own/problem.hpp"

#include <crosslane/error.hpp>

#include "compare/cli/program.hpp"
#include "compare/measure/own_contestants.hpp"
#include "compare/results/stopwatch.hpp"
#include "workloads/framework/hash.hpp"

namespace crosslane::own {
namespace {

using detail::ArrayRole;

/// The arrays on one device, where all versions of the step work on them.
class DeviceArrays {
 public:
  DeviceArrays(const Device& device, std::vector<HostData>& arrays)
      : arrays_(arrays), borrows_(device.info().shares_host_memory), buffers_(place_on(device)) {}

  [[nodiscard]] const compare::Buffers& buffers() const { return buffers_; }

  void upload(ArrayRole role) const {
    for (std::size_t i = 0; i < arrays_.size() && !borrows_; ++i) {
      if (arrays_[i].role != role) continue;
      queue().write(memory_[i], role == ArrayRole::in_place ? arrays_[i].before : arrays_[i].bytes);
    }
  }

  void download() const {
    for (std::size_t i = 0; i < arrays_.size() && !borrows_; ++i) {
      if (arrays_[i].is_result()) queue().read(arrays_[i].bytes, memory_[i]);
    }
  }

  void restore() const {
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
      if (arrays_[i].role == ArrayRole::in_place) queue().write(memory_[i], arrays_[i].before);
    }
  }

  // All bits set is a NaN in both precisions.
  void poison() const {
    for (HostData& array : arrays_) {
      if (array.role == ArrayRole::output) std::ranges::fill(array.bytes, 0xff);
    }
    upload(ArrayRole::output);
  }

 private:
  [[nodiscard]] const Queue& queue() const { return buffers_.device().queue(); }

  compare::Buffers place_on(const Device& device) {
    std::vector<detail::RawView> views;
    for (HostData& array : arrays_) {
      if (!borrows_) {
        memory_.push_back(device.buffer<std::uint8_t>(std::ssize(array.bytes)));
      } else {
        memory_.push_back(array.is_result() ? device.wrap(array.bytes)
                                            : device.wrap(std::as_const(array.bytes)));
      }
      detail::RawView& view = views.emplace_back(memory_.back().raw());
      view.element_bytes = array.layout.bytes;
      view.extents[0] = static_cast<std::int64_t>(array.size());
    }
    return {device, std::move(views)};
  }

  std::vector<HostData>& arrays_;
  bool borrows_;
  std::vector<Buffer<std::uint8_t>> memory_;
  compare::Buffers buffers_;
};

class UsersRun final : public workloads::Run {
 public:
  UsersRun(std::shared_ptr<DeviceArrays> placed, const std::vector<HostData>& arrays,
           const Preparation& prepare)
      : Run(placed->buffers().device()),
        placed_(std::move(placed)),
        arrays_(arrays),
        work_(prepare(placed_->buffers())) {}

  void upload() override {
    placed_->upload(ArrayRole::input);
    placed_->upload(ArrayRole::in_place);
  }
  void poison() override { placed_->poison(); }
  void restore() override { placed_->restore(); }
  void step() override { work_(); }
  void download() override { placed_->download(); }

  workloads::Result result(io::Warnings& /*warnings*/) override {
    workloads::Result shown;
    for (const HostData& array : arrays_) {
      if (!array.is_result()) continue;
      shown.fields.emplace_back(array.name,
                                single_value(array).value_or(describe(array.extent) + " elements"));
    }
    return shown;
  }

 private:
  std::shared_ptr<DeviceArrays> placed_;
  const std::vector<HostData>& arrays_;
  std::function<void()> work_;
};

/// Timed just as `like` is, but without its report on Crosslane's kernels.
class UsersContestant final : public tool::Contestant {
 public:
  UsersContestant(std::unique_ptr<Contestant> like, std::function<void()> before_step,
                  double extra_compile_seconds)
      : like_(std::move(like)),
        before_step_(std::move(before_step)),
        extra_compile_seconds_(extra_compile_seconds) {}

  [[nodiscard]] bool transfers() const override { return like_->transfers(); }
  void upload() override { like_->upload(); }
  void poison() override { like_->poison(); }
  void download() override { like_->download(); }

  double timed_step() override {
    if (before_step_) before_step_();
    return like_->timed_step();
  }

  [[nodiscard]] double compile_seconds() const override {
    return like_->compile_seconds() + extra_compile_seconds_;
  }

 private:
  std::unique_ptr<Contestant> like_;
  std::function<void()> before_step_;
  double extra_compile_seconds_;
};

class DescribedProblem final : public tool::UsersProblem {
 public:
  explicit DescribedProblem(Description description) : user_(std::move(description)) {}

  [[nodiscard]] workloads::Facts facts() const override { return user_.facts; }

  [[nodiscard]] std::uint64_t input_hash() const override {
    workloads::Hasher hasher;
    hasher.add_array(user_.options);
    for (const HostData& array : user_.arrays) {
      hasher.add(array.extent).add_array(array.is_result() ? array.before : array.bytes);
    }
    return hasher.value();
  }

  std::unique_ptr<workloads::Run> start(const Device& device) override {
    const std::string version = std::exchange(next_version_, "");
    std::shared_ptr<DeviceArrays> placed = version.empty() ? nullptr : placed_.lock();
    if (!placed) placed_ = placed = std::make_shared<DeviceArrays>(device, user_.arrays);
    return std::make_unique<UsersRun>(placed, user_.arrays, user_.versions.at(version));
  }

  // The outputs are not one piece of memory, so their hash stands for them.
  std::span<std::byte> step_output() override {
    workloads::Hasher hasher;
    for (const HostData& array : user_.arrays) {
      if (array.is_result()) hasher.add_array(array.bytes);
    }
    output_hash_ = hasher.value();
    return std::as_writable_bytes(std::span(&output_hash_, 1));
  }

  void serial_step(workloads::Progress& /*progress*/) override { user_.reference(); }

  workloads::Verdict check(workloads::Rounding /*rounding*/) override {
    if (right_.empty()) compute_right();
    workloads::Verdict worst;
    for (std::size_t i = 0; i < right_.size(); ++i) {
      const HostData& array = user_.arrays[i];
      if (array.is_result()) worst = worse_of(worst, hold_against(array, right_[i]));
    }
    return worst;
  }

  void write(const std::string& path, io::Warnings& warnings) const override {
    own::write(user_.arrays[user_.result], path, warnings);
  }

  std::unique_ptr<tool::Contestant> start_reference(double time_limit) override {
    return std::make_unique<UsersContestant>(
        tool::start_serial(*this, time_limit), [this] { reset_results(); }, 0);
  }

  std::unique_ptr<tool::Contestant> start_peer(const std::string& name, const Device& device,
                                               const tool::DeviceFlush& flush,
                                               double time_limit) override {
    if (!user_.versions.contains(name)) throw UnavailableError("the setup gave none for this case");
    next_version_ = name;
    const tool::Stopwatch preparing;
    auto like = tool::start_kernels(*this, device, flush, time_limit);
    const double seconds = preparing.seconds() - like->compile_seconds();
    return std::make_unique<UsersContestant>(std::move(like), nullptr, seconds);
  }

  [[nodiscard]] std::optional<double> tolerance() const override {
    return user_.arrays[user_.result].tolerance;
  }

  [[nodiscard]] std::optional<tool::MixedNumbers> mixed_result() const override {
    return mixed_numbers(user_.arrays[user_.result]);
  }

 private:
  // Poison would let a row pass that leaves out the same elements as the reference.
  void reset_results() {
    for (HostData& array : user_.arrays) {
      if (array.role == ArrayRole::output) std::ranges::fill(array.bytes, 0);
      std::ranges::copy(array.before, array.bytes.begin());
    }
  }

  /// The reference works in the arrays themselves, so what they hold is set aside meanwhile.
  void compute_right() {
    for (HostData& array : user_.arrays) {
      right_.push_back(array.is_result() ? Bytes(std::span(array.bytes)) : Bytes());
    }
    reset_results();
    user_.reference();
    for (std::size_t i = 0; i < right_.size(); ++i) {
      std::swap_ranges(right_[i].begin(), right_[i].end(), user_.arrays[i].bytes.begin());
    }
  }

  Description user_;
  std::vector<Bytes> right_;
  std::uint64_t output_hash_ = 0;
  /// Which version the next call of `start` is for.
  std::string next_version_;
  std::weak_ptr<DeviceArrays> placed_;
};

}  // namespace

std::unique_ptr<workloads::Problem> make_problem(Description description) {
  return std::make_unique<DescribedProblem>(std::move(description));
}

}  // namespace crosslane::own
