#include "core/runtime/variants.hpp"

#include "core/compiler/passes/choices.hpp"
#include "core/runtime/state.hpp"

#include <algorithm>
#include <bit>

namespace crosslane::runtime {
namespace {

bool ends_in_whole_block(const detail::RawView& view) {
  const auto start = static_cast<std::int64_t>(view.offset * view.element_bytes);
  return view.size() == 0 || start + span_bytes(view) <= view.storage->whole_block_bytes;
}

/// A GPU's compute unit needs some 256 threads. A CPU's core is well used by a quarter of a vector.
double items_that_fill(const Traits& traits) {
  const int each = traits.vector_bytes == 0   ? 256
                   : traits.item_fills_vector ? 64
                                              : traits.vector_bytes / 16;
  return 1.0 * traits.compute_units * each;
}

void add_promises(passes::Variant& variant, const ir::Function& function,
                  std::span<const std::uint64_t> scalars) {
  for (std::size_t k = 0; k < function.variants.size(); ++k) {
    const ir::SizeVariant& promise = function.variants[k];
    const ir::Type type = function.scalars[promise.slot].type;
    const std::uint64_t bits = ir::normalize(type, scalars[promise.slot]);
    if (promise.facts.allows(ir::integer_value(type, bits)) &&
        std::countr_zero(bits) >= promise.facts.zero_bits)
      variant.promises[k] =
          promise.name == passes::Variant::known_value ? static_cast<std::uint8_t>(bits) : 1;
  }
}

}  // namespace

VariantPicker::VariantPicker(const trace::TracedKernel& kernel, const DeviceInfo& device)
    : smallest_access_(kernel.buffers.size(), ir::widest_access),
      compute_units_(device.traits.compute_units) {
  using passes::Choice;
  const ir::Function& function = kernel.function;
  const Traits& traits = device.traits;
  bool has_loop = false;
  ir::for_each_statement(function.body, [&](const ir::Statement& statement) {
    has_loop = has_loop || statement.is_loop();
    if (!statement.is_access() || statement.target >= smallest_access_.size()) return;
    int& bytes = smallest_access_[statement.target];
    bytes = std::min(bytes, ir::size_of(function.accessed_type(statement)));
  });
  if (function.group) return;
  has_rows_ =
      is_declared(function, Choice::items_y) || is_declared(function, Choice::group_columns);
  if (traits.vector_bytes > 0 && device.cache_bytes > 0) streaming_bytes_ = 2 * device.cache_bytes;
  if (chosen(function, Choice::private_atomics) != 0) tallied_ = passes::tallied_memories(function);
  std::erase_if(tallied_, [&](std::uint32_t memory) {
    return memory >= std::min<std::size_t>(kernel.buffers.size(), 32);
  });
  if (!tallied_.empty()) {
    constexpr std::int64_t for_single_sums = 8192;
    // More would leave a GPU too few groups at a time.
    const std::int64_t most = traits.real_shared_memory ? 32 * 1024 : 1024 * 1024;
    const std::int64_t each =
        std::min(most, traits.max_shared_bytes - for_single_sums) / std::ssize(tallied_);
    tally_bytes_ = static_cast<std::int32_t>(each / ir::widest_access * ir::widest_access);
  }
  const bool splits =
      is_declared(function, Choice::split_borders) && !passes::items_are_lanes(traits);
  if (has_loop || splits || !tallied_.empty() || is_declared(function, Choice::items_y) ||
      is_declared(function, Choice::items_z))
    fill_ = items_that_fill(traits);
}

void VariantPicker::add_tallies(passes::Variant& variant,
                                std::span<const detail::RawView* const> views, double items) const {
  // The pass counts tiles in 32 bits.
  if (items >= passes::small_limit) return;
  for (const std::uint32_t memory : tallied_) {
    const std::int64_t bytes = span_bytes(*views[memory]);
    // Clearing and handing on the copies must not outweigh the items.
    const bool pays = bytes <= 1024 || bytes / 2.0 * compute_units_ <= items;
    if (bytes > tally_bytes_ || !pays) continue;
    variant.small_tallies |= 1U << memory;
    variant.tally_bytes =
        std::max(variant.tally_bytes, bytes <= 4096 ? std::min(4096, tally_bytes_) : tally_bytes_);
  }
}

passes::Variant VariantPicker::pick(const trace::TracedKernel& kernel,
                                    std::span<const detail::RawView* const> views,
                                    std::span<const std::uint64_t> scalars) const {
  const std::span extent = scalars.subspan(ir::slot::extent, 3);
  passes::Variant variant{.small = std::ranges::max(extent) <= passes::small_limit,
                          .aligned = true};
  std::int64_t total_bytes = 0;
  for (std::size_t i = 0; i < views.size(); ++i) {
    const detail::RawView& view = *views[i];
    const std::int64_t bytes = span_bytes(view);
    total_bytes += bytes;
    std::int64_t largest = std::max(bytes / smallest_access_[i], std::ranges::max(view.extents));
    // Bits that are set in any address that must be aligned.
    std::uint64_t address_bits =
        view.offset * view.element_bytes + (view.storage ? view.storage->place.address : 0);
    for (int d = 1; d < kernel.buffers[i].dimensions; ++d) {
      largest = std::max(largest, view.pitches[d - 1]);
      address_bits |= view.pitches[d - 1] * view.element_bytes;
    }
    variant.small = variant.small && largest <= passes::small_limit;
    variant.aligned =
        variant.aligned && address_bits % ir::widest_access == 0 && ends_in_whole_block(view);
  }
  if (kernel.function.group) return variant;
  variant.streaming = total_bytes > streaming_bytes_;
  constexpr std::uint64_t longest_short_row = 128;
  if (extent[0] <= longest_short_row && 1.0 * extent[1] * extent[2] > 2 * longest_short_row)
    variant.short_row =
        static_cast<std::uint8_t>(std::bit_ceil(std::max<std::uint64_t>(extent[0], 2)));
  variant.few_rows = has_rows_ && extent[1] < 4;
  add_promises(variant, kernel.function, scalars);
  if (fill_ == 0) return variant;
  const double items = 1.0 * extent[0] * extent[1] * extent[2];
  variant.room = std::bit_floor(static_cast<std::uint8_t>(std::min(items / fill_, 128.0)));
  add_tallies(variant, views, items);
  return variant;
}

}  // namespace crosslane::runtime
