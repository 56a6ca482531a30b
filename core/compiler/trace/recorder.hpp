#pragma once

#include "core/compiler/ir/builder.hpp"
#include "core/compiler/trace/trace.hpp"

#include <set>
#include <utility>

namespace crosslane::trace {

/// A memory, of whose last axes so many are fixed as there are `indices`.
struct Slice {
  std::uint32_t memory = 0;
  std::vector<ir::Id> indices;
};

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

  /// The recorder of this thread, about to record something for the line `where`. An
  /// unknown line, or one of the standard library, stands for the last known one.
  static Recorder& at(Location where);
  static Recorder* current() noexcept;
  static bool is_at_work() noexcept { return current() != nullptr; }

  /// Up to `leave_call`, the present line is the caller of all others.
  void enter_call() { callers_.push_back(builder_.where()); }
  void leave_call() noexcept;

  [[noreturn]] void refuse(std::string_view reason) const;
  /// Refuses the statement that was just recorded if its operands have the wrong count or types.
  void verify_last() const;

  [[nodiscard]] ir::Builder& builder() { return builder_; }
  [[nodiscard]] const Environment& environment() const { return environment_; }
  /// All but its function, which is the builder's until `finish`.
  [[nodiscard]] TracedKernel& result() { return result_; }
  int tunable(std::string_view name, int default_value, const std::vector<int>& candidates = {});

  /// A handle that belongs to the present region, or else is valid throughout the kernel.
  template <class Handle>
  Handle publish(std::uint32_t id, bool is_global = false) {
    published_.push_back({id, is_global ? 0 : open_regions_.back()});
    return {static_cast<std::uint32_t>(published_.size() - 1), serial_};
  }
  builder::Value publish_value(ir::Id value);
  builder::Memory publish_memory(Slice slice, bool is_global = false);

  /// What a handle stands for. One that is out of its region is refused.
  [[nodiscard]] ir::Id resolve(builder::Value value) const;
  /// So is another type; `what` names the value then.
  [[nodiscard]] ir::Id resolve(builder::Value value, ir::Type type, std::string_view what) const;
  [[nodiscard]] std::vector<ir::Id> resolve(std::span<const builder::Value> values) const;
  [[nodiscard]] std::uint32_t resolve(builder::Variable variable) const;
  [[nodiscard]] const Slice& resolve(builder::Memory memory) const;
  [[nodiscard]] ir::Type type_of(builder::Value value) const {
    return builder_.type(resolve(value));
  }
  [[nodiscard]] std::size_t axes_of(const Slice& slice) const;

  builder::Value compute(ir::Op op, ir::Type result, std::span<const builder::Value> operands);

  /// Another handle for a variable. If both still live when the next statement is recorded, the
  /// younger one gets a variable of its own.
  builder::Variable share_variable(builder::Variable variable);
  void drop_variable(builder::Variable variable);

  [[nodiscard]] builder::Region region() const { return {open_regions_.back(), serial_}; }
  [[nodiscard]] bool at_top_level() const { return open_regions_.size() == 1; }
  /// Follows `Builder::open` and `Builder::open_else`.
  builder::Region enter_region(const Site& site);
  [[nodiscard]] bool runs_body(builder::Region region) const {
    return regions_[region.id].runs_body;
  }
  void leave_region(builder::Region region);
  void abandon(builder::Region region) noexcept;
  /// Whether `region` is a branch's first, and nothing was recorded since it was left.
  [[nodiscard]] bool has_just_left_then(builder::Region region) const;

  /// A `NoWayOut`, with the number of loops around it.
  struct Enclosure {
    int loops = 0;
    std::string reason;
  };
  [[nodiscard]] std::vector<Enclosure>& enclosures() { return enclosures_; }

  TracedKernel finish();

 private:
  struct RegionRecord {
    Site site;
    bool runs_body = true;
    bool is_open = true;
  };

  struct Published {
    std::uint32_t id;
    std::uint32_t region;
  };

  [[nodiscard]] std::uint32_t resolve(std::uint32_t handle, std::uint32_t trace,
                                      std::string_view what) const;
  void require_innermost(std::uint32_t region) const;
  void require_no_abandoned_loop() const;
  void require_room() const;
  void separate_variables();

  Environment environment_;
  std::optional<Site> left_out_;
  ir::Builder builder_;
  TracedKernel result_;
  std::uint32_t serial_;
  Recorder* outer_;
  std::vector<ir::Location> callers_;
  std::vector<Enclosure> enclosures_;
  std::vector<Published> published_;
  std::vector<Slice> slices_;
  /// The living handles that have been moved from or to since the last statement.
  std::set<std::uint32_t> sharers_;
  std::vector<RegionRecord> regions_{1};
  std::vector<std::uint32_t> open_regions_{0};
  std::uint32_t last_left_ = 0;
  std::size_t statements_when_left_ = 0;
  std::optional<ir::Location> abandoned_loop_;
};

}  // namespace crosslane::trace
