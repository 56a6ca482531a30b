// A graph that repeats its work without the host, until a flag on the device is set.

#include "backends/cuda/driver.hpp"

namespace crosslane::cuda {
namespace {

/// Only a kernel can set a graph's condition, and only with a function that the driver provides.
constexpr const char* end_of_turn = R"(
.version 7.0
.target sm_50
.address_size 64
.extern .func cudaGraphSetConditional(.param .b64 condition, .param .b32 value);
.visible .entry xl_end_turn(.param .u64 condition, .param .u64 flag, .param .u64 turns_left) {
  .reg .b64 %handle, %place, %left;
  .reg .b32 %word;
  .reg .pred %is_over;
  ld.param.u64 %place, [flag];
  ld.u32 %word, [%place];
  ld.param.u64 %place, [turns_left];
  ld.u64 %left, [%place];
  sub.s64 %left, %left, 1;
  st.u64 [%place], %left;
  setp.ne.u32 %is_over, %word, 0;
  setp.eq.or.s64 %is_over, %left, 0, %is_over;
  selp.u32 %word, 0, 1, %is_over;
  ld.param.u64 %handle, [condition];
  {
    .param .b64 which;
    .param .b32 goes_on;
    st.param.b64 [which], %handle;
    st.param.b32 [goes_on], %word;
    call.uni cudaGraphSetConditional, (which, goes_on);
  }
  ret;
}
)";

}  // namespace

Status Driver::begin_loop(cuda_hip::Stream* stream, cuda_hip::LoopAddresses end,
                          cuda_hip::OpenLoop* loop) const {
  if (own.add_node == nullptr) return cuda_hip::status::not_supported;
  LoopNode node;
  CUgraphNode_st* added = nullptr;
  cuda_hip::Function* kernel = nullptr;
  Status result = own.current_context(&node.context);
  if (result == 0) result = calls.load_module(&loop->module, end_of_turn);
  if (result == 0) result = calls.module_function(&kernel, loop->module, "xl_end_turn");
  if (result == 0) result = own.create_graph(&loop->graph, 0);
  if (result == 0)
    result = own.create_condition(&node.condition, loop->graph, node.context, 1, resets_condition);
  if (result == 0) result = own.add_node(&added, loop->graph, nullptr, nullptr, 0, &node);
  if (result != 0) return result;
  loop->end_turn = [=, this, condition = node.condition]() mutable {
    std::array<void*, 3> arguments{&condition, static_cast<void*>(&end.flag),
                                   static_cast<void*>(&end.turns_left)};
    return calls.launch(kernel, 1, 1, 1, 1, 1, 1, 0, stream, arguments.data(), nullptr);
  };
  return own.capture_into(stream, node.bodies[0], nullptr, nullptr, 0, cuda_hip::relaxed_capture);
}

}  // namespace crosslane::cuda
