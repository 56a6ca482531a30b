#include "core/runtime/kernel_store.hpp"

#include "core/compiler/passes/choices.hpp"
#include "core/compiler/trace/host_state.hpp"
#include "core/runtime/disk_cache.hpp"

#include <crosslane/library.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstring>
#include <set>
#include <utility>

namespace crosslane::runtime {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

std::vector<std::string> files_behind(const ir::Function& function) {
  std::set<std::string_view> files;
  ir::for_each_statement(function.body, [&](const ir::Statement& statement) {
    for (ir::Location at = statement.where; at.is_known(); at = at.caller()) {
      files.insert(at.file());
    }
  });
  return {files.begin(), files.end()};
}

std::string cache_key(const backend::Description& description, const std::string& source) {
  const DeviceInfo& info = description.info;
  // It rises when a backend comes to make another binary of the same source.
  constexpr int revision = 1;
  return fmt::format("Crosslane {} {}\n{}\n{}\n{}\n{}\n{}\n{}", version(), revision,
                     description.loader(), info.name, info.compiler, info.compiler_options,
                     description.architecture, source);
}

// An entry of the cache is the bytes of the resources, and then the binary.
constexpr std::size_t entry_head = sizeof(backend::InspectedBinary::resources);
static_assert(std::is_trivially_copyable_v<decltype(backend::InspectedBinary::resources)>);

std::string packed(const backend::InspectedBinary& built) {
  return std::string(reinterpret_cast<const char*>(&built.resources), entry_head) + built.binary;
}

backend::InspectedBinary unpacked(const std::string& entry) {
  backend::InspectedBinary built{entry.substr(entry_head)};
  std::memcpy(static_cast<void*>(&built.resources), entry.data(), entry_head);
  return built;
}

}  // namespace

Specialization& KernelStore::specialize_for_launch(const KernelPointer& kernel,
                                                   const std::string& fixed) {
  const std::scoped_lock lock(mutex_);
  Specialization& usual = find_or_trace(kernel, fixed, fixed, {});
  const DeviceInfo& info = device_.description().info;
  if (usual.launches > 0 && (std::has_single_bit(usual.launches + 1) || info.simulated) &&
      !kernel->options.trace_once) {
    trace::require_unchanged(*kernel, fixed, {info.traits, usual.math, options_.tunables},
                             usual.traced.transcript);
  }
  ++usual.launches;
  return usual;
}

Specialization& KernelStore::specialize(const KernelPointer& kernel, const std::string& fixed) {
  const std::scoped_lock lock(mutex_);
  return find_or_trace(kernel, fixed, fixed, {});
}

Specialization& KernelStore::specialize(const KernelPointer& kernel, const std::string& fixed,
                                        std::span<const Tunable> tuned) {
  std::string key = fixed;
  for (const Tunable& tunable : tuned) key += fmt::format("\n{}={}", tunable.name, tunable.value);
  const std::scoped_lock lock(mutex_);
  return find_or_trace(kernel, key, fixed, tuned);
}

void KernelStore::drop_trials() {
  const std::scoped_lock lock(mutex_);
  for (auto& [kernel, specializations] : kernels_) {
    std::erase_if(specializations, [](const auto& entry) { return entry.second->on_trial; });
  }
}

Specialization& KernelStore::find_or_trace(const KernelPointer& kernel, const std::string& key,
                                           std::string_view fixed, std::span<const Tunable> tuned) {
  if (const auto known = kernels_.find(kernel); known != kernels_.end()) {
    if (const auto found = known->second.find(key); found != known->second.end())
      return *found->second;
  }
  std::erase_if(kernels_, [](const auto& entry) { return entry.first.expired(); });

  const CompilerActivity activity(timeline_, {"compile", "trace " + kernel->name});
  const auto start = Clock::now();
  const auto made = std::make_shared<Specialization>();
  Specialization& fresh = *made;
  fresh.math = kernel->options.math.value_or(options_.math);
  fresh.on_trial = !tuned.empty();
  const DeviceInfo& info = device_.description().info;
  const bool is_watched = tuned.empty() && !kernel->options.trace_once;
  fresh.traced =
      trace::trace_kernel(*kernel, fixed, {info.traits, fresh.math, options_.tunables, tuned},
                          is_watched ? trace::HostState::watched : trace::HostState::trusted);
  if (goal_ == Goal::run && !device_.description().checks_accesses)
    fresh.bounds =
        std::make_unique<LaunchBounds>(fresh.traced.function, fresh.traced.buffers.size());
  fresh.loader = device_.loader_for(fresh.traced, [&](const Traits& traits) {
    return trace::trace_kernel(*kernel, fixed, {traits, fresh.math, options_.tunables, tuned});
  });
  fresh.picker = VariantPicker(fresh.traced, info);
  fresh.trace_seconds = seconds_since(start);
  seconds_ += fresh.trace_seconds;
  kernels_[kernel][key] = made;
  return fresh;
}

