#include "core/compiler/emit/thread_printer.hpp"

#include "core/compiler/emit/parameters.hpp"
#include "core/compiler/emit/statements.hpp"
#include "core/compiler/passes/choices.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace crosslane::emit {
namespace {

/// Whether an innermost loop does much arithmetic and waits for no global memory.
bool has_arithmetic_loop(const ir::Function& function) {
  constexpr std::ptrdiff_t much = 32;
  const auto waits = [&](const ir::Statement& statement) {
    return statement.is_loop() || (statement.is_access() &&
                                   function.memories[statement.target].space == ir::Space::global);
  };
  return ir::any_statement(function.body, [&](const ir::Statement& loop) {
    return loop.is_loop() && !ir::any_statement(loop.regions[0], waits) &&
           std::ranges::count(loop.regions[0], ir::Kind::compute, &ir::Statement::kind) >= much;
  });
}

class ThreadPrinter {
 public:
  ThreadPrinter(const ir::Function& function, const ThreadDialect& dialect)
      : function_(function),
        dialect_(dialect),
        names_(function, dialect.expressions),
        parameters_(parameters_of(function)) {}

  std::string print() && {
    print_preamble();
    print_arrays(ir::Space::constant);
    const bool is_arithmetic = !dialect_.arithmetic_kernel_head.empty() &&
                               (passes::chosen(function_, passes::Choice::many_registers) != 0 ||
                                has_arithmetic_loop(function_));
    out_.line(fmt::runtime(is_arithmetic ? dialect_.arithmetic_kernel_head : dialect_.kernel_head),
              function_.group.value_or(ir::GroupShape{}).items());
    out_.block(fmt::format("{}({})", entry_name(function_), fmt::join(parameter_list(), ",")), [&] {
      if (dialect_.buffers_have_offsets) print_offsets();
      print_shared_arrays();
      print_arrays(ir::Space::per_item);
      print_statements(
          function_, dialect_, names_,
          [&](const ir::Statement& access) { return place_of(access); }, out_);
    });
    return out_.text();
  }

 private:
  void print_preamble() {
    const auto has_double = [&](const ir::Statement& statement) {
      const auto is_double = [&](ir::Id value) { return function_.type(value) == ir::Type::f64; };
      return std::ranges::any_of(statement.operands, is_double) ||
             std::ranges::any_of(statement.results, is_double);
    };
    const auto is_long_atomic = [&](const ir::Statement& statement) {
      return statement.kind == ir::Kind::atomic &&
             ir::size_of(function_.accessed_type(statement)) == 8;
    };
    const auto converts_half = [](const ir::Statement& statement) {
      return statement.op == ir::Op::pack_half || statement.op == ir::Op::unpack_half;
    };
    out_.verbatim(dialect_.preamble);
    if (ir::any_statement(function_.body, converts_half)) out_.verbatim(dialect_.half_preamble);
    if (ir::any_statement(function_.body, has_double)) out_.verbatim(dialect_.double_preamble);
    if (ir::any_statement(function_.body, is_long_atomic))
      out_.verbatim(dialect_.long_atomics_preamble);
  }

  [[nodiscard]] std::string pointer_type(std::uint32_t memory, std::string_view element) const {
    const ir::Memory& info = function_.memories[memory];
    return fmt::format("{}{}{}*", dialect_.pointer_qualifiers[static_cast<std::size_t>(info.space)],
                       info.access == ir::Access::read ? "const " : "", element);
  }

  [[nodiscard]] ir::Type declared_type(std::uint32_t memory) const {
    const bool is_table = function_.memories[memory].space == ir::Space::constant;
    return is_table ? ir::Type::u32 : names_.element_type(memory).value_or(ir::Type::u8);
  }

