#include "backends/common/simd/kernel_printer.hpp"

#include "backends/common/simd/lane_printer.hpp"
#include "backends/common/simd/prelude.hpp"
#include "backends/common/simd/segments.hpp"
#include "core/compiler/emit/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace crosslane::simd {
namespace {

class KernelPrinter {
 public:
  KernelPrinter(const ir::Function& function, const passes::Request& request)
      : function_(function),
        values_(function, request.traits.vector_bytes),
        names_(values_.scalars()),
        accesses_(values_, request.variant.streaming),
        lanes_(values_, accesses_, request.math, out_),
        items_(function.group ? function.group->items() : values_.lanes()),
        vectors_((items_ + values_.lanes() - 1) / values_.lanes()) {
    if (vectors_ > 1) {
      schedule_ = split_at_barriers(function);
    } else {
      schedule_.steps = {{.segment = function.body}};
    }
  }

  std::string print() && {
    out_.verbatim(prelude(values_.lanes(), values_.lane_bytes()));
    if (std::ranges::count(function_.values, ir::Type::f64, &ir::ValueInfo::type) > 0) {
      out_.line("typedef double f64; typedef VECTOR(f64, W) vf64;");
    }
    const auto divides = [](const ir::ValueInfo& value) {
      return value.type == ir::Type::i32 &&
             (value.op == ir::Op::divide || value.op == ir::Op::remainder);
    };
    if (values_.lanes() > 1 && std::ranges::any_of(function_.values, divides))
      out_.verbatim(vector_quotient());
    print_tables();
    print_scratch();
    print_kernel_function();
    print_exports();
    return out_.text();
  }

 private:
  template <class Print>
  void for_each_array(ir::Space space, Print print) {
    for (std::uint32_t memory = 0; memory < function_.memories.size(); ++memory) {
      if (function_.memories[memory].space == space && names_.element_type(memory))
        print(memory, names_.memory(memory));
    }
  }

  void print_tables() {
    for_each_array(ir::Space::constant, [&](std::uint32_t memory, const std::string& name) {
      out_.line("alignas(16) static const u32 {}[] = {};", name, names_.table_words(memory));
    });
  }

  /// Private arrays need a copy for each vector only if barriers interrupt their use.
  [[nodiscard]] bool is_split() const {
    return schedule_.steps.size() > 1 ||
           (!schedule_.steps.empty() && schedule_.steps[0].control != nullptr);
  }

  void print_scratch() {
    out_.block(
        "struct Scratch",
        [&] {
          for_each_array(ir::Space::shared, [&](std::uint32_t memory, const std::string& name) {
            out_.line("alignas(64) char {}[{}];", name, function_.memories[memory].bytes);
          });
          for_each_array(ir::Space::per_item, [&](std::uint32_t memory, const std::string& name) {
            out_.line("alignas(64) char {}[{}][{} * W];", name, is_split() ? vectors_ : 1,
                      ir::padded_bytes(function_.memories[memory].bytes));
          });
          for (const Name& name : schedule_.kept)
            out_.line("{} {}[{}];", values_.type_of(name), values_.text_of(name), vectors_);
        },
        "};");
  }

  void print_lanes(std::span<const ir::Statement> statements, std::string_view active) {
    for_each_array(ir::Space::per_item, [&](std::uint32_t, const std::string& name) {
      out_.line("char* const {0} = scratch->{0}[{1}];", name, is_split() ? "vector" : "0");
    });
    lanes_.print(statements, active);
  }

  void print_segment(const Step& step) {
    out_.block(fmt::format("for (int vector = 0; vector < {}; ++vector)", vectors_), [&] {
      out_.line("const i32 local_id = vector * W;");
      for (const Name& name : step.restored)
        out_.line("{0} {1} = scratch->{1}[vector];", values_.type_of(name), values_.text_of(name));
      const bool all_active = items_ % values_.lanes() == 0;
      print_lanes(step.segment,
                  all_active ? "" : fmt::format("truth(ramp<vi32>(local_id, 1) < {})", items_));
      for (const Name& name : step.saved)
        out_.line("scratch->{0}[vector] = {0};", values_.text_of(name));
    });
  }

