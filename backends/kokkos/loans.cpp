#include "backends/kokkos/loans.hpp"

#include <fmt/core.h>

#include <utility>

namespace crosslane::kokkos {
namespace {

class BorrowedQueue final : public backend::Queue {
 public:
  BorrowedQueue(Space space, std::shared_ptr<backend::Queue> queue)
      : space_(std::move(space)), queue_(std::move(queue)) {}

  void launch(backend::Program& program, const backend::Dispatch& dispatch) override {
    living().launch(program, dispatch);
  }
  void copy(const backend::Transfer& transfer) override { living().copy(transfer); }
  std::unique_ptr<backend::Event> record() override { return living().record(); }
  void wait(backend::Event& event) override { living().wait(event); }
  void* native() override { return living().native(); }

  void finish() override {
    if (space_->is_alive()) queue_->finish();
  }

 private:
  backend::Queue& living() {
    require_alive(space_);
    return *queue_;
  }

  Space space_;
  std::shared_ptr<backend::Queue> queue_;
};

}  // namespace

std::shared_ptr<Loans> Loans::from(Space space) {
  const auto loans = std::make_shared<Loans>();
  loans->space_ = std::move(space);
  loans->space_->at_finalize([held = std::weak_ptr(loans)] {
    if (const auto left = held.lock()) left->repay_all();
  });
  return loans;
}

std::shared_ptr<void> Loans::allocate(std::int64_t bytes) {
  require_alive(space_);
  const auto size = static_cast<std::size_t>(bytes);
  void* memory = nullptr;
  try {
    memory = space_->allocate(size);
  } catch (const std::exception& error) {
    throw OutOfMemoryError(fmt::format("kokkos:0 is out of memory: {} bytes were asked for ({})",
                                       bytes, error.what()));
  }
  return borrow(memory, [this, memory, size] {
    try {
      space_->deallocate(memory, size);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // A failed GPU takes no memory back.
    }
  });
}

std::unique_ptr<backend::Queue> Loans::hold(std::unique_ptr<backend::Queue> queue) {
  require_alive(space_);
  backend::Queue* const held = queue.release();
  return std::make_unique<BorrowedQueue>(
      space_, std::static_pointer_cast<backend::Queue>(borrow(held, [held] { delete held; })));
}

std::shared_ptr<void> Loans::borrow(void* thing, std::function<void()> give_back) {
  {
    const std::scoped_lock lock(mutex_);
    open_[thing] = std::move(give_back);
  }
  return {thing, [loans = shared_from_this()](void* dropped) { loans->repay(dropped); }};
}

void Loans::repay(void* thing) {
  const std::scoped_lock lock(mutex_);
  if (const auto loan = open_.extract(thing)) loan.mapped()();
}

void Loans::repay_all() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [thing, give_back] : std::exchange(open_, {})) give_back();
}

}  // namespace crosslane::kokkos
