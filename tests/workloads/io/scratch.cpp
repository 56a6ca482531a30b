#include "tests/workloads/io/scratch.hpp"
#include "tests/support/skip.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>

namespace crosslane::io {

Scratch::Scratch() : folder_(std::filesystem::temp_directory_path() / "crosslane-io-XXXXXX") {
  REQUIRE(mkdtemp(folder_.data()) != nullptr);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::path(std::string_view name) const { return (folder_ + "/").append(name); }

std::string Scratch::file(std::string_view bytes, std::string_view name) const {
  // Truncating a file instead makes some file systems wait for the disk.
  std::filesystem::remove(path(name));
  std::ofstream(path(name), std::ios::binary) << bytes;
  return path(name);
}

std::string Scratch::contents(std::string_view name) const {
  std::ifstream stream(path(name), std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

std::size_t Scratch::file_count() const {
  return static_cast<std::size_t>(std::distance(std::filesystem::directory_iterator(folder_), {}));
}

doctest::String Scratch::take_warnings() {
  std::string all;
  for (const std::string& warning : warnings) all += warning + "\n";
  warnings.clear();
  return all.c_str();
}

std::string corpus_file(std::string_view name) {
  if (std::filesystem::exists(CROSSLANE_CORPUS_DIR)) {
    return std::string(CROSSLANE_CORPUS_DIR "/").append(name);
  }
  testing::skip("there is no corpus at " CROSSLANE_CORPUS_DIR);
  return {};
}

}  // namespace crosslane::io
