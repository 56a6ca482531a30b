#include "compare/own/users_build.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

#include "compare/results/split_list.hpp"

namespace crosslane::own {
namespace {

/// Empty if this program has no such section.
std::string section_of_program(std::string_view name) {
  std::ifstream file("/proc/self/exe", std::ios::binary);
  const auto read = [&](std::uint64_t offset, void* to, std::size_t bytes) {
    file.seekg(static_cast<std::streamoff>(offset));
    return !file.read(static_cast<char*>(to), static_cast<std::streamsize>(bytes)).fail();
  };
  const auto contents = [&](const ElfW(Shdr) & section) {
    std::string bytes(section.sh_size, '\0');
    return read(section.sh_offset, bytes.data(), bytes.size()) ? bytes : std::string();
  };
  ElfW(Ehdr) header{};
  if (!read(0, &header, sizeof(header)) || header.e_shstrndx >= header.e_shnum) return {};
  std::vector<ElfW(Shdr)> sections(header.e_shnum);
  if (!read(header.e_shoff, sections.data(), sections.size() * sizeof(sections[0]))) return {};
  const std::string names = contents(sections[header.e_shstrndx]);
  for (const ElfW(Shdr) & section : sections) {
    if (section.sh_name < names.size() && name == &names[section.sh_name]) return contents(section);
  }
  return {};
}

/// The level of optimisation that is in force, and then the other options that bear on speed.
std::vector<std::string> options_in(const std::string& command) {
  constexpr std::array starts{"-march", "-mcpu",    "-mavx",      "-mfma",
                              "-ffast", "-fopenmp", "-fsanitize", "-funroll"};
  std::vector<std::string> options{"-O0"};
  for (const std::string& word : tool::split_list(command, ' ')) {
    if (word.starts_with("-O")) options[0] = word;
    const auto begins = [&](const char* start) { return word.starts_with(start); };
    if (std::ranges::any_of(starts, begins)) options.push_back(word);
  }
  return options;
}

}  // namespace

tool::SerialBuild users_build(const detail::CallerBuild& of_main) {
  tool::SerialBuild build{of_main.compiler, "", of_main.is_optimised};
  std::set<std::string> all;
  // One command for each source file, of which any may hold the serial step.
  for (const std::string& command : tool::split_list(section_of_program(".GCC.command.line"), 0)) {
    if (command.empty()) continue;
    const std::vector<std::string> options = options_in(command);
    if (options[0] == "-O0" || options[0] == "-Og") build.is_optimised = false;
    all.insert(fmt::to_string(fmt::join(options, " ")));
  }
  if (all.empty()) all.insert(of_main.is_optimised ? "(optimised; options not recorded)" : "-O0");
  build.options = fmt::to_string(fmt::join(all, ", and "));
  return build;
}

}  // namespace crosslane::own
