#pragma once

#include "core/runtime/observe/layout.hpp"
#include "core/runtime/views.hpp"

#include <algorithm>

namespace crosslane::observation {

/// The bytes of its buffer from a view's first element to the end of its last.
struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  static Range of(const detail::RawView& view) {
    const auto first = view.offset * static_cast<std::int64_t>(view.element_bytes);
    return {first, first + span_bytes(view)};
  }

  [[nodiscard]] std::int64_t bytes_shared_with(Range other) const {
    return std::max<std::int64_t>(std::min(end, other.end) - std::max(begin, other.begin), 0);
  }
  [[nodiscard]] bool covers(Range other) const { return begin <= other.begin && other.end <= end; }
};

/// A part of a buffer that holds a kernel's numbers.
struct Patch {
  Range range;
  Writer writer;
  Layout layout;
  /// Where in the buffer one of the layout's elements starts.
  std::int64_t origin = 0;
  bool from_reals = false;
};

}  // namespace crosslane::observation

namespace crosslane::runtime {

/// Which launches wrote a buffer last.
class History {
 public:
  explicit History(bool is_wrapped) : is_wrapped_(is_wrapped) {}

  /// Whether it is the program's own host memory.
  [[nodiscard]] bool is_wrapped() const { return is_wrapped_; }

  /// Oldest first.
  [[nodiscard]] std::vector<const observation::Patch*> patches_in(observation::Range range) const {
    std::vector<const observation::Patch*> found;
    for (const observation::Patch& patch : patches_) {
      if (patch.range.bytes_shared_with(range) > 0) found.push_back(&patch);
    }
    return found;
  }

  void forget(observation::Range range) {
    std::erase_if(patches_, [&](const auto& patch) { return range.covers(patch.range); });
  }

  void add(observation::Patch patch) {
    constexpr std::size_t most_patches = 64;
    forget(patch.range);
    if (patches_.size() == most_patches) {
      // What the oldest held is still compared, under the next one's name.
      observation::Range& next = patches_[1].range;
      next = {std::min(next.begin, patches_[0].range.begin),
              std::max(next.end, patches_[0].range.end)};
      patches_.erase(patches_.begin());
    }
    patches_.push_back(std::move(patch));
  }

 private:
  bool is_wrapped_;
  std::vector<observation::Patch> patches_;
};

}  // namespace crosslane::runtime
