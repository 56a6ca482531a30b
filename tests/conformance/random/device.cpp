// Traces a generated program through the kernel language and launches it.

#include <crosslane/atomic.hpp>
#include <crosslane/group.hpp>

#include <algorithm>
#include <functional>
#include <utility>

#include "core/compiler/trace/trace.hpp"
#include "tests/conformance/model/term.hpp"
#include "tests/conformance/random/program.hpp"

namespace conformance {
namespace {

namespace xl = crosslane;

template <class T>
void swap_variables(xl::Var<T>& a, xl::Var<T>& b, int way) {
  switch (way) {
    case 0: return std::swap(a, b);
    case 1: return std::ranges::swap(a, b);
    case 2: a = std::exchange(b, a); return;
    case 3: std::tie(a, b) = std::tuple(std::move(b), std::move(a)); return;
    default: break;
  }
  std::vector<xl::Var<T>> row;
  row.push_back(std::move(a));
  row.insert(way == 4 ? row.begin() : row.end(), std::move(b));
  if (way == 5) std::ranges::reverse(row);
  if (way == 6) std::rotate(row.begin(), row.begin() + 1, row.end());
  a = std::move(row[0]);
  b = std::move(row[1]);
}

/// A variable or an array of any type. A variable ignores the index.
class Cell {
 public:
  virtual ~Cell() = default;
  [[nodiscard]] virtual Term get(const xl::Index& index) const = 0;
  virtual void set(const xl::Index& index, const Term& value) = 0;
  /// For two variables of one type.
  virtual void trade(Cell& /*other*/, int /*way*/) {
    throw std::logic_error("an array is swapped");
  }
};

template <class T>
class VariableCell final : public Cell {
 public:
  explicit VariableCell(const Term& initial) : variable_(initial.as<T>()) {}
  [[nodiscard]] Term get(const xl::Index& /*index*/) const override {
    return xl::Value<T>(variable_);
  }
  void set(const xl::Index& /*index*/, const Term& value) override { variable_ = value.as<T>(); }
  void trade(Cell& other, int way) override {
    swap_variables(variable_, static_cast<VariableCell&>(other).variable_, way);
  }

 private:
  xl::Var<T> variable_;
};

template <class T, class Memory>
class ArrayCell final : public Cell {
 public:
  explicit ArrayCell(const Memory& memory) : memory_(memory) {}
  [[nodiscard]] Term get(const xl::Index& index) const override {
    return xl::Value<xl::Computed<T>>(memory_[index]);
  }
  void set([[maybe_unused]] const xl::Index& index, [[maybe_unused]] const Term& value) override {
    if constexpr (!std::is_same_v<Memory, xl::In<T>>) memory_[index] = value.as<xl::Computed<T>>();
  }

 private:
  Memory memory_;
};

using Cells = std::vector<std::unique_ptr<Cell>>;

template <template <class> class Memory>
std::unique_ptr<Cell> new_array(Kind kind, int size) {
  return std::unique_ptr<Cell>(with_number_type(
      kind, [&]<class T>(T) -> Cell* { return new ArrayCell<T, Memory<T>>(Memory<T>(size)); }));
}

std::unique_ptr<Cell> new_private_array(const Program& program, int array) {
  const auto of = []<class T>(T) -> std::unique_ptr<Cell> {
    return std::make_unique<ArrayCell<T, xl::Private<T>>>(xl::Private<T>(private_size));
  };
  if (!program.has_halves || !holds_16_bits(array))
    return new_array<xl::Private>(kind_of_array(array), private_size);
  return kind_of_array(array) == Kind::i16 ? of(xl::half{}) : of(xl::bfloat16{});
}

class Tracer {
 public:
  Tracer(const Program& program, Cells buffers, const xl::InOut<std::uint32_t>& tallies,
         const xl::Value<int>& argument)
      : arrays_(std::move(buffers)),
        tallies_(tallies),
        values_(program.slots),
        variables_(program.slots) {
    if (program.group_size > 0) {
      group_.emplace(program.group_size);
      values_[local_slot] = group_->item();
      values_[group_slot] = group_->index();
    }
    values_[item_slot] = xl::item();
    values_[argument_slot] = argument;
    arrays_.resize(first_private + number_kinds);
    for (const int array : program.private_arrays) {
      arrays_[array] = new_private_array(program, array);
    }
  }

  void trace(const Block& block) {
    for (const Statement& statement : block) trace(statement);
  }

 private:
  using Form = Statement::Form;

  std::vector<Term> values(const std::vector<Expression>& expressions) {
    std::vector<Term> terms(expressions.size());
    for (std::size_t k = 0; k < terms.size(); ++k) terms[k] = value(expressions[k]);
    return terms;
  }

  Term value(const Expression& expression) {
    const std::vector<Term> x = values(expression.operands);
    const int slot = expression.slot;
    switch (expression.form) {
      case Expression::Form::literal: return constant(expression.literal);
      case Expression::Form::named:
        return variables_[slot] ? variables_[slot]->get(no_index_) : values_[slot];
      case Expression::Form::load: return arrays_[slot]->get(x[0].as<std::int64_t>());
      case Expression::Form::cast: return convert(x[0], expression.kind);
      case Expression::Form::select: return choose(x[0], x[1], x[2]);
      default: return evaluate(expression.operation, x);
    }
  }

