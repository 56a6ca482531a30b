#pragma once

#include "core/compiler/ir/builder.hpp"
#include "core/compiler/trace/trace.hpp"

#include <set>
#include <utility>

namespace crosslane::trace {

using detail::Handle;

/// The trace that is under way on this thread. It hands out handles, and checks those that come
/// back.
class Recorder {
 public:
  /// The bodies at `left_out` are not run.
  Recorder(const detail::KernelDefinition& kernel, const Environment& environment,
           std::optional<Site> left_out = {});
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// The recorder of this thread, about to record something for the user's line `where`. An
  /// unknown line stands for the last known one.
  static Recorder& at(Location where);
  static Recorder* current() noexcept;

  [[noreturn]] void refuse(std::string_view reason) const;

  [[nodiscard]] ir::Builder& builder() { return builder_; }
  [[nodiscard]] const Environment& environment() const { return environment_; }
  [[nodiscard]] std::vector<MessageFormat>& messages() { return result_.messages; }
  /// Notes that the scalar arguments which follow describe a buffer.
  void add_buffer(int dimensions);
  [[nodiscard]] std::size_t buffer_count() const { return result_.buffers.size(); }
  int tunable(std::string_view name, int default_value, const std::vector<int>& candidates = {});
  void share(std::string bytes) { result_.shared = std::move(bytes); }

  /// A handle for a value, a variable or a memory that belongs to the present region.
  Handle publish(std::uint32_t id);
  /// A handle for something that is valid throughout the kernel.
  Handle publish_global(std::uint32_t id);
  Handle publish_value(ir::Id value);
  /// What a handle stands for; `what` names it in the error if it is out of its region.
  [[nodiscard]] std::uint32_t resolve(Handle handle, std::string_view what = "value") const;

  /// Another handle for a variable. If both still live when the next statement is recorded, the
  /// younger one gets a variable of its own.
  Handle share_variable(Handle variable);
  void drop_variable(Handle variable);

  [[nodiscard]] Handle region() const { return {open_regions_.back(), serial_}; }
  [[nodiscard]] bool at_top_level() const { return open_regions_.size() == 1; }
  /// Follows `Builder::open` and `Builder::open_else`.
  Handle enter_region(const Site& site);
  [[nodiscard]] bool runs_body(Handle region) const { return regions_[region.id].runs_body; }
  void leave_region(Handle region);
  void abandon(Handle region) noexcept;
  /// Whether nothing was recorded since `region` was left.
  [[nodiscard]] bool has_just_left(Handle region) const;

  /// Makes `at` ignore its argument, until `end_charge`. False if it does so already.
  bool begin_charge() { return !std::exchange(charging_, true); }
  void end_charge() { charging_ = false; }

  TracedKernel finish();

 private:
  struct RegionRecord {
    ir::Location where;
    bool is_loop = false;
    bool runs_body = true;
    bool is_open = true;
  };

  struct Published {
    std::uint32_t id;
    std::uint32_t region;
  };

  void require_no_abandoned_loop() const;
  void require_room() const;
  void separate_variables();

  Environment environment_;
  std::optional<Site> left_out_;
  ir::Builder builder_;
  TracedKernel result_;
  std::uint32_t serial_;
  Recorder* outer_;
  bool charging_ = false;
  std::vector<Published> published_;
  /// The living handles that have been moved from or to since the last statement.
  std::set<std::uint32_t> sharers_;
  std::vector<RegionRecord> regions_{1};
  std::vector<std::uint32_t> open_regions_{0};
  std::uint32_t last_left_ = 0;
  std::size_t statements_when_left_ = 0;
  std::optional<ir::Location> abandoned_loop_;
};

}  // namespace crosslane::trace
