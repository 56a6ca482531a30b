#include "core/compiler/trace/messages.hpp"

#include "core/compiler/ir/evaluate.hpp"
#include "core/compiler/ir/kernel_error.hpp"
#include "core/compiler/trace/recorder.hpp"
#include "core/support/warning.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace crosslane::trace {
namespace {

// A record is its format's number plus one, then two words for each value. A failed check's
// record ends with the item's position.
constexpr std::size_t most_values = 32;
constexpr std::size_t printed_words_at = 0;
constexpr std::size_t failure_claimed_at = 1;
constexpr std::size_t failure_at = 2;
constexpr std::size_t first_print_at = failure_at + 1 + 2 * (most_values + 3);
constexpr std::size_t print_capacity = std::size_t{1} << 20;

ir::Bits value_in(std::span<const std::uint32_t> record, std::size_t index) {
  return record[1 + 2 * index] | ir::Bits{record[2 + 2 * index]} << 32U;
}

std::string format_record(const MessageFormat& format, std::span<const std::uint32_t> record) {
  fmt::dynamic_format_arg_store<fmt::format_context> values;
  for (std::size_t i = 0; i < format.types.size(); ++i) {
    const ir::Type type = format.types[i];
    const ir::Bits bits = value_in(record, i);
    if (type == ir::Type::boolean) {
      values.push_back(bits != 0);
    } else if (type == ir::Type::f32 || ir::is_half(type)) {
      values.push_back(static_cast<float>(ir::float_value(type, bits)));
    } else if (type == ir::Type::f64) {
      values.push_back(ir::float_value(type, bits));
    } else {
      values.push_back(ir::integer_value(type, bits));
    }
  }
  return fmt::vformat(format.text, values);
}

/// Records the statements that write one message.
class MessageWriter {
 public:
  MessageWriter(Recorder& recorder, MessageFormat format, std::span<const builder::Value> values)
      : out_(recorder.builder()) {
    if (values.size() > most_values)
      recorder.refuse(fmt::format("a message takes at most {} values", most_values));
    for (const builder::Value value : values) {
      values_.push_back(recorder.resolve(value));
      format.types.push_back(out_.type(values_.back()));
    }
    format.where = out_.where();
    try {
      format_record(format, std::vector<std::uint32_t>(first_print_at));
    } catch (const fmt::format_error& error) {
      recorder.refuse(
          fmt::format("the format \"{}\" does not suit its values: {}", format.text, error.what()));
    }
    const auto argument = static_cast<std::uint32_t>(recorder.result().buffers.size());
    if (recorder.result().messages.empty()) out_.add_memory({.argument = argument});
    const std::vector<ir::Memory>& memories = out_.function().memories;
    const auto buffer = std::ranges::find_if(memories, [&](const ir::Memory& memory) {
      return memory.space == ir::Space::global && memory.argument == argument;
    });
    buffer_ = static_cast<std::uint32_t>(buffer - memories.begin());
    recorder.result().messages.push_back(std::move(format));
    number_ = recorder.result().messages.size();
  }

  void write_print() {
    const auto has_room = [&](ir::Id used) {
      return out_.with_constant(ir::Op::less_equal, used, print_capacity - length());
    };
    // Looking first keeps the counter from wrapping around. It ends above the capacity if full.
    out_.if_then(out_.with_constant(ir::Op::less_equal,
                                    atomic(ir::AtomicOp::add, printed_words_at, 0), print_capacity),
                 [&] {
                   const ir::Id used = atomic(ir::AtomicOp::add, printed_words_at, length());
                   out_.if_then(has_room(used), [&] {
                     write_record(out_.with_constant(ir::Op::add, out_.convert(used, ir::Type::i64),
                                                     first_print_at));
                   });
                 });
  }

  void write_check(ir::Id condition) {
    for (std::uint64_t d = 0; d < 3; ++d)
      values_.push_back(out_.leaf(ir::Origin::item, ir::Type::i64, d));
    out_.if_then(out_.compute(ir::Op::bit_not, ir::Type::boolean, {condition}), [&] {
      const ir::Id claimed = atomic(ir::AtomicOp::exchange, failure_claimed_at, 1);
      out_.if_then(out_.with_constant(ir::Op::equal, claimed, 0),
                   [&] { write_record(out_.integer(ir::Type::i64, failure_at)); });
    });
  }

 private:
  [[nodiscard]] std::size_t length() const { return 1 + 2 * values_.size(); }

  ir::Id atomic(ir::AtomicOp op, std::size_t at, std::size_t operand) {
    return out_.append(
        {.kind = ir::Kind::atomic,
         .operands = {out_.integer(ir::Type::i64, at), out_.integer(ir::Type::u32, operand)},
         .target = buffer_,
         .atomic = op},
        ir::Type::u32);
  }

  void write_record(ir::Id start) {
    std::size_t written = 0;
    const auto write = [&](ir::Id word) {
      out_.store(buffer_, out_.with_constant(ir::Op::add, start, written++),
                 out_.convert(word, ir::Type::u32));
    };
    write(out_.integer(ir::Type::u32, number_));
    for (ir::Id value : values_) {
      const ir::Type type = out_.type(value);
      if (ir::is_float(type))
        value = out_.compute(ir::Op::bit_cast, ir::unsigned_of_size(ir::size_of(type)), {value});
      const ir::Id bits = out_.convert(value, ir::Type::u64);
      write(bits);
      write(out_.with_constant(ir::Op::shift_right, bits, 32));
    }
  }

  ir::Builder& out_;
  std::vector<ir::Id> values_;
  std::uint32_t buffer_ = 0;
  std::size_t number_ = 0;
};

void deliver_prints(std::span<const MessageFormat> formats,
                    std::span<const std::uint32_t> records) {
  std::string text;
  while (!records.empty() && records[0] != 0) {
    const MessageFormat& format = formats[records[0] - 1];
    text += format_record(format, records) + '\n';
    records = records.subspan(1 + 2 * format.types.size());
  }
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

}  // namespace

std::size_t message_words(std::span<const MessageFormat> formats) {
  return first_print_at +
         (std::ranges::all_of(formats, &MessageFormat::is_check) ? 0 : print_capacity);
}

void deliver_messages(std::span<const MessageFormat> formats,
                      std::span<const std::uint32_t> words) {
  deliver_prints(formats, words.subspan(first_print_at));
  if (words[printed_words_at] > print_capacity) {
    support::warn("a launch printed more than its 4 MiB of records hold; the rest is left out");
  }
  if (words[failure_claimed_at] == 0) return;
  const std::span record = words.subspan(failure_at);
  const MessageFormat& format = formats[record[0] - 1];
  const std::size_t position = format.types.size();
  throw ir::KernelError(
      format.where, fmt::format("check failed in item ({}, {}, {}): {}", value_in(record, position),
                                value_in(record, position + 1), value_in(record, position + 2),
                                format_record(format, record)));
}

}  // namespace crosslane::trace

namespace crosslane::builder {

void print(std::string_view format, std::span<const Value> values, Location where) {
  trace::MessageWriter(trace::Recorder::at(where), {.text = std::string(format)}, values)
      .write_print();
}

void check(Value condition, std::string_view format, std::span<const Value> values,
           Location where) {
  trace::Recorder& recorder = trace::Recorder::at(where);
  const ir::Id holds = recorder.resolve(condition, Type::boolean, "the condition");
  trace::MessageWriter(recorder, {.text = std::string(format), .is_check = true}, values)
      .write_check(holds);
}

}  // namespace crosslane::builder
