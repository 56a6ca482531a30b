#include "core/models/pipelines/tape.hpp"

#include "core/models/pipelines/kernels.hpp"

#include <algorithm>
#include <utility>

namespace crosslane::detail::flow {

RawView allocate_items(const Device& device, const ItemType& type, std::int64_t count) {
  const auto bytes = static_cast<std::int64_t>(type.bytes);
  RawView view = device.buffer<std::uint8_t>(std::min(count, unbounded / bytes) * bytes).raw();
  view.element_bytes = type.bytes;
  view.extents[0] = count;
  return view;
}

RawView upload_items(const Device& device, const ItemType& type, std::int64_t count,
                     std::span<const std::byte> last) {
  RawView view = allocate_items(device, type, count);
  if (count == 0) return view;
  std::vector<std::byte> bytes(count * type.bytes);
  std::ranges::copy_backward(last, bytes.end());
  view.write(bytes);
  return view;
}

Tape::Tape(Device device, const Channel& channel, std::int64_t history)
    : device_(std::move(device)),
      type_(channel.type),
      history_(upload_items(device_, *type_, align_up(history), channel.prefix)),
      memory_(allocate_items(device_, *type_, 0)) {}

void Tape::start(const Queue& queue) {
  loan_.reset();
  // An input that came in one chunk has left the history where it was.
  has_history_ = has_history_ && base_ == -history_.size();
  base_ = kept_ = end_ = -history_.size();
  extend(queue, 0);
  if (!has_history_) queue.copy(AnyView(own(base_, 0)), AnyView(history_));
  has_history_ = true;
}

void Tape::extend(const Queue& queue, std::int64_t end) {
  if (end <= end_) return;
  if (end - base_ > memory_.size()) {
    const RawView live = own(kept_, end_);
    const bool had_history = std::exchange(has_history_, false);
    // With so much room, items that slide to the start do not land on themselves.
    const std::int64_t wanted = end - kept_ + live.size();
    if (wanted > memory_.size())
      memory_ = allocate_items(device_, *type_, wanted + wanted / 8 + 64);
    base_ = kept_;
    queue.copy(AnyView(own(kept_, end_)), AnyView(live));
    has_history_ = had_history;
  }
  end_ = end;
}

void Tape::borrow(const RawView& view, std::int64_t first) {
  loan_ = view;
  // An empty view may have no type.
  loan_->element_bytes = type_->bytes;
  loan_first_ = first;
}

void Tape::end_loan(const Queue& queue, bool keep) {
  if (loan_ && keep) copy_from_loan(queue, loan_first_ + loan_->size());
  loan_.reset();
}

RawView Tape::view(const Queue& queue, std::int64_t first, std::int64_t end) {
  if (loan_ && first >= loan_first_) return loan_->block({first - loan_first_, 0, 0}, end - first);
  if (loan_) copy_from_loan(queue, end);
  return own(first, end);
}

void Tape::drop_before(std::int64_t first) {
  kept_ = std::max(kept_, align_down(first));
  if (kept_ >= end_) base_ = end_ = kept_;
}

std::int64_t Tape::memory_bytes() const {
  return (history_.size() + memory_.size()) * static_cast<std::int64_t>(type_->bytes);
}

RawView Tape::own(std::int64_t first, std::int64_t end) const {
  return memory_.block({first - base_, 0, 0}, end - first);
}

void Tape::copy_from_loan(const Queue& queue, std::int64_t end) {
  const std::int64_t first = end_;
  if (end <= first) return;
  extend(queue, end);
  queue.copy(AnyView(own(first, end)), AnyView(view(queue, first, end)));
}

}  // namespace crosslane::detail::flow
