#include "compare/results/lines.hpp"

#include <algorithm>
#include <filesystem>

#include "compare/results/source_files.hpp"
#include "compare/results/split_list.hpp"

namespace crosslane::tool {
namespace {

bool is_frame(std::string_view line) {
  return std::ranges::any_of(
      std::array{"#include ", "#pragma once", "namespace ", "}  // namespace", "// NOLINT"},
      [&](const char* start) { return line.starts_with(start); });
}

/// The compiler names a file by a longer path than the source tree does.
const SourceFile* find_source(const std::string& path) {
  const auto found = std::ranges::find_if(source_files, [&](const SourceFile& file) {
    return ('/' + path).ends_with('/' + std::string(file.path));
  });
  return found == source_files.end() ? nullptr : &*found;
}

void add_with_helpers(const SourceFile& file, std::vector<std::string>& paths) {
  if (std::ranges::count(paths, file.path) > 0) return;
  const std::filesystem::path folder = std::filesystem::path(file.path).parent_path();
  for (const std::string& line : split_list(file.text, '\n')) {
    if (!line.starts_with("#include \"" + folder.string() + '/')) continue;
    if (const SourceFile* helper = find_source(split_list(line, '"')[1])) {
      add_with_helpers(*helper, paths);
    }
  }
  paths.emplace_back(file.path);
}

}  // namespace

int lines_of_code(std::string_view text) {
  return static_cast<int>(std::ranges::count_if(split_list(text, '\n'), [](std::string_view line) {
    const std::size_t start = line.find_first_not_of(" \r");
    return start != std::string::npos && !line.substr(start).starts_with("//") && !is_frame(line);
  }));
}

std::vector<std::string> files_of_version(const std::string& stem) {
  std::vector<std::string> paths;
  for (const SourceFile& file : source_files) {
    if (std::string_view(file.path).starts_with(stem + '.')) add_with_helpers(file, paths);
  }
  return paths;
}

void count_lines(Row& row) {
  if (const int lines = lines_of_code(counted_text(row)); lines > 0) row.lines_of_code = lines;
}

std::string counted_text(const Row& row) {
  std::vector<const SourceFile*> done{nullptr};
  std::string text;
  for (const std::string& path : row.kernel_files) {
    const SourceFile* const file = find_source(path);
    if (std::ranges::count(done, file) > 0) continue;
    done.push_back(file);
    for (const std::string& line : split_list(file->text, '\n')) {
      const bool is_needless = line.empty() && (text.empty() || text.ends_with("\n\n"));
      if (!is_frame(line) && !is_needless) text += line + '\n';
    }
  }
  return text.substr(0, text.find_last_not_of('\n') + 1);
}

}  // namespace crosslane::tool
