#include "backends/vulkan/pipeline.hpp"

#include "backends/vulkan/glsl/passes.hpp"

#include <cstring>
#include <limits>

namespace crosslane::vulkan {

Pipeline::Pipeline(Context& context, const ir::Function& lowered, const std::string& binary,
                   const std::function<void(Block&, const std::string&)>& upload)
    : context_(context),
      arguments_(arguments_of(lowered, context.adapter().features.push_constant_bytes)),
      buffer_numbers_(lowered.memories.size()),
      tables_(lowered.memories.size()) {
  for (const Arguments::Address& address : arguments_.addresses) {
    const ir::Memory& memory = lowered.memories[address.memory];
    buffer_numbers_[address.memory] = memory.argument;
    is_watched_ |= memory.argument == watch_argument;
    if (memory.space != ir::Space::constant) continue;
    auto& table = tables_[address.memory];
    table = std::make_unique<Block>(context, ir::padded_bytes(memory.bytes), Block::Home::device);
    upload(*table, memory.contents);
  }
  const double items = lowered.group.value_or(ir::GroupShape{}).items();
  ir::for_each_statement(lowered.body, [&](const ir::Statement& statement) {
    group_steps_ += statement.is_loop() ? std::numeric_limits<double>::infinity() : items;
  });
  create(lowered, binary);
}

bool Pipeline::is_brief(const backend::Dispatch& dispatch) const {
  constexpr double few_steps = 1 << 24;
  double steps = group_steps_;
  for (const std::int64_t groups : dispatch.count) steps *= static_cast<double>(groups);
  return steps <= few_steps;
}

void Pipeline::create(const ir::Function& lowered, const std::string& binary) {
  std::vector<std::uint32_t> words(binary.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), binary.data(), std::span(words).size_bytes());
  Owner module_owner;
  VkComputePipelineCreateInfo request{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = context_.make(vk().CreateShaderModule, vk().DestroyShaderModule,
                                        {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = std::span(words).size_bytes(),
                                         .pCode = words.data()},
                                        module_owner, "loading the kernel"),
                .pName = "main"},
      .layout = context_.layout()};
  const Adapter& adapter = context_.adapter();
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT width{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO_EXT,
      .requiredSubgroupSize = static_cast<std::uint32_t>(adapter.info.traits.subgroup_width)};
  if (uses_subgroups(lowered)) {
    request.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT;
    if (adapter.has_several_widths) extend(request.stage, width);
  }
  require(vk().CreateComputePipelines(context_.device(), nullptr, 1, &request, nullptr, &handle_),
          "compiling the kernel for the device");
  owner_ = context_.own(handle_, vk().DestroyPipeline);
  watch_for_ending();
}

std::vector<std::byte> Pipeline::pack(const backend::Dispatch& dispatch, const Block* watch) const {
  const auto address_of = [&](std::uint32_t memory) -> std::uint64_t {
    if (tables_[memory]) return tables_[memory]->address();
    if (buffer_numbers_[memory] == watch_argument) return watch->address();
    const backend::BufferArgument& buffer = dispatch.buffers[buffer_numbers_[memory]];
    if (buffer.memory == nullptr) return 0;
    return static_cast<const Block*>(buffer.memory)->address() + buffer.offset;
  };
  std::vector<std::byte> block(arguments_.bytes);
  for (const auto [memory, offset] : arguments_.addresses) {
    const std::uint64_t address = address_of(memory);
    std::memcpy(&block[offset], &address, sizeof(address));
  }
  for (const auto [slot, type, offset] : arguments_.scalars) {
    const std::uint64_t bits = ir::normalize(type, dispatch.scalars[slot]);
    std::memcpy(&block[offset], &bits, argument_bytes(type));
  }
  return block;
}

}  // namespace crosslane::vulkan