  [[nodiscard]] std::vector<std::string> parameter_list() const {
    std::vector<std::string> list;
    for (const auto [memory, argument] : parameters_.buffers) {
      list.push_back(fmt::format(
          "\n    {} {}{}", pointer_type(memory, names_.type(declared_type(memory))),
          names_.may_restrict(memory) ? dialect_.restrict_keyword : "", names_.memory(memory)));
      if (dialect_.buffers_have_offsets)
        list.push_back(
            fmt::format(" {} {}_offset", names_.type(ir::Type::i64), names_.memory(memory)));
    }
    for (const auto [slot, type] : parameters_.scalars)
      list.push_back(fmt::format("\n    {} {}", names_.type(type), Expressions::argument(slot)));
    return list;
  }

  void print_offsets() {
    for (const auto [memory, argument] : parameters_.buffers) {
      out_.line("{0} = ({1})(({2}){0} + {0}_offset);", names_.memory(memory),
                pointer_type(memory, names_.type(declared_type(memory))),
                pointer_type(memory, "char"));
    }
  }

  void print_arrays(ir::Space space) {
    for (std::uint32_t memory = 0; memory < function_.memories.size(); ++memory) {
      if (function_.memories[memory].space != space || !names_.element_type(memory)) continue;
      const ir::Type type = declared_type(memory);
      out_.line("{}{} {}[{}] __attribute__((aligned({}))){};",
                dialect_.array_qualifiers[static_cast<std::size_t>(space)], names_.type(type),
                names_.memory(memory),
                ir::padded_bytes(function_.memories[memory].bytes) / ir::size_of(type),
                ir::widest_access,
                space == ir::Space::constant ? " = " + names_.table_words(memory) : "");
    }
  }

  void print_shared_arrays() {
    const std::int64_t bytes = ir::bytes_in(function_, ir::Space::shared);
    if (bytes <= dialect_.most_declared_shared_bytes) return print_arrays(ir::Space::shared);
    out_.line(fmt::runtime(dialect_.launch_shared_array), bytes);
    std::int64_t offset = 0;
    for (std::uint32_t memory = 0; memory < function_.memories.size(); ++memory) {
      if (function_.memories[memory].space != ir::Space::shared) continue;
      out_.line("{0} const {1} = ({0})(launch_shared + {2});",
                pointer_type(memory, names_.type(declared_type(memory))), names_.memory(memory),
                offset);
      offset += ir::padded_bytes(function_.memories[memory].bytes);
    }
  }

  /// The first element that an access touches. The offset stays apart from the index, where the
  /// compiler can fold it into the instruction.
  [[nodiscard]] std::string element(const ir::Statement& access) const {
    const ir::Type type = function_.accessed_type(access);
    std::string array = names_.memory(access.target);
    if (type != declared_type(access.target))
      array = fmt::format("(({}){})", pointer_type(access.target, names_.type(type)), array);
    const std::string index = names_.value(access.operands[0]);
    if (access.offset == 0) return fmt::format("{}[{}]", array, index);
    if (function_.integer_constant(access.operands[0]) == 0)
      return fmt::format("{}[{}]", array, access.offset);
    return fmt::format("({} + {})[{}]", array, index, access.offset);
  }

  [[nodiscard]] std::string place_of(const ir::Statement& access) const {
    const ir::Type type = function_.accessed_type(access);
    const auto pointer_to = [&](std::string_view pointee) {
      return fmt::format("({})&{}", pointer_type(access.target, pointee), element(access));
    };
    if (access.kind == ir::Kind::atomic) {
      if (access.atomic != ir::AtomicOp::load) return '&' + element(access);
      return pointer_to(fmt::format("volatile {}", names_.type(type)));
    }
    const std::size_t count = elements_of(access);
    return count == 1 ? element(access) : '*' + pointer_to(vector_type(dialect_, type, count));
  }

  const ir::Function& function_;
  const ThreadDialect& dialect_;
  Expressions names_;
  Parameters parameters_;
  Writer out_;
};

}  // namespace

std::string print_thread_kernel(const ir::Function& function, const ThreadDialect& dialect) {
  return ThreadPrinter(function, dialect).print();
}

}  // namespace crosslane::emit
