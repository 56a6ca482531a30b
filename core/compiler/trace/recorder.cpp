#include "core/compiler/trace/recorder.hpp"

#include "core/compiler/ir/kernel_error.hpp"
#include "core/compiler/ir/verify.hpp"
#include "core/compiler/passes/choices.hpp"
#include "core/compiler/trace/immediate.hpp"
#include "core/compiler/trace/tunables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

namespace crosslane::trace {
namespace {

thread_local Recorder* current_recorder = nullptr;
std::atomic<std::uint32_t> traces_begun{0};

constexpr std::size_t most_statements = 500'000;

std::vector<int> item_group_sizes(const Traits& traits) {
  std::vector<int> sizes;
  // Items that only fill the lanes of vectors run in no groups.
  if (passes::items_are_lanes(traits)) return sizes;
  for (int size = 64; size <= std::min(traits.max_group_size, 1024); size *= 2)
    sizes.push_back(size);
  return sizes;
}

}  // namespace

Recorder::Recorder(const detail::KernelDefinition& kernel, const Environment& environment,
                   std::optional<Site> left_out)
    : environment_(environment),
      left_out_(left_out),
      builder_({.name = kernel.name, .where = kernel.where}, ir::Builder::Mode::literal),
      serial_(++traces_begun),
      outer_(std::exchange(current_recorder, this)) {}

Recorder::~Recorder() { current_recorder = outer_; }

Recorder* Recorder::current() noexcept { return current_recorder; }

Recorder& Recorder::at(Location where) {
  if (current_recorder == nullptr)
    throw ir::KernelError(where,
                          "this part of the kernel language works only inside a kernel's function");
  Recorder& recorder = *current_recorder;
  const ir::Location line(where.file_name(), where.line(), where.column(),
                          recorder.callers_.empty() ? ir::Location() : recorder.callers_.back());
  if (line.is_known() && line.author() != ir::Location::Author::standard_library)
    recorder.builder_.at(line);
  recorder.require_room();
  if (!recorder.sharers_.empty()) recorder.separate_variables();
  return recorder;
}

void Recorder::leave_call() noexcept {
  if (callers_.empty()) return;
  builder_.at(callers_.back());
  callers_.pop_back();
}

void Recorder::require_room() const {
  // A loop that only makes constants records no statement.
  if (builder_.statements() <= most_statements && published_.size() <= 16 * most_statements) return;
  refuse(fmt::format(
      "the kernel has grown past the limit of {} statements; if a host loop unrolls this line, "
      "write it with xl::range",
      most_statements));
}

builder::Variable Recorder::share_variable(builder::Variable variable) {
  if (variable.trace != serial_) return variable;
  const auto second = static_cast<std::uint32_t>(published_.size());
  published_.push_back(published_[variable.id]);
  sharers_.insert({variable.id, second});
  return {second, serial_};
}

void Recorder::drop_variable(builder::Variable variable) {
  if (variable.trace == serial_) sharers_.erase(variable.id);
}

void Recorder::separate_variables() {
  std::set<std::uint32_t> owned;
  for (const std::uint32_t sharer : std::exchange(sharers_, {})) {
    Published& variable = published_[sharer];
    if (owned.insert(variable.id).second || !regions_[variable.region].is_open) continue;
    variable = {builder_.declare(builder_.read(variable.id)), open_regions_.back()};
  }
}

void Recorder::refuse(std::string_view reason) const {
  require_no_abandoned_loop();
  throw ir::KernelError(builder_.where(), reason);
}

void Recorder::verify_last() const {
  const ir::Statement& last = builder_.last();
  const std::optional<ir::Flaw> flaw = ir::find_flaw(builder_.function(), last);
  if (!flaw) return;
  const std::string_view name =
      last.kind == ir::Kind::compute ? ir::name_of(last.op) : ir::kind_table[last.kind].name;
  refuse(flaw->cause.starts_with(name) ? flaw->cause : fmt::format("{}: {}", name, flaw->cause));
}

int Recorder::tunable(std::string_view name, int default_value,
                      const std::vector<int>& candidates) {
  return read_tunable(result_, builder_.function().name, environment_,
                      {std::string(name), default_value, candidates});
}

builder::Value Recorder::publish_value(ir::Id value) {
  return publish<builder::Value>(value, builder_.function().values[value].is_leaf());
}

builder::Memory Recorder::publish_memory(Slice slice, bool is_global) {
  slices_.push_back(std::move(slice));
  return publish<builder::Memory>(static_cast<std::uint32_t>(slices_.size() - 1), is_global);
}

std::uint32_t Recorder::resolve(std::uint32_t handle, std::uint32_t trace,
                                std::string_view what) const {
  if (trace == immediate::no_trace) {
    refuse(fmt::format(
        "this {} was made on the host, outside the kernel; convert it to a plain number there",
        what));
  }
  if (trace != serial_) refuse(fmt::format("this {} belongs to another kernel", what));
  const Published& published = published_[handle];
  const RegionRecord& home = regions_[published.region];
  if (!home.is_open) {
    refuse(
        fmt::format("this {} is used outside its region, the {} at {}; to carry a result out, "
                    "declare an xl::Var before it",
                    what, home.site.is_loop ? "loop" : "branch", ir::to_string(home.site.where)));
  }
  return published.id;
}

ir::Id Recorder::resolve(builder::Value value) const {
  return resolve(value.id, value.trace, "value");
}

ir::Id Recorder::resolve(builder::Value value, ir::Type type, std::string_view what) const {
  if (type_of(value) != type) {
    refuse(
        fmt::format("{} must be {}, not {}", what, ir::name_of(type), ir::name_of(type_of(value))));
  }
  return resolve(value);
}

std::vector<ir::Id> Recorder::resolve(std::span<const builder::Value> values) const {
  std::vector<ir::Id> ids;
  ids.reserve(values.size());
  for (const builder::Value value : values) ids.push_back(resolve(value));
  return ids;
}

std::uint32_t Recorder::resolve(builder::Variable variable) const {
  return resolve(variable.id, variable.trace, "variable");
}

const Slice& Recorder::resolve(builder::Memory memory) const {
  return slices_[resolve(memory.id, memory.trace, "array")];
}

std::size_t Recorder::axes_of(const Slice& slice) const {
  return builder_.function().memories[slice.memory].axes.size() - slice.indices.size();
}

builder::Value Recorder::compute(ir::Op op, ir::Type result,
                                 std::span<const builder::Value> operands) {
  const ir::Id value = builder_.compute(op, result, resolve(operands));
  verify_last();
  return publish_value(value);
}

builder::Region Recorder::enter_region(const Site& site) {
  if (std::ranges::find(result_.sites, site) == result_.sites.end()) result_.sites.push_back(site);
  open_regions_.push_back(static_cast<std::uint32_t>(regions_.size()));
  regions_.push_back({site, site != left_out_});
  return region();
}

void Recorder::leave_region(builder::Region region) {
  require_no_abandoned_loop();
  if (region.trace != serial_ || !regions_[region.id].is_open || region.id == 0)
    refuse("this branch or loop has ended already");
  require_innermost(region.id);
  regions_[region.id].is_open = false;
  open_regions_.pop_back();
  builder_.close();
  // So that the line of what follows does not depend on whether the body ran.
  builder_.at(regions_[region.id].site.where);
  last_left_ = region.id;
  statements_when_left_ = builder_.region().size();
}

void Recorder::abandon(builder::Region region) noexcept {
  if (region.trace == serial_ && !abandoned_loop_) abandoned_loop_ = regions_[region.id].site.where;
}

bool Recorder::has_just_left_then(builder::Region region) const {
  if (region.trace != serial_ || region.id != last_left_) return false;
  const Site& site = regions_[region.id].site;
  return !site.is_loop && site.arm == 0 && statements_when_left_ == builder_.region().size() &&
         open_regions_.back() < region.id;
}

void Recorder::require_innermost(std::uint32_t region) const {
  if (open_regions_.back() == region) return;
  throw ir::KernelError(regions_[open_regions_.back()].site.where,
                        "this branch or loop has no end, as when an exception leaves it");
}

void Recorder::require_no_abandoned_loop() const {
  if (!abandoned_loop_) return;
  throw ir::KernelError(*abandoned_loop_,
                        "a host break or return left this traced loop; write xl::break_() or "
                        "xl::return_(), inside an xl::if_");
}

TracedKernel Recorder::finish() {
  require_no_abandoned_loop();
  require_innermost(0);
  if (!builder_.function().group && result_.shared.empty()) {
    const int limit = environment_.traits.max_group_size;
    const int usual = std::min(256, limit);
    result_.item_group_size = tunable("group_size", usual, item_group_sizes(environment_.traits));
    result_.has_usual_group_size =
        result_.item_group_size == usual &&
        !override_of(environment_, builder_.function().name, "group_size");
    if (result_.item_group_size < 1 || result_.item_group_size > limit) {
      throw ir::KernelError(builder_.function().where,
                            fmt::format("the group size is {}; the device takes 1 to {}",
                                        result_.item_group_size, limit));
    }
  }
  result_.function = std::move(builder_).finish();
  return std::move(result_);
}

}  // namespace crosslane::trace
