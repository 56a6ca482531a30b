#pragma once

#include "backends/vulkan/api.hpp"

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace crosslane::vulkan {

class Context;
class Engine;

/// A point in the work of an engine. The default has passed.
struct Ticket {
  Engine* engine = nullptr;
  std::uint64_t batch = 0;

  [[nodiscard]] bool has_passed() const;
  void wait() const;
};

/// One of the device's queues, on which each command sees what the earlier ones wrote. Any thread
/// may call it.
///
/// A submission costs the host and the device some ten microseconds each. So commands that would
/// have to wait anyway gather in a batch, which a thread submits shortly if nothing else does.
class Engine {
 public:
  using Record = std::function<void(VkCommandBuffer)>;
  enum class Start : std::uint8_t { now, now_if_idle };

  /// The tickets of a command that does no work: of all before it, and of itself.
  struct Mark {
    Ticket before, itself;
  };

  Engine(Context& context, std::uint32_t index);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  Ticket run(Start start, const Record& record);
  /// Waiting for the result's `before` waits for no later work.
  Mark mark(const Record& record);
  /// Holds later commands back until `ticket` has passed.
  Ticket follow(const Ticket& ticket);
  /// Throws if a watchdog ended work that counts as done. With amdgpu a wait for such work
  /// succeeds, and only the next submission fails.
  void confirm();
  /// For destructors: a failed device does no more work, so that is no error here.
  void drain() noexcept;

  static void order_on_device(VkCommandBuffer buffer);
  static void show_to_host(VkCommandBuffer buffer);

 private:
  friend struct Ticket;

  [[nodiscard]] std::uint64_t batches_done() const;
  [[nodiscard]] bool has_done(std::uint64_t batch) const { return batches_done() >= batch; }
  [[nodiscard]] VkResult wait_for(std::uint64_t batch) const;
  void hurry(std::uint64_t batch);
  void submit_late_batches();

  // These need the lock.
  Ticket append(const Record& record);
  void open_batch();
  void submit();
  void submit_soon();

  Context& context_;
  VkQueue queue_ = nullptr;
  Owner timeline_owner_, pool_owner_;
  /// Counts the batches that are done.
  VkSemaphore timeline_ = nullptr;
  VkCommandPool pool_ = nullptr;

  std::mutex mutex_;
  std::uint64_t submitted_ = 0;
  std::uint64_t confirmed_ = 0;
  /// The buffers of the latest batches, oldest first.
  std::deque<VkCommandBuffer> used_;
  VkCommandBuffer open_ = nullptr;
  int open_commands_ = 0;
  Ticket awaited_;
  /// A batch that could not be submitted is lost, and so is all that follows it.
  std::exception_ptr failure_;

  std::condition_variable opened_;
  bool is_closing_ = false;
  std::thread submitter_;
};

}  // namespace crosslane::vulkan
