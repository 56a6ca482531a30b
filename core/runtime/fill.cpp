// Fills a view by a kernel. It stores whole numbers, so that a NaN keeps its bits under exact math,
// and a device needs no `double` to hold one.

#include "core/runtime/state.hpp"

#include <cstring>

namespace crosslane {
namespace {

struct FillForm {
  std::size_t axes = 0;
  std::size_t element_bytes = 0;
  std::size_t word_bytes = 0;

  [[nodiscard]] ir::Type word() const { return ir::unsigned_of_size(static_cast<int>(word_bytes)); }
};

void trace_fill(std::string_view fixed) {
  FillForm form;
  std::memcpy(&form, fixed.data(), sizeof(form));
  const auto axes = static_cast<int>(form.axes);
  auto row = builder::buffer_parameter(builder::Access::write, axes, form.element_bytes);
  for (int axis = axes - 1; axis > 0; --axis) row = builder::slice(row, item(axis).handle());
  for (std::size_t offset = 0; offset < form.element_bytes; offset += form.word_bytes) {
    const builder::Value word = builder::scalar_parameter(form.word());
    builder::store({row, item().handle(), offset}, word);
  }
}

bool has_gaps(const detail::RawView& view) {
  return span_bytes(view) > view.size() * static_cast<std::int64_t>(view.element_bytes);
}

}  // namespace

void Queue::fill_raw(const detail::RawView& to, const void* element, std::size_t alignment) const {
  static const auto& kernel =
      detail::lasting(builder::Kernel("fill", trace_fill, detail::closed_kernel));
  require_usable(to, *state_->device, true, "the view to fill");
  if (to.size() == 0) return;
  detail::RawView view = to;
  FillForm form{view.extents[2] > 1 ? 3U : 2U, to.element_bytes,
                std::min<std::size_t>(alignment, 8)};
  if (!has_gaps(view)) {
    view.extents = {to.size(), 1, 1};
    form.axes = 1;
  }
  builder::Arguments arguments{{view}, {}, {reinterpret_cast<const char*>(&form), sizeof(form)}};
  for (std::size_t offset = 0; offset < form.element_bytes; offset += form.word_bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, static_cast<const std::byte*>(element) + offset, form.word_bytes);
    arguments.scalars.push_back({form.word(), word});
  }
  builder::launch(*this, kernel, {view.extents[0], view.extents[1], view.extents[2]}, arguments);
}

}  // namespace crosslane
