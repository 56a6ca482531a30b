// Arguments whose types are known only at run time.

#include "core/runtime/arguments.hpp"

#include "core/compiler/ir/kernel_error.hpp"
#include "core/runtime/state.hpp"

#include <fmt/core.h>

namespace crosslane {
namespace {

std::string buffers_and_scalars(std::size_t buffers, std::size_t scalars) {
  return fmt::format("{} buffer{} and {} scalar{}", buffers, buffers == 1 ? "" : "s", scalars,
                     scalars == 1 ? "" : "s");
}

/// Without those at the end that have a length of 1.
int axes_in_use(const detail::RawView& view) {
  if (view.extents[2] != 1) return 3;
  return view.extents[1] != 1 ? 2 : 1;
}

}  // namespace

void runtime::require_suitable(const builder::Arguments& arguments,
                               const trace::TracedKernel& kernel, Location where) {
  const auto& [buffers, scalars, fixed] = arguments;
  if (buffers.size() != kernel.buffers.size() || scalars.size() != kernel.scalars.size()) {
    throw ir::KernelError(
        where, fmt::format("the launch gives {}, but the kernel at {} takes {}",
                           buffers_and_scalars(buffers.size(), scalars.size()),
                           ir::to_string(kernel.function.where),
                           buffers_and_scalars(kernel.buffers.size(), kernel.scalars.size())));
  }
  for (std::size_t k = 0; k < scalars.size(); ++k) {
    const auto& [type, line] = kernel.scalars[k];
    if (scalars[k].type == type) continue;
    throw ir::KernelError(
        where, fmt::format("scalar argument {} is {}, but its parameter at {} is {}", k + 1,
                           ir::name_of(scalars[k].type), ir::to_string(line), ir::name_of(type)));
  }
  for (std::size_t k = 0; k < buffers.size(); ++k) {
    const trace::BufferParameter& parameter = kernel.buffers[k];
    if (buffers[k].element_bytes != parameter.element_bytes) {
      throw ir::KernelError(
          where, fmt::format("buffer argument {} has elements of {} bytes, but its parameter at {} "
                             "has elements of {}",
                             k + 1, buffers[k].element_bytes, ir::to_string(parameter.where),
                             parameter.element_bytes));
    }
    if (axes_in_use(buffers[k]) <= parameter.dimensions) continue;
    throw ir::KernelError(
        where,
        fmt::format("buffer argument {} has {} axes, but its parameter at {} has {}", k + 1,
                    axes_in_use(buffers[k]), ir::to_string(parameter.where), parameter.dimensions));
  }
}

builder::View builder::allocate(const Device& device, std::int64_t count,
                                std::size_t element_bytes) {
  if (element_bytes == 0) throw UsageError("an element cannot have 0 bytes");
  return allocate_view(detail::state_of(device), count, element_bytes);
}

void builder::launch(const Queue& queue, const Kernel& kernel, const LaunchSize& size,
                     const Arguments& arguments) {
  detail::RawArguments raw{.fixed = arguments.fixed, .unchecked = &arguments};
  raw.views.reserve(arguments.buffers.size());
  for (const View& view : arguments.buffers) raw.views.push_back(&view);
  raw.scalars.reserve(arguments.scalars.size());
  for (const auto& [type, bits] : arguments.scalars)
    raw.scalars.push_back(ir::normalize(ir::unsigned_of_size(ir::size_of(type)), bits));
  const CalledFrom call(size.where);
  queue.launch_raw(kernel.definition(), size, raw);
}

}  // namespace crosslane
