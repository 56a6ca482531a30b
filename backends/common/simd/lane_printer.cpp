#include "backends/common/simd/lane_printer.hpp"

#include "core/compiler/passes/choices.hpp"

#include <algorithm>

namespace crosslane::simd {
namespace {

bool exits(const ir::Statement& statement) {
  return ir::contains(statement, ir::Kind::exit_kernel);
}

/// Testing whether any lane is active would cost more than it saves.
bool is_short_arithmetic(const ir::Region& region) {
  return region.size() <= 12 && std::ranges::all_of(region, [](const ir::Statement& statement) {
           return ir::has(statement.kind, ir::KindRow::local) &&
                  !ir::has(statement.op, ir::OpRow::elementary);
         });
}

}  // namespace

void LanePrinter::print(std::span<const ir::Statement> statements, std::string_view active) {
  frames_.clear();
  declared_in_.clear();
  if (values_.lanes() == 1) {
    frames_.emplace_back();
    out_.block("", [&] { print_statements(statements); });
    // The empty statement keeps the compiler from putting items into lanes after all.
    return out_.line(R"(next_item: asm volatile("" ::);)");
  }
  if (!active.empty() || std::ranges::any_of(statements, exits)) {
    push_frame(active.empty() ? "~mask{}" : active);
  } else {
    frames_.emplace_back();
  }
  print_statements(statements);
}

std::string LanePrinter::among_active(std::string_view lanes) const {
  return mask().empty() ? std::string(lanes) : fmt::format("{} & {}", mask(), lanes);
}

void LanePrinter::push_frame(std::string_view lanes) {
  frames_.push_back(fmt::format("active{}", masks_named_++));
  out_.line("mask {} = {};", mask(), lanes);
}

bool LanePrinter::drops_lanes(const ir::Statement& statement) const {
  if (values_.lanes() == 1) return false;
  return exits(statement) || (!loops_.empty() && loops_.back() && ir::jumps_out(statement));
}

void LanePrinter::print_statements(std::span<const ir::Statement> statements) {
  const bool in_pieces = PieceCutter::is_too_long(statements);
  while (!statements.empty()) {
    if (const Piece piece = in_pieces ? cutter_.first_piece(statements) : Piece{};
        !piece.statements.empty()) {
      print_piece(piece);
      statements = statements.subspan(piece.statements.size());
      continue;
    }
    const ir::Statement& statement = statements.front();
    statements = statements.subspan(1);
    const std::string pairs =
        statements.empty() ? "" : accesses_.store_pairs(statement, statements.front(), mask());
    if (!pairs.empty()) {
      out_.line("{};", pairs);
      statements = statements.subspan(1);
      continue;
    }
    print_statement(statement);
    if (statements.empty() || !drops_lanes(statement)) continue;
    return out_.block(fmt::format("if (any({}))", mask()), [&] { print_statements(statements); });
  }
}

void LanePrinter::print_piece(const Piece& piece) {
  for (const Name& name : piece.exported)
    out_.line("{} kept_{};", values_.type_of(name), values_.text_of(name));
  out_.block(
      "[&]() __attribute__((noinline))",
      [&] {
        for (const ir::Statement& statement : piece.statements) print_statement(statement);
        for (const Name& name : piece.exported) out_.line("kept_{0} = {0};", values_.text_of(name));
      },
      "}();");
  for (const Name& name : piece.exported)
    out_.line("{0}& {1} = kept_{1};", values_.type_of(name), values_.text_of(name));
}

void LanePrinter::define(ir::Id result, std::string_view expression) {
  out_.line("const {} {} = {};", values_.held_type(result), values_.name(result), expression);
}

void LanePrinter::print_assignment(const ir::Statement& statement) {
  const std::string variable = emit::Expressions::variable(statement.target);
  const bool varying = values_.variance().variables[statement.target].varying;
  const std::string value =
      varying ? values_.vector(statement.operands[0]) : values_.name(statement.operands[0]);
  if (statement.kind == ir::Kind::declare) {
    declared_in_[statement.target] = frames_.size();
    return out_.line("{} {} = {};", values_.variable_type(statement.target), variable, value);
  }
  // Lanes that have left the variable's own frame never read it again.
  const auto declared = declared_in_.find(statement.target);
  const bool others_wait = frames_.size() > (declared != declared_in_.end() ? declared->second : 1);
  if (varying && others_wait)
    return out_.line("{0} = blend({1}, {2}, {0});", variable, mask(), value);
  out_.line("{} = {};", variable, value);
}

void LanePrinter::print_load(const ir::Statement& load) {
  if (load.results.size() == 1) return define(load.results[0], accesses_.load(load, mask()));
  const std::string block = fmt::format("block{}", load.results[0]);
  out_.line("const auto {} = {};", block, accesses_.load_blocks(load, mask()));
  for (std::size_t k = 0; k < load.results.size(); ++k) {
    const bool is_varying = values_.shape(load.results[k]).varying;
    define(load.results[k], fmt::format("{}.at[{}]{}", block, k, is_varying ? "" : "[0]"));
  }
}

void LanePrinter::print_atomic(const ir::Statement& statement) {
  if (values_.lanes() == 1) return define(statement.results[0], accesses_.atomic_lane(statement));
  const std::string result = values_.name(statement.results[0]);
  out_.line("{} {}{{}};", values_.held_type(statement.results[0]), result);
  out_.line("for (int k = 0; k < W; ++k) {}{}[k] = {};",
            mask().empty() ? "" : fmt::format("if ({}[k]) ", mask()), result,
            accesses_.atomic_lane(statement));
}

void LanePrinter::print_branch(const ir::Statement& branch) {
  const std::string condition = values_.name(branch.operands[0]);
  if (!values_.variance().diverges(branch)) {
    out_.block(fmt::format("if ({})", condition), [&] { print_statements(branch.regions[0]); });
    if (!branch.regions[1].empty())
      out_.block("else", [&] { print_statements(branch.regions[1]); });
    return;
  }
  for (std::size_t arm = 0; arm < 2; ++arm) {
    if (branch.regions[arm].empty()) continue;
    push_frame(among_active(arm == 0 ? condition : '~' + condition));
    const ir::Region& region = branch.regions[arm];
    out_.block(is_short_arithmetic(region) ? "" : fmt::format("if (any({}))", mask()),
               [&] { print_statements(region); });
    frames_.pop_back();
  }
}

void LanePrinter::print_loop_hint(const ir::Statement& loop) {
  if (loop.unroll > 0) return out_.line("#pragma GCC unroll {}", std::min(loop.unroll, 64));
  if (values_.lanes() > 1) return;
  // The items leave the vectors to their loops.
  const auto sums = passes::sums_of_independent_turns(values_.function(), loop, math_);
  if (!sums) return;
  std::string clauses;
  for (const std::uint32_t sum : *sums)
    clauses += fmt::format(" reduction(+ : {})", emit::Expressions::variable(sum));
  out_.line("#pragma omp simd{}", clauses);
}

void LanePrinter::print_uniform_loop(const ir::Statement& loop) {
  const emit::Expressions& scalars = values_.scalars();
  print_loop_hint(loop);
  loops_.emplace_back();
  out_.block(
      loop.kind == ir::Kind::loop ? "for (;;)" : scalars.loop_head(loop, scalars.operands(loop)),
      [&] {
        if (exits(loop) && values_.lanes() > 1) out_.line("if (!any({})) break;", mask());
        print_statements(loop.regions[0]);
      });
  loops_.pop_back();
}

void LanePrinter::print_divergent_loop(const ir::Statement& loop) {
  const ir::Region& body = loop.regions[0];
  std::string goes_on;
  std::string advance;
  if (loop.kind == ir::Kind::counted_loop) {
    const ir::Id counter = loop.results[0];
    const auto as_counter = [&](ir::Id bound) {
      return values_.shape(counter).varying ? values_.vector(bound) : values_.name(bound);
    };
    out_.line("{} {} = {};", values_.held_type(counter), values_.name(counter),
              as_counter(loop.operands[0]));
    goes_on = values_.comparison(counter, values_.function().counts_down(loop) ? ">" : "<",
                                 loop.operands[1]);
    advance = fmt::format("{} += {}", values_.name(counter), as_counter(loop.operands[2]));
    // Most turns of a strided loop have all their lanes, and need no masks.
    if (mask().empty() && std::ranges::none_of(body, ir::jumps_out)) {
      out_.block(fmt::format("for (; all({}); {})", goes_on, advance),
                 [&] { print_statements(body); });
    }
  }
  push_frame(mask().empty() ? "~mask{}" : std::string(mask()));
  loops_.emplace_back(frames_.size() - 1);
  out_.block(fmt::format("for (;; {})", advance), [&] {
    if (!goes_on.empty()) out_.line("{} &= {};", mask(), goes_on);
    out_.line("if (!any({})) break;", mask());
    push_frame(std::string(mask()));
    print_statements(body);
    frames_.pop_back();
  });
  loops_.pop_back();
  frames_.pop_back();
}

void LanePrinter::print_jump(const ir::Statement& jump) {
  std::size_t outermost = 0;
  if (jump.kind != ir::Kind::exit_kernel) {
    const Loop loop = loops_.back();
    if (!loop) return out_.line("{};", jump.kind == ir::Kind::break_loop ? "break" : "continue");
    outermost = jump.kind == ir::Kind::break_loop ? *loop : *loop + 1;
  } else if (values_.lanes() == 1) {
    return out_.line("goto next_item;");
  }
  for (const std::string& frame : std::span(frames_).subspan(outermost))
    out_.line("{} &= ~{};", frame, mask());
}

void LanePrinter::print_statement(const ir::Statement& statement) {
  switch (statement.kind) {
    case ir::Kind::compute:
      return define(statement.results[0], values_.computation(statement, mask()));
    case ir::Kind::declare:
    case ir::Kind::write: return print_assignment(statement);
    case ir::Kind::read:
      return define(statement.results[0], emit::Expressions::variable(statement.target));
    case ir::Kind::load: return print_load(statement);
    case ir::Kind::store: return out_.line("{};", accesses_.store(statement, mask()));
    case ir::Kind::atomic: return print_atomic(statement);
    case ir::Kind::fence: return out_.line("__atomic_thread_fence(__ATOMIC_SEQ_CST);");
    case ir::Kind::branch: return print_branch(statement);
    case ir::Kind::loop:
    case ir::Kind::counted_loop:
      if (!values_.variance().diverges(statement)) return print_uniform_loop(statement);
      return out_.block("", [&] { print_divergent_loop(statement); });
    case ir::Kind::break_loop:
    case ir::Kind::continue_loop:
    case ir::Kind::exit_kernel: return print_jump(statement);
    // A barrier gets here only in a group of one vector, whose lanes are in step anyway.
    default: return;
  }
}

}  // namespace crosslane::simd
