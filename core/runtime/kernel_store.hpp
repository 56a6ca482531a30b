#pragma once

#include "core/compiler/trace/trace.hpp"
#include "core/runtime/backend.hpp"
#include "core/runtime/launch_bounds.hpp"
#include "core/runtime/timeline.hpp"
#include "core/runtime/variants.hpp"

#include <map>
#include <mutex>

namespace crosslane::runtime {

using KernelPointer = std::shared_ptr<const detail::KernelDefinition>;

struct LoadedVariant {
  std::unique_ptr<backend::Program> program;
  /// Of the lowered function; a dispatch counts these.
  std::array<std::int64_t, 3> covers{1, 1, 1};
  /// The most that one dispatch may count.
  std::array<std::int64_t, 3> max_groups{};
  CompiledKernel report;
  std::size_t serial = 0;
  /// Held by the thread that fills in the rest, which no other may look at until it `is_ready`.
  std::mutex building;
  std::atomic<bool> is_ready = false;
};

/// A kernel as traced for one device and one set of fixed arguments and tuned values.
struct Specialization : std::enable_shared_from_this<Specialization> {
  /// What `Selector` has worked out.
  struct Tuning {
    std::optional<std::uint64_t> fingerprint;
    std::map<int, Specialization*> by_size_class;
    int generation = 0;
  };

  trace::TracedKernel traced;
  backend::Loader loader;
  Math math = Math::standard;
  VariantPicker picker;
  /// Null where launches run nothing, or are checked as they run.
  std::unique_ptr<LaunchBounds> bounds;
  std::map<passes::Variant, LoadedVariant> variants;
  /// Those that found the host's state as the trace did.
  std::uint64_t launches = 0;
  double trace_seconds = 0;
  /// It has tuned values that only a search has used.
  bool on_trial = false;
  Tuning tuning;
};

/// The kernels that one device has traced and loaded. What it returns lives as long as the kernel.
class KernelStore {
 public:
  enum class Goal : std::uint8_t { run, keep_source, keep_binary };

  KernelStore(backend::Device& device, const DeviceOptions& options, Goal goal,
              const Timeline* timeline)
      : device_(device), options_(options), goal_(goal), timeline_(timeline) {}

  /// As `specialize`. At launches 2, 4, 8 and so on, and on an interpreter at all, it throws if the
  /// kernel's function no longer records what it did at the first.
  Specialization& specialize_for_launch(const KernelPointer& kernel, const std::string& fixed);
  Specialization& specialize(const KernelPointer& kernel, const std::string& fixed);
  Specialization& specialize(const KernelPointer& kernel, const std::string& fixed,
                             std::span<const Tunable> tuned);
  /// A compile holds up only the threads that want the same variant.
  const LoadedVariant& load(Specialization& kernel, const passes::Variant& variant);

  [[nodiscard]] std::vector<CompiledKernel> reports() const;
  [[nodiscard]] double seconds() const { return seconds_; }

  [[nodiscard]] auto lock() const { return std::unique_lock(mutex_); }
  /// Ends the life of the specializations that are on trial.
  void drop_trials();

 private:
  using ByFixedArguments = std::map<std::string, std::shared_ptr<Specialization>>;

  /// The caller holds the lock.
  Specialization& find_or_trace(const KernelPointer& kernel, const std::string& key,
                                std::string_view fixed, std::span<const Tunable> tuned);
  void compile(const Specialization& kernel, const passes::Variant& variant,
               LoadedVariant& loaded) const;
  void build(const backend::Loader& loader, const ir::Function& lowered,
             LoadedVariant& loaded) const;

  backend::Device& device_;
  const DeviceOptions& options_;
  Goal goal_;
  const Timeline* timeline_;
  /// Recursive, since a kernel's function may use the device while it is traced.
  mutable std::recursive_mutex mutex_;
  std::map<std::weak_ptr<const detail::KernelDefinition>, ByFixedArguments, std::owner_less<>>
      kernels_;
  std::size_t variants_loaded_ = 0;
  std::atomic<double> seconds_ = 0;
};

}  // namespace crosslane::runtime