void KernelStore::build(const backend::Loader& loader, const ir::Function& lowered,
                        LoadedVariant& loaded) const {
  CompiledKernel& report = loaded.report;
  if (goal_ == Goal::keep_source || report.source.empty()) {
    loaded.program = loader(lowered, {});
    return;
  }
  const auto load = [&](backend::InspectedBinary built) {
    loaded.program = loader(lowered, built.binary);
    report.resources = built.resources;
    if (goal_ == Goal::keep_binary) report.binary = std::move(built.binary);
  };
  const std::string key = cache_key(device_.description(), report.source);
  if (const auto cached = find_cached(key); cached && cached->size() >= entry_head) {
    try {
      load(unpacked(*cached));
      report.from_cache = true;
      return;
    } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): a refused binary is a miss.
    }
  }
  const backend::InspectedBinary built = device_.compiler().inspect(
      report.source, static_cast<int>(lowered.group.value_or(ir::GroupShape{}).items()));
  load(built);
  store_cached(key, packed(built));
}

void KernelStore::compile(const Specialization& kernel, const passes::Variant& variant,
                          LoadedVariant& loaded) const {
  CompilerActivity activity(timeline_, {"compile", "compile " + kernel.traced.function.name});
  const backend::Description& description = device_.description();
  const passes::Request request{description.info.traits, variant, kernel.math,
                                kernel.traced.item_group_size, kernel.traced.has_usual_group_size};
  const ir::Function lowered = device_.compiler().lower(kernel.traced.function, request);
  const ir::GroupShape group = lowered.group.value_or(ir::GroupShape{});
  loaded.covers = group.covers;
  loaded.report = {.name = lowered.name,
                   .source = device_.compiler().print(lowered, request),
                   .source_extension = description.source_extension,
                   .binary_extension = description.binary_extension,
                   .tunables = kernel.traced.tunables,
                   .files = files_behind(kernel.traced.function),
                   .rewrites = passes::describe_rewrites(lowered)};
  loaded.max_groups = description.max_groups;
  loaded.max_groups[0] =
      std::min(loaded.max_groups[0], description.max_threads_along_x / group.items());
  build(kernel.loader, lowered, loaded);
  activity.describe(fmt::format(R"("from_cache":{})", loaded.report.from_cache));
}

const LoadedVariant& KernelStore::load(Specialization& kernel, const passes::Variant& variant) {
  std::unique_lock lock(mutex_);
  const auto [known, is_new] = kernel.variants.try_emplace(variant);
  LoadedVariant& loaded = known->second;
  if (is_new) loaded.serial = variants_loaded_++;
  if (loaded.is_ready) return loaded;
  const double trace_seconds = std::exchange(kernel.trace_seconds, 0);
  lock.unlock();

  const std::scoped_lock building(loaded.building);
  if (loaded.is_ready) return loaded;
  const auto start = Clock::now();
  compile(kernel, variant, loaded);
  const double seconds = seconds_since(start);
  seconds_ += seconds;
  loaded.report.seconds = seconds + trace_seconds;
  loaded.is_ready = true;
  return loaded;
}

std::vector<CompiledKernel> KernelStore::reports() const {
  const std::scoped_lock lock(mutex_);
  std::map<std::size_t, const CompiledKernel*> by_age;
  for (const auto& [kernel, specializations] : kernels_) {
    if (kernel.expired()) continue;
    for (const auto& [fixed, specialization] : specializations) {
      if (specialization->on_trial) continue;
      for (const auto& [variant, loaded] : specialization->variants) {
        if (loaded.is_ready) by_age[loaded.serial] = &loaded.report;
      }
    }
  }
  std::vector<CompiledKernel> reports;
  reports.reserve(by_age.size());
  for (const auto& [serial, report] : by_age) reports.push_back(*report);
  return reports;
}

}  // namespace crosslane::runtime
