#include "core/runtime/ir_target.hpp"

#include "core/compiler/ir/text/text.hpp"

namespace crosslane::runtime {
namespace {

class IrPrinter final : public backend::Compiler {
 public:
  [[nodiscard]] ir::Function lower(const ir::Function& traced,
                                   const passes::Request& /*request*/) const override {
    return traced;
  }
  [[nodiscard]] std::string print(const ir::Function& lowered,
                                  const passes::Request& /*request*/) const override {
    return ir::print(lowered);
  }
  [[nodiscard]] std::string compile(const std::string& /*source*/) const override {
    throw InternalError("the IR has no binary");
  }
};

}  // namespace

backend::Target ir_target(std::string_view architecture) {
  if (!architecture.empty())
    throw UsageError("the target ir is not compiled, so it takes no architecture");
  DeviceInfo info{.id = std::string(ir_target_name),
                  .backend = std::string(ir_target_name),
                  .kind = DeviceKind::gpu,
                  .traits = {.subgroup_width = 32,
                             .native_subgroups = true,
                             .real_shared_memory = true,
                             .access_bytes = ir::widest_access,
                             .groups_may_wait = true,
                             .compute_units = 128}};
  return {{.info = std::move(info), .source_extension = ".ir"}, std::make_unique<IrPrinter>()};
}

}  // namespace crosslane::runtime
