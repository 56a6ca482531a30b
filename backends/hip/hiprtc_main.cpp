// Runs hiprtc for the hip backend. It gets a process of its own because its LLVM and that of an
// OpenCL driver abort when both compile in one, and because it crashes on some mistakes.
//
//   crosslane-hiprtc --find LIBRARY...                  prints the file of the first that loads
//   crosslane-hiprtc LIBRARY OPTION... SOURCE -o OUTPUT

#include "backends/hip/api.hpp"
#include "core/support/shared_library.hpp"

#include <crosslane/error.hpp>

#include <dlfcn.h>
#include <sys/resource.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <span>
#include <sstream>

namespace crosslane::hip {
namespace {

Hiprtc open_hiprtc(const std::vector<std::string>& candidates) {
  const support::SharedLibrary library(
      candidates,
      "install ROCm 5 to 7 (on Debian, libamdhip64-dev), or name its folder in ROCM_PATH");
  Hiprtc own;
  CROSSLANE_HIPRTC_FUNCTIONS(CROSSLANE_BIND_FUNCTION)
  return own;
}

void print_file_of(const Hiprtc& hiprtc) {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(hiprtc.compile), &library) == 0)
    throw UnavailableError("the loader does not know its file");
  std::cout << std::filesystem::canonical(library.dli_fname).string() << '\n';
}

void compile(const Hiprtc& hiprtc, std::span<const char*> options, const char* input,
             const char* output) {
  std::ostringstream source;
  if (!(source << std::ifstream(input, std::ios::binary).rdbuf()))
    throw DeviceError(std::string("cannot read ") + input);
  _hiprtcProgram* program = nullptr;
  if (hiprtc.create(&program, source.str().c_str(), "kernel.hip", 0, nullptr, nullptr) != 0)
    throw DeviceError("hiprtc could not take the source");
  const std::unique_ptr<_hiprtcProgram*, decltype(hiprtc.destroy)> owner(&program, hiprtc.destroy);
  const auto fetch = [&](auto size_of, auto contents_of) {
    std::size_t size = 0;
    size_of(program, &size);
    std::string contents(size, '\0');
    if (size > 0) contents_of(program, contents.data());
    return contents;
  };
  if (hiprtc.compile(program, static_cast<int>(options.size()), options.data()) != 0)
    throw DeviceError(fetch(hiprtc.log_size, hiprtc.log));
  if (!(std::ofstream(output, std::ios::binary)
        << fetch(hiprtc.code_size, hiprtc.code) << std::flush))
    throw DeviceError(std::string("cannot write ") + output);
}

void run(std::span<const char*> arguments) {
  const std::size_t count = arguments.size();
  if (count >= 2 && arguments[0] == std::string_view("--find"))
    return print_file_of(open_hiprtc({arguments.begin() + 1, arguments.end()}));
  if (count < 4 || arguments[count - 2] != std::string_view("-o"))
    throw UsageError("this program is a part of Crosslane's hip backend, which starts it");
  compile(open_hiprtc({arguments[0]}), arguments.subspan(1, count - 4), arguments[count - 3],
          arguments[count - 1]);
}

}  // namespace
}  // namespace crosslane::hip

int main(int count, char** arguments) {
  // A crash is reported by the backend, and should leave no file in the user's folder.
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
  try {
    std::vector<const char*> words(arguments + 1, arguments + count);
    crosslane::hip::run(words);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
