#include "backends/check/second_width.hpp"

#include "backends/check/inspector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace crosslane::check {
namespace {

double finite_magnitude(double number) { return std::isfinite(number) ? std::abs(number) : 0; }

/// Finds the largest float that lanes exchange. The width changes the order in which those are
/// added, so a result that cancels them keeps a rounding error of their size.
class ExchangeMeter final : public Observer {
 public:
  explicit ExchangeMeter(const Frame& frame) : frame_(frame) {}

  void before(const ir::Statement& statement, const Items& items) override {
    if (statement.kind != ir::Kind::shuffle) return;
    const ir::Type type = frame_.function.type(statement.operands[0]);
    if (!ir::is_float(type)) return;
    for (const std::size_t item : items) {
      const double sent = ir::float_value(type, frame_.value(statement.operands[0], item));
      largest_ = std::max(largest_, finite_magnitude(sent));
    }
  }

  [[nodiscard]] double largest() const { return largest_; }

 private:
  const Frame& frame_;
  double largest_ = 0;
};

/// What is no float is compared byte by byte.
ir::Type type_marked(Mark mark) {
  if (mark == Mark::f16) return ir::Type::f16;
  if (mark == Mark::bf16) return ir::Type::bf16;
  if (mark == Mark::f32) return ir::Type::f32;
  return mark == Mark::f64 ? ir::Type::f64 : ir::Type::u8;
}

double number_at(const std::byte* bytes, ir::Type type) {
  ir::Bits bits = 0;
  std::memcpy(&bits, bytes, ir::size_of(type));
  return ir::is_float(type) ? ir::float_value(type, bits) : static_cast<double>(bits);
}

bool agree(double a, double b, ir::Type type, double scale) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return true;
  if (!ir::is_float(type)) return false;
  // The least difference before the rounding to 16 bits can make a whole step.
  const double step = type == ir::Type::f16 ? 0x1p-10 : 0x1p-7;
  const double rounding = ir::is_half(type) ? step * finite_magnitude(a) : 0;
  return std::abs(a - b) <= rounding + scale * (type == ir::Type::f64 ? 1e-12 : 1e-4);
}

std::unique_ptr<TrackedMemory> copy_of(const backend::BufferArgument& buffer) {
  auto copy = std::make_unique<TrackedMemory>(ir::padded_bytes(buffer.bytes));
  std::copy_n(runtime::host_address(buffer), buffer.bytes, copy->data());
  const Mark* const marks = marks_at(buffer.memory, buffer.offset);
  for (std::int64_t k = 0; k < buffer.bytes; ++k) {
    if (marks == nullptr || marks[k] != Mark::unwritten) copy->marks()[k] = Mark::written;
  }
  return copy;
}

}  // namespace

std::shared_ptr<const SecondTrace> SecondTrace::make(const trace::TracedKernel& first,
                                                     const backend::Tracer& tracer,
                                                     const Traits& traits) {
  const auto message_room = [](const trace::TracedKernel& traced) {
    return traced.messages.empty() ? 0 : trace::message_words(traced.messages);
  };
  try {
    trace::TracedKernel second = tracer(traits);
    if (message_room(second) > message_room(first)) return nullptr;
    return std::make_shared<SecondTrace>(
        SecondTrace{std::move(second.function), traits.subgroup_width, first.buffers.size()});
  } catch (const UsageError& error) {
    throw FindingError(
        fmt::format("{} (with subgroups of {})", error.what(), traits.subgroup_width));
  }
}

SecondRun::SecondRun(const SecondTrace& trace, const backend::Dispatch& dispatch)
    : trace_(trace),
      buffers_(dispatch.buffers.begin(), dispatch.buffers.end()),
      scalars_(dispatch.scalars.begin(), dispatch.scalars.end()),
      copies_(buffers_.size()) {
  for (const ir::Memory& memory : trace.function.memories) {
    if (memory.space != ir::Space::global || memory.access == ir::Access::read) continue;
    backend::BufferArgument& buffer = buffers_[memory.argument];
    if (buffer.bytes == 0) continue;
    copies_[memory.argument] = copy_of(buffer);
    buffer.memory = copies_[memory.argument].get();
    buffer.offset = 0;
  }
}

void SecondRun::compare_with(const Frame& first) {
  backend::Dispatch dispatch{.buffers = buffers_, .scalars = scalars_};
  const auto covers = trace_.function.group.value_or(ir::GroupShape{}).covers;
  for (std::size_t d = 0; d < 3; ++d) {
    dispatch.count[d] = (scalars_[ir::slot::extent + d] + covers[d] - 1) / covers[d];
    scalars_[ir::slot::group_count + d] = dispatch.count[d];
  }
  Frame frame(trace_.function, dispatch, trace_.subgroup_width);
  ExchangeMeter meter(frame);
  try {
    interpret(frame, {make_inspector(frame).get(), &meter});
  } catch (const FindingError& finding) {
    throw FindingError(
        fmt::format("{} (with subgroups of {})", finding.what(), trace_.subgroup_width));
  }
  for (std::size_t argument = 0; argument < trace_.buffer_count; ++argument) {
    if (copies_[argument]) compare_buffer(first, argument, meter.largest());
  }
}

void SecondRun::compare_buffer(const Frame& first, std::size_t argument,
                               double largest_exchanged) const {
  const backend::BufferArgument& buffer = first.dispatch.buffers[argument];
  const std::byte* const expected = runtime::host_address(buffer);
  TrackedMemory& copy = *copies_[argument];
  if (std::memcmp(expected, copy.data(), buffer.bytes) == 0) return;
  const auto for_each_number = [&](auto visit) {
    for (std::int64_t offset = 0; offset < buffer.bytes;) {
      const ir::Type type = type_marked(copy.marks()[offset]);
      if (!buffer.is_gap(offset)) visit(offset, type, number_at(expected + offset, type));
      offset += ir::size_of(type);
    }
  };
  double scale = largest_exchanged;
  for_each_number([&](std::int64_t /*offset*/, ir::Type type, double number) {
    if (ir::is_float(type)) scale = std::max(scale, finite_magnitude(number));
  });
  for_each_number([&](std::int64_t offset, ir::Type type, double number) {
    const double other = number_at(copy.data() + offset, type);
    if (agree(number, other, type, scale)) return;
    report(first.function.where,
           fmt::format("the result depends on the subgroup width: {} number {} of buffer argument "
                       "{} is {} with subgroups of {}, and {} with subgroups of {}",
                       ir::is_float(type) ? ir::name_of(type) : "byte", offset / ir::size_of(type),
                       argument + 1, number, first.subgroup_width, other, trace_.subgroup_width));
  });
}

}  // namespace crosslane::check
