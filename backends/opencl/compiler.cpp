#include "backends/opencl/compiler.hpp"

#include "core/compiler/emit/exact_source.hpp"
#include "core/compiler/emit/thread_printer.hpp"

#include <fmt/core.h>

namespace crosslane::opencl {
namespace {

void require_exactness(cl_device_id device) {
  constexpr std::array<std::pair<cl_device_fp_config, std::string_view>, 4> needs{
      {{CL_FP_DENORM, "keep denormal numbers"},
       {CL_FP_INF_NAN, "have infinities and NaN"},
       {CL_FP_ROUND_TO_NEAREST, "round to nearest"},
       {CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, "round division and square roots correctly"}}};
  // OpenCL demands all of this for `double`.
  cl_device_fp_config offered = 0;
  require(
      cl().clGetDeviceInfo(device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof(offered), &offered, nullptr),
      "asking about the device");
  for (const auto& [flag, ability] : needs) {
    if ((offered & flag) != 0) continue;
    throw UnavailableError(
        fmt::format("the device cannot do exact math: its driver does not promise to {}", ability));
  }
}

void refuse_device_fences(const ir::Function& lowered) {
  const auto is_device_fence = [](const ir::Statement& statement) {
    return statement.kind == ir::Kind::fence && statement.scope == Scope::device;
  };
  if (!ir::any_statement(lowered.body, is_device_fence)) return;
  throw UnavailableError(
      "the driver orders accesses within a group only, so a fence, and an atomic that acquires or "
      "releases, needs Scope::group here");
}

class DriverCompiler : public backend::Compiler {
 public:
  DriverCompiler(const Quirks& quirks, cl_context context, cl_device_id device)
      : quirks_(quirks), context_(context), device_(device) {}

  [[nodiscard]] ir::Function lower(const ir::Function& traced,
                                   const passes::Request& request) const override {
    if (device_ != nullptr) require_compiler();
    if (request.math == Math::exact && device_ != nullptr) require_exactness(device_);
    ir::Function lowered = passes::lower_for_threads(
        traced, request,
        {.adds_global_floats = quirks_.takes_ptx, .adds_shared_floats = quirks_.takes_ptx});
    if (quirks_.device_fence == DeviceFence::none) refuse_device_fences(lowered);
    return lowered;
  }

  [[nodiscard]] std::string print(const ir::Function& lowered,
                                  const passes::Request& request) const override {
    return emit::print_thread_kernel(lowered, dialect(quirks_, request.math));
  }

  [[nodiscard]] std::string compile(const std::string& source) const override {
    const char* text = source.c_str();
    const auto program =
        create("passing the source", cl().clCreateProgramWithSource, context_, 1U, &text, nullptr);
    std::string options = quirks_.options(has_standard_fence(source));
    if (emit::is_exact(source)) options += " -cl-fp32-correctly-rounded-divide-sqrt";
    build_program(program.get(), device_, options);
    std::size_t size = 0;
    require(
        cl().clGetProgramInfo(program.get(), CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr),
        "fetching the binary");
    std::string binary(size, '\0');
    char* bytes = binary.data();
    require(cl().clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, sizeof(bytes),
                                  static_cast<void*>(&bytes), nullptr),
            "fetching the binary");
    note_compiler_use();
    return binary;
  }

 private:
  Quirks quirks_;
  cl_context context_;
  cl_device_id device_;
};

class OfflineCompiler final : public DriverCompiler {
 public:
  explicit OfflineCompiler(AmdClang clang)
      : DriverCompiler(amd_quirks, nullptr, nullptr), clang_(std::move(clang)) {}

  [[nodiscard]] std::string compile(const std::string& source) const override {
    return clang_.compile(source, 1).binary;
  }

  [[nodiscard]] backend::InspectedBinary inspect(const std::string& source,
                                                 int group_size) const override {
    return clang_.compile(source, group_size);
  }

 private:
  AmdClang clang_;
};

}  // namespace

void build_program(cl_program program, cl_device_id device, const std::string& options) {
  const cl_int result = cl().clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr);
  note_compiler_use();
  if (result == CL_BUILD_PROGRAM_FAILURE) {
    const std::string log =
        query_text(cl().clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
    const char* guess = log.find("rror") == std::string::npos
                            ? " without a cause; is the disk with the driver's cache full?"
                            : ":";
    throw DeviceError(fmt::format("the OpenCL compiler refused the kernel{}\n{}", guess, log));
  }
  require(result, "building the kernel");
}

std::unique_ptr<backend::Compiler> make_compiler(const Quirks& quirks, cl_context context,
                                                 cl_device_id device) {
  return std::make_unique<DriverCompiler>(quirks, context, device);
}

std::unique_ptr<backend::Compiler> make_compiler(AmdClang clang) {
  return std::make_unique<OfflineCompiler>(std::move(clang));
}

}  // namespace crosslane::opencl
