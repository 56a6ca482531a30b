#include "backends/check/inspector.hpp"

#include "backends/check/races.hpp"
#include "backends/check/suspects.hpp"
#include "backends/check/tracked_memory.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace crosslane::check {
namespace {

Mark mark_for(ir::Type type) {
  if (!ir::is_float(type)) return Mark::written;
  if (ir::is_half(type)) return type == ir::Type::f16 ? Mark::f16 : Mark::bf16;
  return type == ir::Type::f32 ? Mark::f32 : Mark::f64;
}

class Inspector final : public Observer {
 public:
  explicit Inspector(const Frame& frame)
      : frame_(frame),
        ordering_(frame),
        suspects_(frame),
        watched_(frame.function.memories.size()) {
    for (std::uint32_t memory = 0; memory < watched_.size(); ++memory) watch(memory);
  }

  void begin_group() override {
    ordering_.begin_group();
    suspects_.begin_group();
    for (Watched& memory : watched_) std::ranges::fill(memory.array_marks, Mark::unwritten);
  }

  void before(const ir::Statement& statement, const Items& items) override {
    suspects_.follow(statement, items);
    if (statement.is_access()) {
      inspect_access(statement, items);
    } else if (statement.kind == ir::Kind::compute) {
      inspect_division(statement, items);
    } else if (statement.kind == ir::Kind::barrier) {
      ordering_.barrier();
    } else if (statement.kind == ir::Kind::fence) {
      for (const std::size_t item : items) ordering_.fence(statement.scope, item);
    }
  }

 private:
  struct Watched {
    /// Null where all counts as written.
    Mark* marks = nullptr;
    std::vector<Mark> array_marks;
    /// From one item's marks to the next's.
    std::size_t item_stride = 0;
    std::optional<RaceFinder> races;
  };

  void watch(std::uint32_t index) {
    const ir::Memory& memory = frame_.function.memories[index];
    Watched& watched = watched_[index];
    if (memory.space == ir::Space::constant) return;
    if (memory.space == ir::Space::global) {
      const backend::BufferArgument& buffer = frame_.dispatch.buffers[memory.argument];
      watched.marks = marks_at(buffer.memory, buffer.offset);
    } else {
      if (memory.space == ir::Space::per_item) watched.item_stride = memory.bytes;
      watched.array_marks.resize(memory.bytes + watched.item_stride * (frame_.size - 1));
      watched.marks = watched.array_marks.data();
    }
    // A written argument overlaps no other, so a race lies within one memory.
    if (memory.space != ir::Space::per_item && memory.access != ir::Access::read)
      watched.races.emplace(frame_, ordering_, index);
  }

  void inspect_division(const ir::Statement& statement, const Items& items) {
    if (statement.op != ir::Op::divide && statement.op != ir::Op::remainder) return;
    if (ir::is_float(frame_.function.type(statement.results[0]))) return;
    for (const std::size_t item : items) {
      if (frame_.value(statement.operands[1], item) == 0) suspects_.add(statement, item);
    }
  }

  void inspect_access(const ir::Statement& access, const Items& items) {
    Watched& memory = watched_[access.target];
    const ir::Type type = frame_.function.accessed_type(access);
    const auto size = static_cast<std::size_t>(ir::size_of(type));
    const std::size_t count = frame_.bytes(access.target, 0).size() / size;
    bool in_bounds = true;
    frame_.in_turns(items, [&](std::size_t item) {
      if (access.axes > 1) require_within_axes(access, item);
      const ir::Bits index = frame_.index(access, item);
      in_bounds = in_bounds && index < count;
      if (!in_bounds) return;  // The interpreter reports it.
      const std::size_t offset = index * size;
      const std::span element = frame_.bytes(access.target, item).subspan(offset, size);
      const Time time = ordering_.now();
      if (access.kind == ir::Kind::atomic) ordering_.atomic(access, item, element.data());
      if (memory.races) memory.races->touch(access, item, offset, time);
      if (memory.marks != nullptr) {
        track(access, item, element, &memory.marks[item * memory.item_stride + offset],
              mark_for(type));
      }
    });
  }

  void track(const ir::Statement& access, std::size_t item, std::span<const std::byte> element,
             Mark* marks, Mark written) {
    if (access.kind == ir::Kind::store) {
      const bool moves_nothing = suspects_.is_suspect(access.operands.back(), item);
      std::fill_n(marks, element.size(), moves_nothing ? Mark::unwritten : written);
      return;
    }
    // Code that was handed the memory's address leaves no marks, but it does change the bytes.
    const bool is_unwritten =
        *marks == Mark::unwritten &&
        std::ranges::all_of(element, [](std::byte byte) { return byte == unwritten_byte; });
    if (access.kind == ir::Kind::load) {
      if (is_unwritten) suspects_.add(access, item);
      return;
    }
    const bool only_writes =
        access.atomic == ir::AtomicOp::store || access.atomic == ir::AtomicOp::exchange;
    if (is_unwritten && !only_writes)
      suspects_.report_unwritten(access, item, frame_.index(access, item));
    if (is_unwritten && access.atomic == ir::AtomicOp::exchange) suspects_.add(access, item);
    if (*marks != written) std::fill_n(marks, element.size(), written);
  }

  void require_within_axes(const ir::Statement& access, std::size_t item) const {
    const ir::Memory& memory = frame_.function.memories[access.target];
    for (std::size_t axis = 0; axis < access.axes; ++axis) {
      if (frame_.value(access.operands[axis], item) >= frame_.amount(memory.axes[axis].extent))
        report_beyond(axis, access, item);
    }
  }

  [[noreturn]] void report_beyond(std::size_t axis, const ir::Statement& access,
                                  std::size_t item) const {
    constexpr std::array<std::string_view, ir::most_axes> index_names{
        "x", "y", "z", "index 4", "index 5", "index 6"};
    constexpr std::array<std::string_view, ir::most_axes> extent_names{
        "width", "height", "depth", "extent", "extent", "extent"};
    std::vector<std::int64_t> indices;
    for (const ir::Id index : access.address().first(access.axes))
      indices.push_back(static_cast<std::int64_t>(frame_.value(index, item)));
    const ir::Amount& extent = frame_.function.memories[access.target].axes[axis].extent;
    report(access.where,
           fmt::format("out of bounds: {} {} element ({}) of {}: {} is {}, and the {} is {}",
                       frame_.name_item(frame_.serial(item)), verb_for(access),
                       fmt::join(indices, ", "), frame_.name_memory(access), index_names[axis],
                       indices[axis], extent_names[axis], frame_.amount(extent)));
  }

  const Frame& frame_;
  Ordering ordering_;
  Suspects suspects_;
  std::vector<Watched> watched_;
};

}  // namespace

std::unique_ptr<Observer> make_inspector(const Frame& frame) {
  return std::make_unique<Inspector>(frame);
}

}  // namespace crosslane::check
