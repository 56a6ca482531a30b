#include "backends/vulkan/driver.hpp"
#include "backends/vulkan/glsl/spirv.hpp"
#include "backends/vulkan/pipeline.hpp"
#include "backends/vulkan/queue.hpp"
#include "backends/vulkan/trials.hpp"

namespace crosslane::vulkan {
namespace {

class VulkanDevice final : public backend::Device {
 public:
  explicit VulkanDevice(std::shared_ptr<Context> context)
      : Device(context->adapter().target([this](ir::Type type) { return arithmetic_of(type); })),
        context_(std::move(context)) {}

  std::unique_ptr<backend::Memory> allocate(std::int64_t bytes) override {
    return std::make_unique<Block>(*context_, bytes, Block::Home::device);
  }

  std::shared_ptr<void> allocate_pinned(std::int64_t bytes) override {
    return pinned_.allocate(*context_, bytes);
  }

  [[nodiscard]] bool copies_slowly(const void* /*host*/) const override { return true; }

  std::unique_ptr<backend::Queue> new_queue() override {
    return make_queue(*context_, context_->next_engine(), pinned_);
  }

  std::unique_ptr<backend::Program> load(const ir::Function& lowered,
                                         const std::string& binary) override {
    const auto upload = [&](Block& table, const std::string& contents) {
      const std::scoped_lock lock(own_mutex_);
      auto* const bytes = reinterpret_cast<std::byte*>(const_cast<char*>(contents.data()));
      own_queue().copy({{.memory = &table}, {.host = bytes}, std::ssize(contents)});
      own_queue().finish();
    };
    return std::make_unique<Pipeline>(*context_, lowered, binary, upload);
  }

 private:
  /// For tables and trials. It needs the lock.
  backend::Queue& own_queue() {
    if (!own_queue_) own_queue_ = make_queue(*context_, context_->first_engine(), pinned_);
    return *own_queue_;
  }

  Arithmetic arithmetic_of(ir::Type type) {
    const std::scoped_lock lock(own_mutex_);
    std::optional<Arithmetic>& known = tried_[type == ir::Type::f64 ? 1 : 0];
    if (!known)
      known = try_arithmetic(type, *this, own_queue(), *context_->adapter().target().compiler);
    return *known;
  }

  std::shared_ptr<Context> context_;
  PinnedBlocks pinned_;
  std::mutex own_mutex_;
  std::unique_ptr<backend::Queue> own_queue_;
  std::array<std::optional<Arithmetic>, 2> tried_;
};

}  // namespace

std::vector<DeviceInfo> usable_devices() {
  std::vector<DeviceInfo> found;
  for (const Adapter& adapter : find_adapters()) found.push_back(adapter.target().description.info);
  require_shaderc();
  return found;
}

std::unique_ptr<backend::Device> open_device(int index) {
  // Logical devices are slow to start, and some drivers grant only a few.
  struct Started {
    std::mutex mutex;
    std::map<VkPhysicalDevice, std::weak_ptr<Context>> contexts;
  };
  static auto& started = detail::lasting_new<Started>();
  Adapter adapter = find_adapters().at(static_cast<std::size_t>(index));
  const std::scoped_lock lock(started.mutex);
  std::weak_ptr<Context>& known = started.contexts[adapter.handle];
  std::shared_ptr<Context> context = known.lock();
  if (!context) known = context = std::make_shared<Context>(std::move(adapter));
  return std::make_unique<VulkanDevice>(std::move(context));
}

}  // namespace crosslane::vulkan
