#pragma once

// Both vendors' binaries are ELF files.

#include <elf.h>

#include <cstring>
#include <string_view>
#include <vector>

namespace crosslane::cuda_hip {

/// Empty where `bytes` ends too soon.
inline std::string_view part_of(std::string_view bytes, std::size_t first, std::size_t count) {
  if (first > bytes.size() || count > bytes.size() - first) return {};
  return bytes.substr(first, count);
}

/// Zeros where `bytes` ends too soon.
template <class Record>
Record record_at(std::string_view bytes, std::size_t first) {
  Record record{};
  const std::string_view part = part_of(bytes, first, sizeof(Record));
  if (!part.empty()) std::memcpy(&record, part.data(), sizeof(Record));
  return record;
}

struct Section {
  Elf64_Shdr header;
  std::string_view contents;
};

inline std::vector<Section> sections_of(std::string_view binary) {
  if (!binary.starts_with(ELFMAG)) return {};
  const auto file = record_at<Elf64_Ehdr>(binary, 0);
  std::vector<Section> sections;
  for (std::size_t i = 0; i < file.e_shnum; ++i) {
    const auto header = record_at<Elf64_Shdr>(binary, file.e_shoff + i * file.e_shentsize);
    sections.push_back({header, part_of(binary, header.sh_offset, header.sh_size)});
  }
  return sections;
}

}  // namespace crosslane::cuda_hip
