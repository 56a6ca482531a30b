// Checks a launch's arguments, binds them and picks the kernel's variant.

#include "core/compiler/ir/kernel_error.hpp"
#include "core/runtime/arguments.hpp"
#include "core/runtime/bound_launch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory_resource>

namespace crosslane {
namespace {

using runtime::Triple;

void describe_rows(const detail::RawView& view, backend::BufferArgument& buffer) {
  const auto bytes = static_cast<std::int64_t>(view.element_bytes);
  buffer.row_bytes = view.extents[0] * bytes;
  buffer.row_pitch = view.pitches[0] * bytes;
  buffer.plane_bytes = view.extents[1] * buffer.row_pitch;
  buffer.plane_pitch = view.extents[2] > 1 ? view.pitches[1] * bytes : buffer.plane_bytes;
}

/// The items or groups, plus the bytes of the buffers.
double size_for_tuning(const Extent& extent, const detail::RawArguments& arguments) {
  double size = static_cast<double>(extent.x) * extent.y * extent.z;
  for (const detail::RawView* view : arguments.views) size += view->size() * view->element_bytes;
  return size;
}

class Launch {
 public:
  Launch(const detail::QueueState& queue, runtime::Specialization& kernel, const LaunchSize& size,
         const detail::RawArguments& arguments)
      : queue_(queue),
        device_(*queue.device),
        kernel_(kernel),
        function_(kernel.traced.function),
        size_(size),
        arguments_(arguments) {}

  void run() {
    if (arguments_.unchecked != nullptr)
      runtime::require_suitable(*arguments_.unchecked, kernel_.traced, size_.where);
    const Triple extent = checked_extent();
    check_buffers();
    if (std::ranges::min(extent) == 0) return;
    bind_buffers();
    bind_scalars(extent);
    if (kernel_.bounds)
      kernel_.bounds->require_kept({scalars_, buffers_, arguments_.views, size_.where});
    const runtime::BoundLaunch bound{kernel_,          load_for(extent), extent,
                                     arguments_.views, buffers_,         scalars_};
    if (runtime::is_recording()) return runtime::record_step(queue_, bound.as_step(queue_));
    bound.submit(queue_);
  }

 private:
  [[nodiscard]] Triple checked_extent() const {
    if (size_.counts_groups && !function_.group) {
      throw ir::KernelError(
          size_.where, "Groups counts the groups of a group kernel, and this is an item kernel");
    }
    Triple extent{size_.extent.x, size_.extent.y, size_.extent.z};
    const Triple covers =
        size_.counts_groups ? function_.group.value_or(ir::GroupShape{}).covers : Triple{1, 1, 1};
    ir::Int128 total = 1;
    for (std::size_t d = 0; d < 3; ++d) {
      if (extent[d] < 0)
        throw ir::KernelError(size_.where,
                              fmt::format("the launch has a negative size, {}", extent[d]));
      const ir::Int128 positions = ir::Int128{extent[d]} * covers[d];
      if (positions <= function_.position_limit) total *= positions;
      if (std::max(positions, total) > function_.position_limit)
        throw ir::KernelError(size_.where, "the launch has more than 2^62 items");
      extent[d] = static_cast<std::int64_t>(positions);
    }
    return extent;
  }

  [[nodiscard]] bool is_written(std::size_t buffer) const {
    return function_.memories[buffer].access != ir::Access::read;
  }

  void check_buffers() const {
    const auto& views = arguments_.views;
    for (std::size_t i = 0; i < views.size(); ++i) {
      try {
        require_usable(*views[i], device_, is_written(i), "it");
      } catch (const UsageError& error) {
        throw ir::KernelError(size_.where,
                              fmt::format("buffer argument {}: {}", i + 1, error.what()));
      }
      for (std::size_t j = 0; j < i; ++j) {
        if (!(is_written(i) || is_written(j)) || !overlap(*views[i], *views[j])) continue;
        throw ir::KernelError(
            size_.where,
            fmt::format("buffer arguments {} and {} overlap, and the kernel writes one; for "
                        "in-place work use a single InOut",
                        j + 1, i + 1));
      }
    }
  }

  [[nodiscard]] const runtime::LoadedVariant& load_for(const Triple& extent) const {
    passes::Variant variant = kernel_.picker.pick(kernel_.traced, arguments_.views, scalars_);
    const runtime::LoadedVariant& loaded = device_.kernels.load(kernel_, variant);
    if (!variant.small ||
        runtime::groups_covering(extent, loaded.covers)[0] <= loaded.max_groups[0])
      return loaded;
    // Only this variant can be dispatched in several parts along x.
    variant.small = false;
    return device_.kernels.load(kernel_, variant);
  }

  void bind_buffers() {
    buffers_.reserve(arguments_.views.size());
    for (const detail::RawView* view : arguments_.views) {
      backend::BufferArgument& buffer = buffers_.emplace_back();
      if (view->size() == 0) continue;
      buffer = {view->storage->memory.get(),
                view->offset * static_cast<std::int64_t>(view->element_bytes), span_bytes(*view)};
      if (view->size() > view->extents[0]) describe_rows(*view, buffer);
    }
  }

  void bind_scalars(const Triple& extent) {
    scalars_.resize(function_.scalars.size());
    std::ranges::copy(extent, &scalars_[ir::slot::extent]);
    auto given = arguments_.scalars.begin();
    for (std::size_t slot = 0; slot < scalars_.size(); ++slot) {
      if (function_.scalars[slot].role == ir::Role::user) scalars_[slot] = *given++;
    }
    for (std::size_t i = 0; i < arguments_.views.size(); ++i) {
      const int dimensions = kernel_.traced.buffers[i].dimensions;
      const std::size_t first_slot = kernel_.traced.buffers[i].first_slot;
      auto* const pitches =
          std::copy_n(arguments_.views[i]->extents.begin(), dimensions, &scalars_[first_slot]);
      std::copy_n(arguments_.views[i]->pitches.begin(), dimensions - 1, pitches);
    }
  }

  const detail::QueueState& queue_;
  detail::DeviceState& device_;
  runtime::Specialization& kernel_;
  const ir::Function& function_;
  const LaunchSize& size_;
  const detail::RawArguments& arguments_;
  /// Keeps an ordinary launch off the heap.
  std::array<std::byte, 2048> room_;
  std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
  std::pmr::vector<backend::BufferArgument> buffers_{&memory_};
  std::pmr::vector<std::uint64_t> scalars_{&memory_};
};

}  // namespace

void Queue::launch_raw(const detail::Held<const detail::KernelDefinition>& kernel,
                       const LaunchSize& size, const detail::RawArguments& arguments) const {
  if (!kernel || !state_) {
    throw ir::KernelError(size.where, fmt::format("the {} is used after it was moved from",
                                                  kernel ? "device or queue" : "kernel"));
  }
  try {
    state_->device->require_own();
    if (const auto& misfit = arguments.misfit) {
      throw ir::KernelError(
          size.where,
          fmt::format("the argument {:.20g} does not fit its parameter, an integer of type {}",
                      misfit->given, ir::name_of(misfit->type)));
    }
    const auto work = [&] { return size_for_tuning(size.extent, arguments); };
    Launch(*state_, state_->device->tuning.select(kernel, arguments.fixed, work), size, arguments)
        .run();
  } catch (const Error&) {
    runtime::rethrow_for_kernel(kernel->name, state_->device->info());
  }
}

}  // namespace crosslane
