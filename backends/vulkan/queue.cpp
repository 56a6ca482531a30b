#include "backends/vulkan/queue.hpp"

#include "backends/vulkan/copier.hpp"
#include "backends/vulkan/glsl/passes.hpp"
#include "backends/vulkan/pipeline.hpp"

#include <fmt/core.h>

#include <cstring>

namespace crosslane::vulkan {
namespace {

class StampEvent final : public backend::Event {
 public:
  StampEvent(Context& context, Engine& engine) : context_(context), stamp_(context.take_stamp()) {
    const Engine::Mark mark = engine.mark([&](VkCommandBuffer buffer) {
      if (clock_bits() == 0) return;
      vk().CmdResetQueryPool(buffer, stamp_.pool, stamp_.index, 1);
      vk().CmdWriteTimestamp(buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, stamp_.pool,
                             stamp_.index);
    });
    happened_ = mark.before;
    stamp_.written = mark.itself;
  }
  ~StampEvent() override { context_.give_back(stamp_); }

  [[nodiscard]] const Ticket& ticket() const { return happened_; }
  void wait() override { happened_.wait(); }

  double seconds_since(const Event& earlier) override {
    if (clock_bits() == 0) throw UnavailableError("the device has no clock (timestampValidBits)");
    // The clock wraps around.
    const std::uint32_t spare = 64 - clock_bits();
    const std::uint64_t difference = ticks() - static_cast<const StampEvent&>(earlier).ticks();
    return 1e-9 * context_.adapter().limits.timestampPeriod *
           static_cast<double>(static_cast<std::int64_t>(difference << spare) >> spare);
  }

 private:
  [[nodiscard]] std::uint32_t clock_bits() const {
    return context_.adapter().queues.timestampValidBits;
  }

  [[nodiscard]] std::uint64_t ticks() const {
    stamp_.written.wait();
    std::uint64_t value = 0;
    require(vk().GetQueryPoolResults(context_.device(), stamp_.pool, stamp_.index, 1, sizeof(value),
                                     &value, sizeof(value),
                                     VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
            "reading the device's clock");
    return value;
  }

  Context& context_;
  Stamp stamp_;
  Ticket happened_;
};

class CommandQueue final : public backend::Queue {
 public:
  CommandQueue(Context& context, Engine& engine, const PinnedBlocks& pinned)
      : context_(context), pinned_(pinned), engine_(engine), copier_(context, engine) {}

  void launch(backend::Program& program, const backend::Dispatch& dispatch) override {
    auto& pipeline = static_cast<Pipeline&>(program);
    if (pipeline.is_watched()) reset_watch();
    const std::vector<std::byte> arguments = pipeline.pack(dispatch, watch_.get());
    if (!pipeline.pushes_arguments()) make_room_for(arguments);
    // A watchdog times a whole batch, so a launch that may be long ends its batch.
    const bool may_gather = !context_.adapter().has_watchdog() || pipeline.is_brief(dispatch);
    const auto start = may_gather ? Engine::Start::now_if_idle : Engine::Start::now;
    last_ = engine_.run(start, [&](VkCommandBuffer buffer) {
      vk().CmdBindPipeline(buffer, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle());
      pipeline.pushes_arguments() ? push(buffer, arguments) : pass_in_memory(buffer, arguments);
      const auto groups = [&](std::size_t d) {
        return static_cast<std::uint32_t>(dispatch.count[d]);
      };
      vk().CmdDispatch(buffer, groups(0), groups(1), groups(2));
      if (pipeline.is_watched()) Engine::show_to_host(buffer);
    });
    if (context_.adapter().features.driver == Driver::llvmpipe && pipeline.take_first_launch()) {
      // It compiles only now, in a thread that the end of the program would not wait for.
      last_.wait();
      watch_for_ending();
    }
    if (pipeline.is_watched()) require_whole_loops();
  }

  void copy(const backend::Transfer& transfer) override {
    last_ = copier_.copy({pinned_.resolved(transfer.to), pinned_.resolved(transfer.from),
                          transfer.row_bytes, transfer.rows});
  }

  std::unique_ptr<backend::Event> record() override {
    return std::make_unique<StampEvent>(context_, engine_);
  }

  void wait(backend::Event& event) override {
    const Ticket next = engine_.follow(static_cast<StampEvent&>(event).ticket());
    if (next.batch > last_.batch) last_ = next;
  }

  void finish() override { last_.wait(); }

 private:
  void push(VkCommandBuffer buffer, std::span<const std::byte> bytes) const {
    if (bytes.empty()) return;
    vk().CmdPushConstants(buffer, context_.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                          static_cast<std::uint32_t>(bytes.size()), bytes.data());
  }

  void make_room_for(std::span<const std::byte> arguments) {
    constexpr std::int64_t largest_update = 65536;
    if (std::ssize(arguments) > largest_update) {
      throw UsageError(fmt::format("the kernel has {} bytes of arguments; the limit is {}",
                                   arguments.size(), largest_update));
    }
    if (!arguments_)
      arguments_ = std::make_unique<Block>(context_, largest_update, Block::Home::device);
  }

  void pass_in_memory(VkCommandBuffer buffer, std::span<const std::byte> arguments) const {
    vk().CmdUpdateBuffer(buffer, arguments_->buffer(), 0, arguments.size(), arguments.data());
    Engine::order_on_device(buffer);
    const std::uint64_t address = arguments_->address();
    push(buffer, std::as_bytes(std::span(&address, 1)));
  }

  void reset_watch() {
    if (!watch_) watch_ = std::make_unique<Block>(context_, sizeof(Watch), Block::Home::host);
    const Watch fresh;
    std::memcpy(watch_->mapped(), &fresh, sizeof(fresh));
  }

  void require_whole_loops() {
    last_.wait();
    Watch seen;
    std::memcpy(&seen, watch_->mapped(), sizeof(seen));
    if (seen.was_cut_short == 0) return;
    throw UnavailableError(fmt::format(
        "Mesa's CPU device ends an item's loops after {} turns in all, so the results are "
        "incomplete; use a smaller size, or the backend openmp",
        llvmpipe_turns));
  }

  Context& context_;
  const PinnedBlocks& pinned_;
  Engine& engine_;
  Ticket last_;
  Copier copier_;
  std::unique_ptr<Block> arguments_, watch_;
};

}  // namespace

std::unique_ptr<backend::Queue> make_queue(Context& context, Engine& engine,
                                           const PinnedBlocks& pinned) {
  return std::make_unique<CommandQueue>(context, engine, pinned);
}

}  // namespace crosslane::vulkan
