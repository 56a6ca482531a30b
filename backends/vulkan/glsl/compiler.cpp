#include "backends/vulkan/glsl/compiler.hpp"

#include "backends/vulkan/glsl/passes.hpp"
#include "backends/vulkan/glsl/shader.hpp"
#include "backends/vulkan/glsl/spirv.hpp"
#include "core/compiler/ir/kernel_error.hpp"

#include <fmt/core.h>

namespace crosslane::vulkan {
namespace {

class GlslCompiler final : public backend::Compiler {
 public:
  GlslCompiler(const Features& features, ArithmeticOf arithmetic_of)
      : features_(features), arithmetic_of_(std::move(arithmetic_of)) {}

  [[nodiscard]] ir::Function lower(const ir::Function& traced,
                                   const passes::Request& request) const override {
    const bool adds = adds_natively(traced);
    passes::Request modest = request;
    if (features_.driver == Driver::llvmpipe) {
      // It limits the turns of all a thread's loops together, so a thread takes no more items.
      modest.variant.small_tallies = 0;
      modest.variant.room = std::min<std::uint8_t>(request.variant.room, 1);
    }
    ir::Function function = passes::lower_for_threads(traced, modest, {adds, adds});
    require_storage(function);
    const Fmas fmas{tried_fma(function, ir::Type::f32, request.math),
                    tried_fma(function, ir::Type::f64, request.math)};
    return passes::run(for_glsl(features_.driver, fmas, request.math), std::move(function));
  }

  [[nodiscard]] std::string print(const ir::Function& lowered,
                                  const passes::Request& /*request*/) const override {
    return print_shader(lowered, features_);
  }

  [[nodiscard]] std::string compile(const std::string& source) const override {
    return with_float_controls(compile_glsl(source), features_);
  }

 private:
  [[nodiscard]] const Features::Floats& floats(ir::Type type) const {
    return features_.floats[type == ir::Type::f64 ? 1 : 0];
  }

  /// Refuses a kernel that computes in a type with which the device would give wrong results.
  [[nodiscard]] Fma tried_fma(const ir::Function& function, ir::Type type, Math math) const {
    const bool is_used = ir::any_statement(function.body, [&](const ir::Statement& statement) {
      return (statement.kind == ir::Kind::compute || statement.kind == ir::Kind::atomic) &&
             (function.type(statement.operands.back()) == type ||
              function.type(statement.results[0]) == type);
    });
    if (!is_used || !arithmetic_of_) return Fma::right;
    const Arithmetic tried = arithmetic_of_(type);
    if (tried.lack.empty() || math == Math::fast) return tried.fma;
    throw UnavailableError(fmt::format("in {} the device does not {}, so it can only do fast math",
                                       ir::name_of(type), tried.lack));
  }

  [[nodiscard]] bool adds_natively(const ir::Function& function) const {
    return !ir::any_statement(function.body, [&](const ir::Statement& statement) {
      if (statement.kind != ir::Kind::atomic) return false;
      const ir::Type type = function.accessed_type(statement);
      return ir::is_float(type) && !floats(type).atomic_add;
    });
  }

  void require_storage(const ir::Function& function) const {
    ir::for_each_statement(function.body, [&](const ir::Statement& access) {
      if (!access.is_access()) return;
      const ir::Space space = function.memories[access.target].space;
      if (space != ir::Space::global && space != ir::Space::constant) return;
      const int bits = ir::bits_of(function.accessed_type(access));
      if ((bits != 8 || features_.stores_8_bits) && (bits != 16 || features_.stores_16_bits))
        return;
      throw UnavailableError(
          fmt::format("{0}: the device has no {1}-bit elements in buffers and tables "
                      "(storageBuffer{1}BitAccess)",
                      ir::to_string(access.where), bits));
    });
  }

  Features features_;
  ArithmeticOf arithmetic_of_;
};

}  // namespace

backend::Target make_target(DeviceInfo info, const Features& features, ArithmeticOf arithmetic_of) {
  info.backend = "vulkan";
  info.compiler = "shaderc, GLSL 4.60";
  info.compiler_options = fmt::format("--target-env={} -O0", target_environment);
  info.traits.real_shared_memory = true;
  info.traits.access_bytes = ir::widest_access;
  std::string modes = "whole fma, float controls ";
  for (const Features::Floats& floats : features.floats) {
    modes += fmt::format("{:d}{:d}{:d}", floats.keeps_specials, floats.keeps_denormals,
                         floats.rounds_to_even);
  }
  return {{.info = std::move(info),
           .source_extension = ".comp",
           .binary_extension = ".spv",
           .architecture = modes,
           .max_groups = {UINT16_MAX, UINT16_MAX, UINT16_MAX}},
          std::make_unique<GlslCompiler>(features, std::move(arithmetic_of))};
}

}  // namespace crosslane::vulkan
