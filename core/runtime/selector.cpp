#include "core/runtime/selector.hpp"

#include "core/compiler/trace/recorder.hpp"
#include "core/runtime/fingerprint.hpp"
#include "core/runtime/state.hpp"
#include "core/support/warning.hpp"

#include <crosslane/shared_tunables.hpp>
#include <crosslane/tuner.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::runtime {
namespace {

/// Shared tunables are traced, stored and tuned like a kernel that is never launched.
class SharedDefinition final : public detail::KernelDefinition {
 public:
  SharedDefinition(std::string shared_name, std::function<std::string()> choose,
                   detail::SharedChoice::Kernels kernels, Location location)
      : KernelDefinition(std::move(shared_name), options_for(kernels), location),
        users(std::move(kernels)),
        choose_(std::move(choose)) {}

  void trace(std::string_view /*fixed*/) const override {
    trace::Recorder::at(where).result().shared = choose_();
  }

  const detail::SharedChoice::Kernels users;

 private:
  static KernelOptions options_for(const detail::SharedChoice::Kernels& kernels) {
    const auto is_exact = [](const auto& kernel) { return kernel->options.math == Math::exact; };
    const auto traces_once = [](const auto& kernel) { return kernel->options.trace_once; };
    return {std::ranges::any_of(kernels, is_exact) ? std::optional(Math::exact) : std::nullopt,
            std::ranges::all_of(kernels, traces_once)};
  }

  std::function<std::string()> choose_;
};

/// The search that this thread is in, and the trial whose job it is running.
thread_local const Selector* searching = nullptr;
thread_local Trial* running = nullptr;

Tunable qualified(const std::string& kernel, const Tunable& tunable) {
  return {kernel + '.' + tunable.name, tunable.value};
}

}  // namespace

Selector::Selector(KernelStore& store, const backend::Description& description,
                   const DeviceOptions& options, KernelStore::Goal goal)
    : store_(store),
      description_(description),
      device_(fingerprint_of(description)),
      device_name_(description.info.backend + ": " + description.info.name),
      may_tune_(goal == KernelStore::Goal::run && options.math != Math::exact),
      file_(may_tune_ && options.use_tuning_file ? tuning_file_path() : "") {
  if (file_.empty()) return;
  const std::vector<TuningEntry> stored = read_tuning_file(file_);
  for (const TuningEntry& entry : stored) {
    const auto renews_it = [&](const TuningEntry& other) { return other.renews(entry); };
    if (entry.key.device == device_) {
      entries_[entry.key] = entry;
    } else if (entry.device_name == device_name_ && !is_of_this_version(entry.key.device) &&
               std::ranges::none_of(stored, renews_it)) {
      outdated_.push_back(entry);
    }
  }
  active_ = !entries_.empty() || !outdated_.empty();
}

std::uint64_t Selector::fingerprint(const Subject& subject, Specialization& traced) {
  if (traced.tuning.fingerprint) return *traced.tuning.fingerprint;
  std::vector<std::uint64_t> users;
  if (const auto* shared = dynamic_cast<const SharedDefinition*>(subject.kernel.get())) {
    const std::string fixed = traced.traced.shared + subject.fixed;
    for (const KernelPointer& user : shared->users) {
      Specialization& usual = store_.specialize(user, fixed);
      users.push_back(fingerprint({user, fixed, usual}, usual));
    }
  }
  return traced.tuning.fingerprint.emplace(fingerprint_of(traced.traced, traced.math, users));
}

Specialization& Selector::select_tuned(const Subject& subject, double size) {
  if (subject.usual.traced.open.empty()) return subject.usual;
  const int size_class = size_class_of(size);
  const auto lock = store_.lock();
  if (searching == this && running != nullptr) return on_trial(*running, subject, size_class);
  Specialization::Tuning& known = subject.usual.tuning;
  if (std::exchange(known.generation, generation_) != generation_) known.by_size_class.clear();
  Specialization*& chosen = known.by_size_class[size_class];
  if (chosen == nullptr) chosen = &as_remembered(subject, size_class);
  return *chosen;
}

Specialization& Selector::as_remembered(const Subject& subject, int size_class) {
  const TuningKey key{device_, fingerprint(subject, subject.usual), size_class};
  const auto found = entries_.find(key);
  if (found == entries_.end()) {
    if (renews(TuningEntry{key, device_name_, subject.kernel->name}) &&
        !std::exchange(mentioned_outdated_, true)) {
      support::warn(
          fmt::format("kernel \"{}\" on {} keeps its defaults: its result in {} is for another "
                      "build of Crosslane, so tune again to renew it",
                      subject.kernel->name, description_.info.id, file_));
    }
    return subject.usual;
  }
  const TuningEntry& entry = found->second;
  try {
    Specialization& tuned = store_.specialize(subject.kernel, subject.fixed, entry.values);
    // Code that only these values reach may have changed.
    if (fingerprint(subject, tuned) == entry.tuned) {
      tuned.on_trial = false;
      for (const Tunable& tunable : entry.values)
        taken_.insert(qualified(subject.kernel->name, tunable));
      return tuned;
    }
  } catch (const UsageError&) {  // NOLINT(bugprone-empty-catch): a new constraint, say.
  }
  support::warn(fmt::format(
      "kernel \"{}\" on {} keeps its defaults: it or its tuned values have changed, so tune again",
      subject.kernel->name, description_.info.id));
  return subject.usual;
}

