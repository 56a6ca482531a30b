#include "core/compiler/trace/transcript.hpp"

#include "core/compiler/trace/trace.hpp"

#include <algorithm>

namespace crosslane::trace {

/// Values, variables and arrays are numbered anew, so that a body that is left out leaves no gap.
class Transcript::Writer {
 public:
  Writer(const TracedKernel& recorded, std::optional<Site> left_out)
      : recorded_(recorded),
        function_(recorded.function),
        left_out_(left_out),
        values_(function_.values.size()),
        variables_(function_.variables.size()),
        arrays_(function_.memories.size()) {}

  std::vector<Entry> write() && {
    write_region(function_.body);
    if (!left_out_) describe_launches();
    end_entry(function_.where);
    return std::move(entries_);
  }

 private:
  template <class... T>
  void add(T... numbers) {
    const std::array words{static_cast<std::uint64_t>(numbers)...};
    bytes_.append(reinterpret_cast<const char*>(words.data()), sizeof(words));
  }

  void end_entry(ir::Location where) {
    entries_.push_back({std::hash<std::string>{}(bytes_), where});
    bytes_.clear();
  }

  void add_value(ir::Id id) {
    const ir::ValueInfo& value = function_.values[id];
    add(value.type, value.origin, value.is_leaf() ? value.payload : values_[id]);
  }

  void add_memory(std::uint32_t id) {
    const ir::Memory& memory = function_.memories[id];
    if (memory.space == ir::Space::global) return add(memory.argument);
    if (arrays_[id] == 0) {
      arrays_[id] = ++named_;
      add(memory.space, memory.bytes, memory.element_bytes);
      bytes_ += memory.contents;
    }
    add(arrays_[id]);
  }

  /// Messages are numbered through all bodies.
  [[nodiscard]] bool stores_message_number(const ir::Statement& statement) const {
    if (statement.kind != ir::Kind::store || !left_out_) return false;
    const ir::Memory& memory = function_.memories[statement.target];
    return memory.space == ir::Space::global && memory.argument == recorded_.buffers.size();
  }

  void write_statement(const ir::Statement& statement) {
    add(statement.kind, statement.op, statement.atomic, statement.order, statement.scope,
        statement.unroll, statement.axes, statement.offset);
    if (!stores_message_number(statement)) {
      for (const ir::Id operand : statement.operands) add_value(operand);
    }
    for (const ir::Id result : statement.results) {
      values_[result] = ++named_;
      add_value(result);
    }
    if (statement.kind == ir::Kind::declare) variables_[statement.target] = ++named_;
    if (statement.kind == ir::Kind::read || statement.kind == ir::Kind::write)
      add(variables_[statement.target]);
    if (statement.is_access()) add_memory(statement.target);
    end_entry(statement.where);
  }

  void write_region(const ir::Region& region) {
    for (const ir::Statement& statement : region) {
      write_statement(statement);
      for (std::size_t arm = 0; arm < statement.regions.size(); ++arm) {
        if (Site{statement.where, arm} != left_out_) write_region(statement.regions[arm]);
        end_entry(statement.where);
      }
    }
  }

  void describe_launches() {
    const ir::GroupShape group = function_.group.value_or(ir::GroupShape{});
    for (std::size_t d = 0; d < 3; ++d) add(group.size[d], group.covers[d]);
    for (const MessageFormat& message : recorded_.messages) bytes_ += message.text;
    bytes_ += recorded_.shared;
  }

  const TracedKernel& recorded_;
  const ir::Function& function_;
  std::optional<Site> left_out_;
  std::vector<std::uint32_t> values_, variables_, arrays_;
  std::uint32_t named_ = 0;
  std::string bytes_;
  std::vector<Entry> entries_;
};

Transcript::Transcript(const TracedKernel& recorded, std::optional<Site> left_out)
    : entries_(Writer(recorded, left_out).write()) {}

std::optional<ir::Location> Transcript::first_difference(const Transcript& other) const {
  const auto [mine, theirs] =
      std::ranges::mismatch(entries_, other.entries_, {}, &Entry::digest, &Entry::digest);
  if (mine != entries_.end()) return mine->where;
  if (theirs != other.entries_.end()) return theirs->where;
  return std::nullopt;
}

}  // namespace crosslane::trace
