#include "compare/commands/named_files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <crosslane/error.hpp>
#include <crosslane/timeline.hpp>
#include <crosslane/tuner.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "compare/cli/terminal.hpp"
#include "workloads/io/output_file.hpp"

namespace crosslane::tool {
namespace {

/// A file, or else the folder that it would be in and its name there.
struct FileIdentity {
  dev_t device = 0;
  ino_t node = 0;
  std::string name;

  bool operator==(const FileIdentity&) const = default;
};

/// Nothing for a terminal, /dev/null and their kin, where nothing is overwritten.
std::optional<FileIdentity> identity_of(std::filesystem::path path, int standard_stream) {
  struct stat status{};
  if ((path == "-" ? fstat(standard_stream, &status) : stat(path.c_str(), &status)) == 0) {
    if (S_ISCHR(status.st_mode) || S_ISSOCK(status.st_mode)) return std::nullopt;
    return FileIdentity{status.st_dev, status.st_ino};
  }
  if (errno != ENOENT) return std::nullopt;
  // A link may lead to a file that is yet to be written.
  for (std::error_code no_link; !no_link;) {
    const std::filesystem::path next = std::filesystem::read_symlink(path, no_link);
    if (!no_link) path = path.parent_path() / next;
  }
  const std::string name = path.filename();
  if (stat(path.replace_filename(".").c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino, name};
}

struct NamedFile {
  /// What names it, such as "--csv"; empty for an operand.
  std::string option;
  std::string path;
};

/// The values of the workloads' options that name outputs, or else all that could name a file:
/// a user's workload does not say which of them it opens.
void add_workload_files(const Settings& settings, bool outputs, std::vector<NamedFile>& files) {
  const auto add = [&](const workloads::Option& option, const workloads::Options::Values& given) {
    const auto found = given.find(option.name);
    const std::string& value = found == given.end() ? option.default_value : found->second;
    if (!value.empty()) files.push_back({"--" + option.name, value});
  };
  for (const workloads::Workload* workload : settings.workloads) {
    for (const workloads::Option& option : workload->options) {
      if (option.names_output != outputs || option.placeholder.empty() || !option.choices.empty())
        continue;
      add(option, settings.workload_options);
      if (outputs) continue;
      for (const Variant& variant : settings.variants) add(option, variant.workload_options);
    }
  }
}

std::vector<NamedFile> files_read(const Settings& settings) {
  std::vector<NamedFile> files{{"--expect", settings.expected},
                               {"the tuning file", tuning_file_path()},
                               {"this program", "/proc/self/exe"}};
  for (const std::string& path : settings.request.files) files.push_back({"", path});
  for (const std::string& word : settings.program_words) {
    for (const std::string& path : {word, word.substr(word.find('=') + 1)}) {
      if (path != "-") files.push_back({"the program's command", path});
    }
  }
  add_workload_files(settings, false, files);
  std::erase_if(files, [](const NamedFile& file) { return file.path.empty(); });
  return files;
}

std::vector<NamedFile> files_written(const Settings& settings) {
  std::vector<NamedFile> files{
      {"-o", settings.command == Command::emit ? "" : settings.output},
      {"--plot", settings.plot},
      {"--csv", settings.csv},
      {"--report", settings.report},
      {settings.trace.empty() ? timeline_variable : "--trace", trace_path(settings)}};
  add_workload_files(settings, true, files);
  std::erase_if(files, [](const NamedFile& file) { return file.path.empty(); });
  return files;
}

[[noreturn]] void refuse_pair(const NamedFile& output, const NamedFile& other) {
  if (other.option.empty()) {
    throw UsageError(fmt::format("{} would overwrite an input: {} must not replace {}",
                                 output.option, output.path, other.path));
  }
  throw UsageError(fmt::format("{} and {} name the same file, and the output would replace it: {}",
                               output.option, other.option, output.path));
}

}  // namespace

std::string trace_path(const Settings& settings) {
  if (settings.command != Command::run && !settings.measures_rows()) return {};
  const char* const named = std::getenv(timeline_variable);
  return settings.trace.empty() && named != nullptr ? named : settings.trace;
}

void require_separate_files(const Settings& settings, const std::vector<std::string>& more) {
  std::vector<NamedFile> outputs = files_written(settings);
  for (const std::string& path : more) outputs.push_back({"-o", path});
  if (outputs.empty()) return;
  std::vector<std::pair<NamedFile, std::optional<FileIdentity>>> taken;
  for (const NamedFile& input : files_read(settings)) {
    taken.emplace_back(input, identity_of(input.path, STDIN_FILENO));
  }
  for (const NamedFile& output : outputs) {
    const std::optional<FileIdentity> identity = identity_of(output.path, STDOUT_FILENO);
    const bool is_result = settings.command == Command::run && output.option == "-o";
    for (const auto& [other, others_identity] : taken) {
      if (!identity || identity != others_identity) continue;
      // A stream is written before it is known whether the run succeeds.
      if (!is_result || !other.option.empty() || io::is_stream(output.path))
        refuse_pair(output, other);
    }
    taken.emplace_back(output, identity);
    if (settings.json && is_standard_output(output.path)) {
      throw UsageError(output.path + ": this is standard output, which --json keeps for itself");
    }
  }
}

bool writes_standard_output(const Settings& settings) {
  return std::ranges::any_of(files_written(settings), is_standard_output, &NamedFile::path);
}

}  // namespace crosslane::tool