  void trace(const Statement& statement) {
    if (statement.form == Form::repeat) {
      xl::while_([&] { return value(statement.operands[0]).as<bool>(); },
                 [&] { trace(statement.body); });
      return;
    }
    const std::vector<Term> x = values(statement.operands);
    const int slot = statement.slot;
    switch (statement.form) {
      case Form::let: values_[slot] = x[0]; break;
      case Form::declare:
        variables_[slot].reset(
            with_type(x[0].kind(), [&]<class T>(T) -> Cell* { return new VariableCell<T>(x[0]); }));
        break;
      case Form::assign: variables_[slot]->set(no_index_, x[0]); break;
      case Form::swap:
        variables_[slot]->trade(*variables_[statement.operands[0].slot], statement.way);
        break;
      case Form::store: arrays_[slot]->set(x[0].as<std::int64_t>(), x[1]); break;
      case Form::tally:
        xl::Atomic(tallies_[x[0].as<std::int64_t>()]).add(x[1].as<std::uint32_t>());
        break;
      case Form::branch: trace_branch(statement, x[0]); break;
      case Form::counted: trace_counted(statement, x); break;
      case Form::break_: xl::break_(); break;
      case Form::continue_: xl::continue_(); break;
      case Form::return_: xl::return_(); break;
      default: values_[slot] = collective(statement.form, x);
    }
  }

  void trace_branch(const Statement& statement, const Term& condition) {
    xl::Branch branch = xl::if_(condition.as<bool>(), [&] { trace(statement.body); });
    if (statement.otherwise.empty()) return;
    xl::Branch(branch).else_([&] { trace(statement.otherwise); });
  }

  void trace_counted(const Statement& loop, const std::vector<Term>& bounds) {
    with_number_type(bounds[0].kind(), [&]<class T>(T) {
      if constexpr (xl::Integer<T>) {
        for (auto counter :
             xl::range(bounds[0].as<T>(), bounds[1].as<T>(), loop.step).unroll(loop.unroll)) {
          values_[loop.slot] = counter;
          trace(loop.body);
        }
      }
    });
  }

  Term collective(Form form, const std::vector<Term>& x) {
    switch (form) {
      case Form::exchange: return exchange(x[0], x[1].as<int>());
      case Form::ballot: return group_->subgroup().ballot(x[0].as<bool>());
      case Form::reduce: return group_->reduce(x[0].as<std::uint32_t>(), std::plus<>{});
      case Form::scan: return group_->inclusive_scan(x[0].as<std::uint32_t>(), std::plus<>{});
      default:
        return with_number_type(x[0].kind(), [&]<class T>(T) {
          return Term(group_->subgroup().shuffle(x[0].as<T>(), x[1].as<int>()));
        });
    }
  }

  Term exchange(const Term& mine, const xl::Value<int>& source) {
    const auto shared = new_array<xl::Shared>(mine.kind(), group_->size());
    shared->set(group_->item(), mine);
    group_->barrier();
    Term theirs = shared->get(source);
    group_->barrier();
    return theirs;
  }

  Cells arrays_;
  xl::InOut<std::uint32_t> tallies_;
  std::vector<Term> values_;
  Cells variables_;
  std::optional<xl::Group> group_;
  xl::Index no_index_;
};

template <class T>
xl::View<T> upload(const Program& program, int array, const xl::Device& device) {
  std::vector<T> host(program.misalignment);
  for (const Datum datum : program.buffers[array]) host.push_back(datum.as<T>());
  return device.buffer(host).slice(program.misalignment, std::ssize(program.buffers[array]));
}

template <class T>
Contents download(const xl::View<T>& view) {
  Contents contents;
  for (const T number : view.read()) contents.push_back(Datum::of(number));
  return contents;
}

/// In the order of `Kind`.
using NumberTypes = std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                               std::uint32_t, std::int64_t, std::uint64_t, float, double>;

/// What a buffer of T holds in a program with halves.
template <class T>
using OrHalf = std::conditional_t<sizeof(T) != 2, T,
                                  std::conditional_t<std::is_signed_v<T>, xl::half, xl::bfloat16>>;

template <class... T>
auto kernel_over(const Program& program, std::tuple<T...> /*types*/) {
  const auto body = [&](xl::In<T>... in, xl::InOut<T>... out, xl::Value<int> argument) {
    Cells buffers;
    (buffers.emplace_back(static_cast<Cell*>(new ArrayCell<T, xl::In<T>>(in))), ...);
    (buffers.emplace_back(static_cast<Cell*>(new ArrayCell<T, xl::InOut<T>>(out))), ...);
    const auto& tallies = std::get<static_cast<int>(Kind::u32)>(std::tie(out...));
    Tracer(program, std::move(buffers), tallies, argument).trace(program.body);
  };
  return xl::Kernel{"random", body};
}

template <class... T>
std::vector<Contents> launch_over(const Program& program, const xl::Device& device,
                                  std::tuple<T...> types) {
  return [&](const xl::View<T>&... in, const xl::View<T>&... out) {
    if (program.has_halves) {
      device.launch(kernel_over(program, std::tuple<OrHalf<T>...>()), program.items,
                    xl::View<OrHalf<T>>(in.raw())..., xl::View<OrHalf<T>>(out.raw())...,
                    program.argument);
    } else {
      device.launch(kernel_over(program, types), program.items, in..., out..., program.argument);
    }
    return std::vector<Contents>{download(in)..., download(out)...};
  }(upload<T>(program, static_cast<int>(kind_of<T>()), device)...,
         upload<T>(program, first_output + static_cast<int>(kind_of<T>()), device)...);
}

}  // namespace

std::vector<Contents> run_on_device(const Program& program, const xl::Device& device) {
  return launch_over(program, device, NumberTypes());
}

xl::ir::Function trace_of(const Program& program, const xl::Traits& traits) {
  return xl::trace::trace_kernel(*kernel_over(program, NumberTypes()).raw(), {}, {traits}).function;
}

}  // namespace conformance