  void print_control(const Step& step) {
    const ir::Statement& control = *step.control;
    // These are the same in all the group's vectors.
    std::vector<std::string> operands;
    operands.reserve(control.operands.size());
    for (const ir::Id value : control.operands) {
      operands.push_back(schedule_.kept.contains({false, value})
                             ? fmt::format("scratch->{}[0]", values_.name(value))
                             : values_.name(value));
    }
    const auto print_region = [&](std::string_view head, std::size_t index) {
      out_.block(head, [&] { print_steps(step.regions[index]); });
    };
    switch (control.kind) {
      case ir::Kind::branch:
        print_region(fmt::format("if ({})", operands[0]), 0);
        return print_region("else", 1);
      case ir::Kind::loop: return print_region("for (;;)", 0);
      case ir::Kind::counted_loop: return print_region(names_.loop_head(control, operands), 0);
      case ir::Kind::break_loop: return out_.line("break;");
      case ir::Kind::continue_loop: return out_.line("continue;");
      default: return out_.line("goto next_group;");
    }
  }

  void print_steps(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      if (step.control != nullptr) {
        print_control(step);
      } else {
        print_segment(step);
      }
    }
  }

  void print_groups() {
    out_.line("const i64 group_y = y, group_z = z;");
    for_each_array(ir::Space::shared, [&](std::uint32_t, const std::string& name) {
      out_.line("char* const {0} = scratch->{0};", name);
    });
    out_.block("for (i64 group_x = begin; group_x < end; ++group_x)", [&] {
      out_.block("", [&] { print_steps(schedule_.steps); });
      out_.line("next_group:;");
    });
  }

  void print_items() {
    out_.line("const i64 item_y = y, item_z = z;");
    out_.line("const i64 stop = end * W < width ? end * W : width;");
    out_.line("i64 item_x = begin * W;");
    out_.block("for (; item_x + W <= stop; item_x += W)", [&] { print_lanes(function_.body, ""); });
    if (values_.lanes() == 1) return;
    out_.block("if (item_x < stop)",
               [&] { print_lanes(function_.body, "truth(vi32{LANES} < (i32)(stop - item_x))"); });
  }

  /// Does the units from `begin` up to `end` of one row.
  void print_kernel_function() {
    const emit::Parameters parameters = emit::parameters_of(function_);
    std::vector<std::string> list{
        "Scratch* __restrict scratch, i64 begin, i64 end, i64 y, i64 z, i64 width"};
    for (const auto [memory, argument] : parameters.buffers) {
      list.push_back(fmt::format("void* {}{}", names_.may_restrict(memory) ? "__restrict " : "",
                                 names_.memory(memory)));
      call_.push_back(fmt::format("buffers[{}]", argument));
    }
    for (const auto [slot, type] : parameters.scalars) {
      list.push_back(
          fmt::format("const {} {}", names_.type(type), emit::Expressions::argument(slot)));
      call_.push_back(fmt::format("bits_as<{}>(scalars[{}])", names_.type(type), slot));
    }
    out_.block(fmt::format("static void {}({})", emit::entry_name(function_) + "_row",
                           fmt::join(list, ",\n    ")),
               [&] {
                 if (function_.group) return print_groups();
                 print_items();
               });
  }

  void print_exports() {
    out_.block(
        "extern \"C\" void xl_run(void* const* buffers, const u64* scalars, const i64* units, i64 "
        "first, i64 last, void* scratch)",
        [&] {
          out_.line(
              "i64 begin = first % units[0], y = first / units[0] % units[1], z = first / units[0] "
              "/ units[1];");
          out_.block("for (i64 left = last - first; left > 0; begin = 0)", [&] {
            out_.line("const i64 end = left < units[0] - begin ? begin + left : units[0];");
            out_.line("{}_row({});", emit::entry_name(function_), fmt::join(call_, ",\n        "));
            out_.line("left -= end - begin;");
            out_.line("if (++y == units[1]) y = 0, ++z;");
          });
          if (accesses_.streams()) out_.line("end_streaming();");
        });
    out_.line(
        "extern \"C\" void xl_layout(i64* layout) {{ layout[0] = sizeof(Scratch); layout[1] = {}; "
        "}}",
        function_.group ? "1" : "W");
  }

  const ir::Function& function_;
  emit::Writer out_;
  LaneValues values_;
  const emit::Expressions& names_;
  Accesses accesses_;
  LanePrinter lanes_;
  int items_;
  int vectors_;
  Schedule schedule_;
  std::vector<std::string> call_{"(Scratch*)scratch, begin, end, y, z, scalars[0]"};
};

}  // namespace

std::string print_kernel(const ir::Function& function, const passes::Request& request) {
  static_assert(ir::slot::extent == 0, "xl_run reads the launch's width from the first slot.");
  return KernelPrinter(function, request).print();
}

}  // namespace crosslane::simd