bool Selector::renews(const TuningEntry& entry) const {
  return std::ranges::any_of(outdated_, [&](const TuningEntry& old) { return entry.renews(old); });
}

bool Selector::renews(const Trial& trial) const {
  const auto lock = store_.lock();
  return std::ranges::any_of(trial.sites, [&](const auto& at) { return renews(at.second.entry); });
}

Specialization& Selector::on_trial(Trial& trial, const Subject& subject, int size_class) {
  const TuningKey key{device_, fingerprint(subject, subject.usual), size_class};
  if (const auto found = trial.sites.find(key); found != trial.sites.end()) {
    return store_.specialize(subject.kernel, subject.fixed, found->second.offered);
  }
  TrialSite site{.entry = {key, device_name_, subject.kernel->name}};
  const std::string prefix = subject.kernel->name + '.';
  for (const auto& [name, value] : trial.values) {
    if (name.starts_with(prefix)) site.offered.push_back({name.substr(prefix.size()), value});
  }
  Specialization& traced = store_.specialize(subject.kernel, subject.fixed, site.offered);
  site.entry.tuned = fingerprint(subject, traced);
  site.open = traced.traced.open;
  for (const trace::OpenTunable& open : site.open) {
    if (open.value != open.usual) site.entry.values.push_back({open.name, open.value});
  }
  trial.sites[key] = std::move(site);
  return traced;
}

Selector::Search::Search(Selector& selector) : selector_(selector) {
  if (searching != nullptr) throw UsageError("a job that is being tuned cannot tune");
  turn_ = std::unique_lock(selector_.search_mutex_);
  searching = &selector_;
  selector_.active_ = selector_.may_tune_;
}

Selector::Search::~Search() {
  searching = nullptr;
  const auto lock = selector_.store_.lock();
  selector_.store_.drop_trials();
  selector_.active_ = !selector_.entries_.empty() || !selector_.outdated_.empty();
}

void Selector::Search::run(Trial& trial, const std::function<void()>& job) {
  running = &trial;
  try {
    job();
  } catch (...) {
    running = nullptr;
    throw;
  }
  running = nullptr;
}

std::vector<Tunable> Selector::remembered(const Trial& trial) const {
  const auto lock = store_.lock();
  std::map<std::string, Tunable> by_name;
  for (const auto& [key, site] : trial.sites) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) continue;
    for (const Tunable& tunable : found->second.values) {
      const Tunable named = qualified(site.entry.kernel_name, tunable);
      by_name[named.name] = named;
    }
  }
  std::vector<Tunable> values;
  values.reserve(by_name.size());
  for (const auto& [name, tunable] : by_name) values.push_back(tunable);
  return values;
}

bool Selector::remember(const std::vector<TuningEntry>& changes) {
  {
    const auto lock = store_.lock();
    ++generation_;
    for (const TuningEntry& entry : changes) {
      entries_.erase(entry.key);
      std::erase_if(outdated_, [&](const TuningEntry& old) { return entry.renews(old); });
      if (!entry.values.empty()) entries_[entry.key] = entry;
    }
  }
  return !file_.empty() && update_tuning_file(file_, changes);
}

std::vector<Tunable> Selector::taken() const {
  const auto lock = store_.lock();
  return {taken_.begin(), taken_.end()};
}

}  // namespace crosslane::runtime

namespace crosslane {

detail::SharedChoice::SharedChoice(std::string name, std::function<std::string()> choose,
                                   Kernels kernels, Location where)
    : definition_(std::make_shared<runtime::SharedDefinition>(std::move(name), std::move(choose),
                                                              std::move(kernels), where)) {}

const std::string& detail::SharedChoice::bytes(const Device& device, std::int64_t size,
                                               const std::string& fixed) const {
  const std::string& name = definition_->name;
  try {
    const auto as_real = [&] { return static_cast<double>(size); };
    return state_of(device)->tuning.select(definition_, fixed, as_real).traced.shared;
  } catch (const UsageError& error) {
    throw UsageError(
        fmt::format("the tunables of \"{}\" on {}: {}", name, device.info().id, error.what()));
  }
}

std::vector<Tunable> tuned_values(const Device& device) {
  return detail::state_of(device)->tuning.taken();
}

}  // namespace crosslane
