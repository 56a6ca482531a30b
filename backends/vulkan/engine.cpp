#include "backends/vulkan/engine.hpp"

#include "backends/vulkan/context.hpp"

#include <utility>

namespace crosslane::vulkan {
namespace {

constexpr VkPipelineStageFlags our_stages =
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkAccessFlags our_writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;

void show_writes(VkCommandBuffer buffer, VkPipelineStageFlags stages, VkAccessFlags accesses) {
  const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, our_writes, accesses};
  vk().CmdPipelineBarrier(buffer, our_stages, stages, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

}  // namespace

bool Ticket::has_passed() const { return engine == nullptr || engine->has_done(batch); }

void Ticket::wait() const {
  if (engine == nullptr) return;
  engine->hurry(batch);
  require(engine->wait_for(batch), "the device's work");
  engine->context_.confirm_work();
}

Engine::Engine(Context& context, std::uint32_t index) : context_(context) {
  const std::uint32_t family = context.adapter().queue_family;
  vk().GetDeviceQueue(context.device(), family, index, &queue_);
  const VkSemaphoreTypeCreateInfo counting{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                           .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  timeline_ = context.make(vk().CreateSemaphore, vk().DestroySemaphore,
                           {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &counting},
                           timeline_owner_, "making a queue");
  pool_ = context.make(vk().CreateCommandPool, vk().DestroyCommandPool,
                       {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                        .queueFamilyIndex = family},
                       pool_owner_, "making a queue");
}

Engine::~Engine() {
  std::unique_lock lock(mutex_);
  is_closing_ = true;
  lock.unlock();
  opened_.notify_one();
  if (submitter_.joinable()) submitter_.join();
}

void Engine::order_on_device(VkCommandBuffer buffer) {
  show_writes(buffer, our_stages,
              our_writes | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT);
}

void Engine::show_to_host(VkCommandBuffer buffer) {
  show_writes(buffer, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

Ticket Engine::run(Start start, const Record& record) {
  constexpr int full_batch = 32;
  const std::scoped_lock lock(mutex_);
  const bool is_urgent = start == Start::now || (open_ == nullptr && has_done(submitted_));
  const Ticket ticket = append(record);
  is_urgent || open_commands_ >= full_batch ? submit() : submit_soon();
  return ticket;
}

Engine::Mark Engine::mark(const Record& record) {
  const std::scoped_lock lock(mutex_);
  const bool is_first = open_ == nullptr;
  const Ticket itself = append(record);
  is_first ? submit_soon() : submit();
  return {{this, submitted_}, itself};
}

Ticket Engine::follow(const Ticket& ticket) {
  if (ticket.engine == this) return ticket;
  // What is waited for is thus always under way, and two engines cannot wait for each other.
  ticket.engine->hurry(ticket.batch);
  const std::scoped_lock lock(mutex_);
  submit();
  const Ticket next = append([](VkCommandBuffer) {});
  awaited_ = ticket;
  submit_soon();
  return next;
}

void Engine::confirm() {
  const std::scoped_lock lock(mutex_);
  const std::uint64_t done = batches_done();
  if (done <= confirmed_) return;
  const bool is_idle = open_ == nullptr && done == submitted_;
  append([](VkCommandBuffer) {});
  submit();
  confirmed_ = is_idle ? submitted_ : done;
}

void Engine::drain() noexcept {
  std::unique_lock lock(mutex_);
  try {
    submit();
  } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): the earlier batches still count.
  }
  const std::uint64_t last = submitted_;
  lock.unlock();
  try {
    static_cast<void>(wait_for(last));
  } catch (const UnavailableError&) {  // NOLINT(bugprone-empty-catch): nothing will be destroyed.
  }
}

std::uint64_t Engine::batches_done() const {
  std::uint64_t done = 0;
  require(vk().GetSemaphoreCounterValue(context_.device(), timeline_, &done), "the device's work");
  return done;
}

VkResult Engine::wait_for(std::uint64_t batch) const {
  const VkSemaphoreWaitInfo awaited{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                    .semaphoreCount = 1,
                                    .pSemaphores = &timeline_,
                                    .pValues = &batch};
  return vk().WaitSemaphores(context_.device(), &awaited, UINT64_MAX);
}

void Engine::hurry(std::uint64_t batch) {
  const std::scoped_lock lock(mutex_);
  if (batch > submitted_) submit();
}

void Engine::submit_late_batches() {
  constexpr std::chrono::microseconds patience{100};
  std::unique_lock lock(mutex_);
  while (true) {
    opened_.wait(lock, [&] { return is_closing_ || open_ != nullptr; });
    const std::uint64_t seen = submitted_;
    if (opened_.wait_for(lock, patience, [&] { return is_closing_; })) return;
    try {
      const auto delay = delay_ending();
      if (submitted_ == seen) submit();
    } catch (const DeviceError&) {
      return;  // The program's next call gets `failure_`.
    }
  }
}

Ticket Engine::append(const Record& record) {
  if (failure_) std::rethrow_exception(failure_);
  if (open_ == nullptr) open_batch();
  order_on_device(open_);
  record(open_);
  ++open_commands_;
  return {this, submitted_ + 1};
}

void Engine::open_batch() {
  // The host gets no further ahead of the device than this.
  constexpr std::size_t most_under_way = 64;
  const std::uint64_t oldest = submitted_ + 1 - used_.size();
  if (used_.size() >= most_under_way) require(wait_for(oldest), "the device's work");
  VkCommandBuffer buffer = nullptr;
  if (!used_.empty() && has_done(oldest)) {
    buffer = used_.front();
    used_.pop_front();
  } else {
    const VkCommandBufferAllocateInfo request{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool_,
        .commandBufferCount = 1};
    require(vk().AllocateCommandBuffers(context_.device(), &request, &buffer), "recording work");
  }
  const VkCommandBufferBeginInfo once{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  require(vk().BeginCommandBuffer(buffer, &once), "recording work");
  open_ = buffer;
  open_commands_ = 0;
}

void Engine::submit() {
  if (failure_) std::rethrow_exception(failure_);
  if (open_ == nullptr) return;
  VkCommandBuffer buffer = std::exchange(open_, nullptr);
  const Ticket awaited = std::exchange(awaited_, {});
  const std::uint32_t waits = awaited.engine != nullptr ? 1 : 0;
  const VkPipelineStageFlags held_back = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const std::uint64_t batch = submitted_ + 1;
  const VkTimelineSemaphoreSubmitInfo counts{
      .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
      .waitSemaphoreValueCount = waits,
      .pWaitSemaphoreValues = &awaited.batch,
      .signalSemaphoreValueCount = 1,
      .pSignalSemaphoreValues = &batch};
  const VkSubmitInfo work{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &counts,
                          .waitSemaphoreCount = waits,
                          .pWaitSemaphores = waits > 0 ? &awaited.engine->timeline_ : nullptr,
                          .pWaitDstStageMask = &held_back,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &buffer,
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &timeline_};
  try {
    require(vk().EndCommandBuffer(buffer), "recording work");
    require(vk().QueueSubmit(queue_, 1, &work, nullptr), "starting the device's work");
  } catch (const DeviceError&) {
    failure_ = std::current_exception();
    throw;
  }
  submitted_ = batch;
  used_.push_back(buffer);
  if (batch == 1) watch_for_ending();
}

void Engine::submit_soon() {
  if (!submitter_.joinable()) submitter_ = std::thread([this] { submit_late_batches(); });
  if (open_commands_ == 1) opened_.notify_one();
}

}  // namespace crosslane::vulkan
