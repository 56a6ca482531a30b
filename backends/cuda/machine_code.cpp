#include "backends/cuda/machine_code.hpp"

#include "backends/common/cuda_hip/elf.hpp"

#include <cstdint>

namespace crosslane::cuda {
namespace {

/// As nvdisasm shows it: 12 bits of operation, then 4 for the predicate.
bool is_predicated_r2ur(std::uint16_t start) {
  constexpr unsigned before_sm_90 = 0x3c2;
  constexpr unsigned from_sm_90 = 0x2ca;
  constexpr unsigned always = 7;
  const unsigned operation = start & 0xfffU;
  return (operation == before_sm_90 || operation == from_sm_90) && start >> 12U != always;
}

}  // namespace

bool selects_into_shared_register(std::string_view cubin) {
  constexpr std::size_t instruction_bytes = 16;
  for (const auto& [section, code] : cuda_hip::sections_of(cubin)) {
    if (section.sh_type != SHT_PROGBITS || (section.sh_flags & SHF_EXECINSTR) == 0) continue;
    for (std::size_t at = 0; at < code.size(); at += instruction_bytes) {
      if (is_predicated_r2ur(cuda_hip::record_at<std::uint16_t>(code, at))) return true;
    }
  }
  return false;
}

}  // namespace crosslane::cuda
