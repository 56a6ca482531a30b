#include "backends/common/amd/code_object.hpp"

#include "backends/common/cuda_hip/elf.hpp"

namespace crosslane::amd {
namespace {

/// The section of notes, which holds the metadata as MessagePack.
std::string_view notes_of(std::string_view code_object) {
  for (const auto& [section, contents] : cuda_hip::sections_of(code_object)) {
    if (section.sh_type == SHT_NOTE && contents.find("amdhsa.kernels") != std::string_view::npos)
      return contents;
  }
  return {};
}

/// The unsigned number after `key`, a string of under 32 bytes. With one kernel, keys are unique.
std::optional<int> number_at(std::string_view notes, std::string_view key) {
  constexpr unsigned short_string = 0xa0;
  constexpr unsigned one_byte = 0xcc;
  constexpr unsigned four_bytes = 0xce;
  const std::string packed = static_cast<char>(short_string | key.size()) + std::string(key);
  const std::size_t found = notes.find(packed);
  if (found == std::string_view::npos) return {};
  const std::size_t first = found + packed.size();
  const unsigned tag = cuda_hip::record_at<std::uint8_t>(notes, first);
  if (tag <= INT8_MAX) return static_cast<int>(tag);
  if (tag < one_byte || tag > four_bytes) return {};
  unsigned number = 0;
  for (const char byte : cuda_hip::part_of(notes, first + 1, std::size_t{1} << (tag - one_byte)))
    number = number << 8U | static_cast<std::uint8_t>(byte);
  return static_cast<int>(number);
}

}  // namespace

std::optional<KernelResources> resources_in(std::string_view code_object,
                                            const Architecture& architecture, int group_size) {
  const std::string_view notes = notes_of(code_object);
  if (!number_at(notes, ".vgpr_count")) return {};
  const auto number = [&](std::string_view key) { return number_at(notes, key).value_or(0); };
  KernelResources kernel{.group_size = group_size,
                         .registers = number(".vgpr_count"),
                         .scalar_registers = number(".sgpr_count"),
                         .private_bytes = number(".private_segment_fixed_size"),
                         .shared_bytes = number(".group_segment_fixed_size")};
  // The count includes what only moved to an accumulation register, and so stays on the chip.
  kernel.spilled_bytes = std::min(4 * number(".vgpr_spill_count"), kernel.private_bytes);
  if (architecture.unit) kernel.occupancy = cuda_hip::occupancy_of(kernel, *architecture.unit);
  return kernel;
}

std::optional<int> wave_width_in(std::string_view code_object) {
  return number_at(notes_of(code_object), ".wavefront_size");
}

}  // namespace crosslane::amd
