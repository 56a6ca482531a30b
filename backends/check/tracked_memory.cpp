#include "backends/check/tracked_memory.hpp"

#include "backends/check/frame.hpp"

#include <algorithm>

namespace crosslane::check {
namespace {

class TrackingQueue final : public backend::Queue {
 public:
  explicit TrackingQueue(std::unique_ptr<backend::Queue> queue) : queue_(std::move(queue)) {}

  void launch(backend::Program& program, const backend::Dispatch& dispatch) override {
    queue_->launch(program, dispatch);
  }
  std::unique_ptr<backend::Event> record() override { return queue_->record(); }
  void wait(backend::Event& event) override { queue_->wait(event); }
  void finish() override { queue_->finish(); }

  void copy(const backend::Transfer& transfer) override {
    queue_->copy(transfer);
    Mark* const to = marks_at(transfer.to.memory, transfer.to.offset);
    const Mark* const from = marks_at(transfer.from.memory, transfer.from.offset);
    if (to == nullptr) return;
    for (std::int64_t row = 0; row < transfer.rows; ++row) {
      Mark* const first = to + row * transfer.to.pitch;
      if (from == nullptr) {
        std::fill_n(first, transfer.row_bytes, Mark::written);
      } else {
        std::copy_n(from + row * transfer.from.pitch, transfer.row_bytes, first);
      }
    }
  }

 private:
  std::unique_ptr<backend::Queue> queue_;
};

}  // namespace

TrackedMemory::TrackedMemory(std::int64_t bytes)
    : HostMemory(runtime::allocate_host(bytes)), marks_(bytes, Mark::unwritten) {
  std::fill_n(data(), bytes, unwritten_byte);
}

Mark* marks_at(backend::Memory* memory, std::int64_t offset) {
  auto* const tracked = dynamic_cast<TrackedMemory*>(memory);
  return tracked == nullptr ? nullptr : tracked->marks() + offset;
}

std::unique_ptr<backend::Queue> track_copies(std::unique_ptr<backend::Queue> queue) {
  return std::make_unique<TrackingQueue>(std::move(queue));
}

}  // namespace crosslane::check
