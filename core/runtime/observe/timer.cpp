#include "core/runtime/observe/ledger.hpp"
#include "core/runtime/observe/observers.hpp"
#include "core/runtime/pending_times.hpp"
#include "core/runtime/state.hpp"

#include <bit>
#include <deque>
#include <unordered_map>

namespace crosslane::observation {
namespace {

/// Work of one account whose sizes and other numbers are of the same magnitudes.
struct Stratum {
  static constexpr std::int64_t memory = 64;

  std::int64_t timed = 0;
  double recent_seconds = 0;

  /// Two events would slow such work down, and its time is known well enough.
  [[nodiscard]] bool is_brief() const { return timed >= memory && recent_seconds < 100e-6; }

  void add(double seconds) {
    recent_seconds += (seconds - recent_seconds) / static_cast<double>(std::min(++timed, memory));
  }
};

std::uint64_t stratum_of(const runtime::Work& work, const Account& account) {
  auto key = reinterpret_cast<std::uintptr_t>(&account);
  const auto add = [&](std::uint64_t number) {
    key = key * 0x9e37'79b9'7f4a'7c15U + std::bit_width(number);
  };
  for (const std::uint64_t scalar : work.scalars) add(scalar);
  if (const detail::RawView* view = work.to != nullptr ? work.to : work.from)
    add(view->size() * view->element_bytes);
  return key;
}

void credit(Tally& tally, double seconds) {
  tally.nanoseconds += static_cast<std::int64_t>(seconds * 1e9);
  ++tally.timed;
}

class QueueTimer final : public runtime::QueueObserver, public runtime::PendingTimes {
 public:
  QueueTimer(Ledger& ledger, backend::Queue& queue, bool has_driver)
      : ledger_(ledger), queue_(queue), has_driver_(has_driver) {
    enlist();
  }
  ~QueueTimer() override {
    withdraw();
    settle();
  }

  void watch(const runtime::Work& work, const std::function<void()>& enqueue) override {
    const Account& account = ledger_.account_of(work);
    Tally& tally = *account.tally;
    ++tally.count;
    const std::scoped_lock lock(mutex_);
    Stratum* const stratum = find_stratum(work, account);
    if (stratum != nullptr && stratum->is_brief() && !is_drawn()) {
      enqueue();
      return credit(tally, stratum->recent_seconds);
    }
    std::unique_ptr<backend::Event> start = queue_.record();
    enqueue();
    pending_.push_back({&tally, stratum, std::move(start), queue_.record()});
    // The newer half keeps the device busy while the host waits for the older.
    constexpr std::size_t most_pending = 256;
    if (pending_.size() == most_pending) read_oldest(most_pending / 2);
    if (!has_driver_ || is_exiting()) read_oldest(pending_.size());
  }

  void finished() override { settle(); }

  void settle() override {
    const std::scoped_lock lock(mutex_);
    read_oldest(pending_.size());
  }

 private:
  struct Pending {
    Tally* tally;
    Stratum* stratum;
    std::unique_ptr<backend::Event> start, end;
  };

  /// Null for work that is always timed. Without a driver, an event only reads the host's clock.
  Stratum* find_stratum(const runtime::Work& work, const Account& account) {
    constexpr std::size_t most_strata = 100'000;
    if (!has_driver_ || strata_.size() >= most_strata) return nullptr;
    return &strata_[stratum_of(work, account)];
  }

  /// One time in 16, at random, so as not to fall in with a rhythm of the program's.
  bool is_drawn() {
    random_ = random_ * 6364136223846793005U + 1442695040888963407U;
    return random_ >> 60U == 0;
  }

  void read_oldest(std::size_t count) {
    if (count == 0) return;
    try {
      pending_[count - 1].end->wait();
      for (; count > 0; --count) {
        const Pending& work = pending_.front();
        const double seconds = std::max(0.0, work.end->seconds_since(*work.start));
        credit(*work.tally, seconds);
        if (work.stratum != nullptr) work.stratum->add(seconds);
        pending_.pop_front();
      }
    } catch (const Error&) {
      // The program learns of a failed device from its own calls, and the tool from the tally.
      pending_.clear();
    }
  }

  Ledger& ledger_;
  backend::Queue& queue_;
  bool has_driver_;
  std::recursive_mutex mutex_;
  std::deque<Pending> pending_;
  std::unordered_map<std::uint64_t, Stratum> strata_;
  std::uint64_t random_ = 1;
};

class DeviceTimer final : public runtime::DeviceObserver {
 public:
  DeviceTimer(Channel& channel, const detail::DeviceState& device, bool by_default)
      : ledger_(channel, device.info(), by_default), has_driver_(device.has_driver) {}

  std::unique_ptr<runtime::QueueObserver> observer_of(backend::Queue& queue) override {
    if (!std::exchange(has_queue_, true)) {
      // The first event pays for the driver's setup.
      queue.record()->wait();
      runtime::PendingTimes::settle_all_at_exit();
    }
    return std::make_unique<QueueTimer>(ledger_, queue, has_driver_);
  }

 private:
  Ledger ledger_;
  bool has_driver_;
  bool has_queue_ = false;
};

}  // namespace

std::unique_ptr<runtime::DeviceObserver> make_timer(Channel& channel, detail::DeviceState& device,
                                                    bool by_default) {
  device.device->warm_up();
  return std::make_unique<DeviceTimer>(channel, device, by_default);
}

}  // namespace crosslane::observation
