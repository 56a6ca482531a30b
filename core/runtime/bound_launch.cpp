#include "core/runtime/bound_launch.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::runtime {
namespace {

void enqueue_launch(const detail::QueueState& queue, const BoundLaunch& launch) {
  const auto describe = [&]() -> Activity {
    const auto [x, y, z] = launch.extent;
    return {"kernel", launch.loaded.report.name, fmt::format(R"("size":[{},{},{}])", x, y, z)};
  };
  ++queue.device->launches;
  const Work work{&launch.kernel.traced, &launch.loaded, launch.views, launch.scalars};
  queue.queue->enqueue(work, describe, [&](backend::Queue& own) { launch.give_to(own); });
}

class KeptLaunch {
 public:
  explicit KeptLaunch(const BoundLaunch& launch)
      : kernel_(launch.kernel.shared_from_this()),
        loaded_(launch.loaded),
        extent_(launch.extent),
        buffers_(launch.buffers.begin(), launch.buffers.end()),
        scalars_(launch.scalars.begin(), launch.scalars.end()) {
    for (const detail::RawView* view : launch.views) views_.push_back(*view);
    for (const detail::RawView& view : views_) addresses_.push_back(&view);
  }

  BoundLaunch bound() { return {*kernel_, loaded_, extent_, addresses_, buffers_, scalars_}; }

 private:
  std::shared_ptr<const Specialization> kernel_;
  const LoadedVariant& loaded_;
  Triple extent_;
  std::vector<detail::RawView> views_;
  std::vector<const detail::RawView*> addresses_;
  std::vector<backend::BufferArgument> buffers_;
  std::vector<std::uint64_t> scalars_;
};

}  // namespace

Triple groups_covering(const Triple& extent, const Triple& covers) {
  Triple groups{};
  for (std::size_t d = 0; d < 3; ++d) groups[d] = (extent[d] + covers[d] - 1) / covers[d];
  return groups;
}

void BoundLaunch::submit(const detail::QueueState& queue) const {
  if (kernel.traced.messages.empty()) return enqueue_launch(queue, *this);
  std::vector<std::uint32_t> words(trace::message_words(kernel.traced.messages));
  const detail::RawView records = allocate_view(queue.device, std::ssize(words), sizeof(words[0]));
  records.write(std::as_bytes(std::span(words)));
  std::vector with_records(buffers.begin(), buffers.end());
  with_records.push_back({records.storage->memory.get(), 0, span_bytes(records)});
  enqueue_launch(queue, {kernel, loaded, extent, views, with_records, scalars});
  records.read(std::as_writable_bytes(std::span(words)));
  trace::deliver_messages(kernel.traced.messages, words);
}

void BoundLaunch::give_to(backend::Queue& queue) const {
  const Triple groups = groups_covering(extent, loaded.covers);
  std::ranges::copy(groups, &scalars[ir::slot::group_count]);
  Triple first{};
  while (first[2] < groups[2]) {
    backend::Dispatch part{.buffers = buffers, .scalars = scalars};
    for (std::size_t d = 0; d < 3; ++d)
      part.count[d] = std::min(loaded.max_groups[d], groups[d] - first[d]);
    std::ranges::copy(first, &scalars[ir::slot::first_group]);
    queue.launch(*loaded.program, part);
    for (std::size_t d = 0; d < 3; ++d) {
      first[d] += part.count[d];
      if (first[d] < groups[d] || d == 2) break;
      first[d] = 0;
    }
  }
}

Step BoundLaunch::as_step(const detail::QueueState& queue) const {
  const auto kept = std::make_shared<KeptLaunch>(*this);
  const auto again = [kept, queue] {
    try {
      kept->bound().submit(queue);
    } catch (const Error&) {
      rethrow_for_kernel(kept->bound().loaded.report.name, queue.device->info());
    }
  };
  Step step{.submit = again, .count = &queue.device->launches};
  if (kernel.traced.messages.empty())
    step.give = [kept](backend::Queue& to) { kept->bound().give_to(to); };
  return step;
}

void rethrow_for_kernel(std::string_view kernel, const DeviceInfo& device) {
  const auto in_context = [&](const Error& error) {
    return fmt::format("kernel \"{}\" on {}: {}", kernel, device.id, error.what());
  };
  try {
    throw;
  } catch (const FindingError& error) {
    throw FindingError(in_context(error));
  } catch (const UsageError& error) {
    throw UsageError(in_context(error));
  } catch (const UnavailableError& error) {
    throw UnavailableError(in_context(error));
  } catch (const OutOfMemoryError& error) {
    throw OutOfMemoryError(in_context(error));
  } catch (const DeviceError& error) {
    throw DeviceError(in_context(error));
  } catch (const InternalError& error) {
    throw InternalError(in_context(error));
  }
}

}  // namespace crosslane::runtime
