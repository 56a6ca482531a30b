#include "backends/vulkan/glsl/shader.hpp"

#include "backends/vulkan/glsl/arguments.hpp"
#include "backends/vulkan/glsl/dialect.hpp"
#include "core/compiler/emit/parameters.hpp"
#include "core/compiler/emit/statements.hpp"

#include <fmt/format.h>

#include <set>

namespace crosslane::vulkan {
namespace {

/// The declarations around a kernel's statements, and the places that these access.
class Shader {
 public:
  Shader(const ir::Function& function, const Features& features)
      : function_(function),
        driver_(features.driver),
        dialect_(dialect(features)),
        names_(function, dialect_.expressions),
        arguments_(arguments_of(function, features.push_constant_bytes)),
        orders_memory_(ir::any_statement(function.body, [](const ir::Statement& statement) {
          return statement.kind == ir::Kind::fence || statement.kind == ir::Kind::barrier;
        })) {}

  std::string print() && {
    emit::Writer main;
    main.block("void main()", [&] {
      print_prologue(main);
      emit::print_statements(
          function_, dialect_, names_,
          [&](const ir::Statement& access) { return place_of(access); }, main);
    });
    emit::Writer head;
    head.line("layout(local_size_x = {}) in;", items());
    for (const std::string& reference : references_) head.line("{}", reference);
    print_arguments(head);
    print_arrays(head, ir::Space::shared, "shared ");
    const std::string code = head.text() + '\n' + helpers_for(main.text()) + main.text();
    return fmt::format("#version 460\n// {}\n{}\n{}", emit::entry_name(function_),
                       extensions_for(code), code);
  }

 private:
  [[nodiscard]] int items() const { return function_.group.value_or(ir::GroupShape{}).items(); }

  /// Calls `visit` with the type and the name of each argument.
  template <class Visit>
  void for_each_argument(Visit visit) const {
    for (const Arguments::Address& address : arguments_.addresses)
      visit(names_.type(ir::Type::u64), names_.memory(address.memory));
    for (const Arguments::Scalar& scalar : arguments_.scalars)
      visit(names_.type(scalar.type), emit::Expressions::argument(scalar.slot));
  }

  void print_arguments(emit::Writer& out) const {
    if (arguments_.bytes == 0) return;
    const auto members = [&] {
      for_each_argument([&](auto type, const auto& name) { out.line("{} {};", type, name); });
    };
    if (arguments_.are_pushed)
      return out.block("layout(push_constant) uniform Arguments", members, "};");
    out.block("layout(buffer_reference, std430) readonly buffer Arguments", members, "};");
    out.line("layout(push_constant) uniform Pushed {{ uint64_t arguments; }};");
  }

  void print_prologue(emit::Writer& out) const {
    constexpr std::string_view lane = "gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID";
    constexpr int widest_on_cpu = 16;
    // Mesa 22.3 keeps a loop going for the lanes that a last subgroup has to spare. That subgroup
    // then meets more barriers than the others, and is dropped when they end.
    if (driver_ == Driver::llvmpipe && items() % widest_on_cpu != 0)
      out.line("if ({} >= {}) return;", lane, items());
    // Only the first form is certain to number a subgroup's items in a row.
    out.line("int local_id = int({});",
             uses_subgroups(function_) ? lane : "gl_LocalInvocationID.x");
    if (!arguments_.are_pushed) {
      for_each_argument([&](auto type, const auto& name) {
        out.line("{0} {1} = Arguments(arguments).{1};", type, name);
      });
    }
    print_arrays(out, ir::Space::per_item, "");
  }

  [[nodiscard]] std::string type_name(ir::Type type, std::size_t count) const {
    if (count > 1) return emit::vector_type(dialect_, type, count);
    const std::string_view stored = dialect_.stored_types[static_cast<std::size_t>(type)];
    return std::string(stored.empty() ? names_.type(type) : stored);
  }

  void print_arrays(emit::Writer& out, ir::Space space, std::string_view qualifier) const {
    for (std::uint32_t memory = 0; memory < function_.memories.size(); ++memory) {
      const std::optional<ir::Type> type = names_.element_type(memory);
      if (function_.memories[memory].space != space || !type) continue;
      out.line("{}{} {}[{}];", qualifier, names_.type(*type), names_.memory(memory),
               ir::padded_bytes(function_.memories[memory].bytes) / ir::size_of(*type));
    }
  }

  static std::string plus(const std::string& base, std::int64_t offset) {
    if (offset == 0) return base;
    return fmt::format("{} {} {}", base, offset < 0 ? '-' : '+', std::abs(offset));
  }

  [[nodiscard]] std::string in_array(const ir::Statement& access) const {
    const ir::Id index = access.operands[0];
    const std::string name = names_.value(index);
    return fmt::format(
        "{}[{}]", names_.memory(access.target),
        plus(function_.type(index) == ir::Type::i32 ? name : "int(" + name + ')', access.offset));
  }

  [[nodiscard]] std::string at_address(const ir::Statement& access) {
    const ir::Memory& memory = function_.memories[access.target];
    const ir::Type type = function_.accessed_type(access);
    const std::size_t count = emit::elements_of(access);
    const bool is_input = memory.access == ir::Access::read || memory.space == ir::Space::constant;
    const bool is_coherent = !is_input && orders_memory_;
    const std::string pointee = type_name(type, count);
    const std::string reference = (is_input ? "In_" : "InOut_") + pointee;
    references_.insert(fmt::format(
        "layout(buffer_reference, std430, buffer_reference_align = {}) {}buffer {} {{ {} at; }};",
        count * ir::size_of(type),
        is_input ? "restrict readonly " : (is_coherent ? "coherent " : ""), reference, pointee));
    const std::string bytes =
        fmt::format("int64_t({}) * {}", names_.value(access.operands[0]), ir::size_of(type));
    return fmt::format("{}({}).at", reference,
                       plus(fmt::format("{} + {}", names_.memory(access.target), bytes),
                            access.offset * ir::size_of(type)));
  }

  [[nodiscard]] std::string place_of(const ir::Statement& access) {
    const ir::Space space = function_.memories[access.target].space;
    const bool is_array = space == ir::Space::shared || space == ir::Space::per_item;
    return is_array ? in_array(access) : at_address(access);
  }

  const ir::Function& function_;
  Driver driver_;
  const emit::ThreadDialect& dialect_;
  emit::Expressions names_;
  Arguments arguments_;
  bool orders_memory_;
  std::set<std::string> references_;
};

}  // namespace

std::string print_shader(const ir::Function& function, const Features& features) {
  return Shader(function, features).print();
}

}  // namespace crosslane::vulkan
