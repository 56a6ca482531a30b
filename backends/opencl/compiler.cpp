#include "backends/opencl/compiler.hpp"

#include "core/emit/thread_printer.hpp"

#include <fmt/core.h>

namespace crosslane::opencl {
namespace {

class DriverCompiler final : public backend::Compiler {
 public:
  DriverCompiler(const emit::ThreadDialect& dialect, cl_context context, cl_device_id device)
      : dialect_(dialect), context_(context), device_(device) {}

  [[nodiscard]] ir::Function lower(const ir::Function& traced,
                                   const passes::Request& request) const override {
    return passes::lower_for_threads(traced, request, false);
  }

  [[nodiscard]] std::string print(const ir::Function& lowered,
                                  const passes::Request& /*request*/) const override {
    return emit::print_thread_kernel(lowered, dialect_);
  }

  [[nodiscard]] std::string compile(const std::string& source) const override {
    const char* text = source.c_str();
    const auto program =
        create("passing the source", cl().clCreateProgramWithSource, context_, 1U, &text, nullptr);
    build_program(program.get(), device_);
    std::size_t size = 0;
    require(
        cl().clGetProgramInfo(program.get(), CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr),
        "fetching the binary");
    std::string binary(size, '\0');
    char* bytes = binary.data();
    require(cl().clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, sizeof(bytes),
                                  static_cast<void*>(&bytes), nullptr),
            "fetching the binary");
    return binary;
  }

 private:
  const emit::ThreadDialect& dialect_;
  cl_context context_;
  cl_device_id device_;
};

}  // namespace

void build_program(cl_program program, cl_device_id device) {
  const cl_int result = cl().clBuildProgram(program, 1, &device, build_options, nullptr, nullptr);
  if (result == CL_BUILD_PROGRAM_FAILURE) {
    throw DeviceError(
        fmt::format("the OpenCL compiler refused the kernel:\n{}",
                    query_text(cl().clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG)));
  }
  require(result, "building the kernel");
}

std::unique_ptr<backend::Compiler> make_compiler(const emit::ThreadDialect& dialect,
                                                 cl_context context, cl_device_id device) {
  return std::make_unique<DriverCompiler>(dialect, context, device);
}

}  // namespace crosslane::opencl
