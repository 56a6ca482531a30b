#pragma once

#include "core/runtime/kernel_store.hpp"
#include "core/runtime/tuning_file.hpp"

#include <atomic>
#include <functional>
#include <set>

namespace crosslane::runtime {

/// A kernel at one size class, as a job has launched it.
struct TrialSite {
  /// The trial's values for a kernel of this name.
  std::vector<Tunable> offered;
  /// With the values that the kernel took.
  TuningEntry entry;
  std::vector<trace::OpenTunable> open;
};

/// Values that are being tried, named "kernel.name", and where they went.
struct Trial {
  std::vector<Tunable> values;
  std::map<TuningKey, TrialSite> sites;
};

/// Picks the trace of a kernel that a launch runs: the one with the defaults, with remembered
/// values, or with those on trial.
class Selector {
 public:
  Selector(KernelStore& store, const backend::Description& description,
           const DeviceOptions& options, KernelStore::Goal goal);

  /// `size()` is called only if it can matter.
  template <class Size>
  Specialization& select(const KernelPointer& kernel, const std::string& fixed, Size size) {
    Specialization& usual = store_.specialize_for_launch(kernel, fixed);
    if (!active_.load(std::memory_order_relaxed)) return usual;
    return select_tuned({kernel, fixed, usual}, size());
  }

  /// While it lives no other search begins on the device; then the candidates' code is dropped.
  class Search {
   public:
    explicit Search(Selector& selector);
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;
    ~Search();

    /// What `job` launches from this thread takes the trial's values.
    void run(Trial& trial, const std::function<void()>& job);

   private:
    Selector& selector_;
    std::unique_lock<std::mutex> turn_;
  };

  /// What is remembered for the trial's sites, named "kernel.name".
  [[nodiscard]] std::vector<Tunable> remembered(const Trial& trial) const;
  /// Whether a result for the trial's sites would renew one of another version.
  [[nodiscard]] bool renews(const Trial& trial) const;
  /// As `update_tuning_file`, for this device and then for the file. True if the file took them.
  bool remember(const std::vector<TuningEntry>& changes);
  /// The remembered values that launches have taken, named "kernel.name".
  [[nodiscard]] std::vector<Tunable> taken() const;

 private:
  struct Subject {
    const KernelPointer& kernel;
    const std::string& fixed;
    Specialization& usual;
  };

  Specialization& select_tuned(const Subject& subject, double size);
  Specialization& on_trial(Trial& trial, const Subject& subject, int size_class);
  Specialization& as_remembered(const Subject& subject, int size_class);
  [[nodiscard]] bool renews(const TuningEntry& entry) const;
  std::uint64_t fingerprint(const Subject& subject, Specialization& traced);

  /// Its lock guards the members below.
  KernelStore& store_;
  const backend::Description& description_;
  std::uint64_t device_;
  std::string device_name_;
  bool may_tune_;
  std::string file_;
  std::map<TuningKey, TuningEntry> entries_;
  /// Other versions' results for the device that nothing has renewed.
  std::vector<TuningEntry> outdated_;
  bool mentioned_outdated_ = false;
  std::set<Tunable> taken_;
  /// Counts the changes of `entries_`.
  int generation_ = 0;
  std::atomic<bool> active_ = false;
  std::mutex search_mutex_;
};

}  // namespace crosslane::runtime
