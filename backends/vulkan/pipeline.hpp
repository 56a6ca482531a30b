#pragma once

#include "backends/vulkan/glsl/arguments.hpp"
#include "backends/vulkan/memory.hpp"

#include <atomic>
#include <functional>

namespace crosslane::vulkan {

class Pipeline final : public backend::Program {
 public:
  /// `upload` takes the kernel's tables to the device.
  Pipeline(Context& context, const ir::Function& lowered, const std::string& binary,
           const std::function<void(Block&, const std::string&)>& upload);
  ~Pipeline() override { context_.wait_for_all(); }

  [[nodiscard]] VkPipeline handle() const { return handle_; }
  [[nodiscard]] bool pushes_arguments() const { return arguments_.are_pushed; }
  /// Whether it takes a `Watch`.
  [[nodiscard]] bool is_watched() const { return is_watched_; }
  /// Whether the launch is sure to take no more than milliseconds, on the smallest GPU.
  [[nodiscard]] bool is_brief(const backend::Dispatch& dispatch) const;
  /// True at the first call only.
  [[nodiscard]] bool take_first_launch() { return !was_launched_.exchange(true); }
  /// The shader's block of arguments.
  [[nodiscard]] std::vector<std::byte> pack(const backend::Dispatch& dispatch,
                                            const Block* watch) const;

 private:
  void create(const ir::Function& lowered, const std::string& binary);

  Context& context_;
  Arguments arguments_;
  /// By memory: its place among the launch's buffers, or its table.
  std::vector<std::uint32_t> buffer_numbers_;
  std::vector<std::unique_ptr<Block>> tables_;
  bool is_watched_ = false;
  std::atomic<bool> was_launched_ = false;
  /// The statements that the items of a group run; infinite with a loop.
  double group_steps_ = 0;
  Owner owner_;
  VkPipeline handle_ = nullptr;
};

}  // namespace crosslane::vulkan
