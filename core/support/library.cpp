#include <crosslane/detail/lifetime.hpp>
#include <crosslane/error.hpp>
#include <crosslane/library.hpp>

#include <dlfcn.h>

#include <filesystem>

namespace crosslane {
namespace {

std::string find_module_folder() noexcept {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&find_module_folder), &library);
  std::error_code ignored;
  const auto file = std::filesystem::weakly_canonical(
      library.dli_fname != nullptr ? library.dli_fname : "", ignored);
  return (file.parent_path() / "crosslane").string();
}

// Found while the library loads: its path may be relative, and the program may change directory.
const std::string modules_at_load = module_folder();

}  // namespace

std::string_view version() { return CROSSLANE_VERSION; }

std::string module_folder() {
  static const std::string folder = find_module_folder();
  return folder;
}

void detail::refuse_moved_from() { throw UsageError("an object is used after it was moved from"); }

}  // namespace crosslane
