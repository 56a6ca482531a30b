// Version MOCK_NVRTC_VERSION of NVRTC. Its "machine code" is one instruction: the one that shows
// ptxas's fault with selects, if the kernel has "struck" in its name and the assembler optimises.

#include <elf.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <string_view>

namespace {

constexpr std::array<int, 4> all_capabilities{61, 75, 90, 120};
constexpr auto capabilities = std::span(all_capabilities).subspan(MOCK_NVRTC_VERSION >= 13 ? 1 : 0);

struct Cubin {
  Elf64_Ehdr file{.e_ident = {0x7f, 'E', 'L', 'F'},
                  .e_shoff = sizeof(Elf64_Ehdr),
                  .e_shentsize = sizeof(Elf64_Shdr),
                  .e_shnum = 1};
  Elf64_Shdr section{.sh_type = SHT_PROGBITS,
                     .sh_flags = SHF_EXECINSTR,
                     .sh_offset = sizeof(Elf64_Ehdr) + sizeof(Elf64_Shdr),
                     .sh_size = 16};
  std::array<std::uint64_t, 2> instruction{};
};

bool is_struck = false;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the vendor's names.
extern "C" {

int nvrtcVersion(int* major, int* minor) {
  *major = MOCK_NVRTC_VERSION;
  *minor = 7;
  return 0;
}

int nvrtcGetNumSupportedArchs(int* count) {
  *count = static_cast<int>(capabilities.size());
  return 0;
}

int nvrtcGetSupportedArchs(int* list) {
  std::ranges::copy(capabilities, list);
  return 0;
}

int nvrtcCreateProgram(void** /*program*/, const char* source) {
  is_struck = std::strstr(source, "struck") != nullptr;
  return 0;
}

int nvrtcCompileProgram(void* /*program*/, int count, const char* const* options) {
  for (const std::string_view option : std::span(options, count))
    is_struck = is_struck && option != "--ptxas-options=-O0";
  return 0;
}

int nvrtcGetCUBINSize(void* /*program*/, std::size_t* size) {
  *size = sizeof(Cubin);
  return 0;
}

int nvrtcGetCUBIN(void* /*program*/, char* bytes) {
  // "@P0 R2UR UR5, R8" and "R2UR UR5, R8", as ptxas 13.0 writes them for sm_90.
  const Cubin cubin{.instruction = {is_struck ? 0x080502caU : 0x080572caU}};
  std::memcpy(bytes, &cubin, sizeof(cubin));
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
