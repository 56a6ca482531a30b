#include "compare/measure/message.hpp"

#include <cstring>

namespace crosslane::tool {
namespace {

/// Walks over a message's members and hands the bytes of each to `Move`, which saves or fills
/// them. One list of members so serves both directions.
template <class Move>
struct MemberWalk {
  Move move_bytes;

  template <class... T>
  void operator()(T&... members) {
    (visit(members), ...);
  }

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void visit(T& plain) {
    move_bytes(&plain, sizeof(T));
  }

  void visit(std::string& text) {
    resize(text);
    move_bytes(text.data(), text.size());
  }

  template <class T>
  void visit(std::vector<T>& list) {
    resize(list);
    for (T& element : list) visit(element);
  }

  void visit(std::pair<std::string, workloads::Result::Field>& field) {
    std::size_t index = field.second.index();
    (*this)(field.first, index);
    const std::array<workloads::Result::Field, 4> blanks{std::int64_t{0}, 0.0, std::string(),
                                                         std::uint64_t{0}};
    if (index != field.second.index()) field.second = blanks.at(index);
    std::visit(*this, field.second);
  }

  void visit(Tunable& tunable) { (*this)(tunable.name, tunable.value); }
  void visit(KernelReport& kernel) { (*this)(kernel.name, kernel.source, kernel.resources); }
  void visit(UnavailableBackend& absent) { (*this)(absent.backend, absent.reason); }

  void visit(DeviceInfo& info) {
    (*this)(info.id, info.backend, info.index, info.name, info.kind, info.driver, info.compiler,
            info.compiler_options, info.memory_bytes, info.max_buffer_bytes, info.cache_bytes,
            info.shares_host_memory, info.simulated, info.traits);
  }

  void visit(workloads::Facts& facts) {
    (*this)(facts.size, facts.type, facts.cost.bytes, facts.cost.operations, facts.cost.amount,
            facts.cost.unit, facts.iterative);
  }

  void visit(Row& row) {
    (*this)(row.workload, row.facts, row.input_hash, row.device, row.peer, row.status, row.reason,
            row.notes, row.samples, row.verdict, row.output_hash, row.seconds, row.spread,
            row.tunables, row.solution_seconds, row.result.fields, row.out_of_memory,
            row.transfer_noise, row.kernels, row.step_kernels, row.step_work, row.kernel_files);
  }

  void visit(TuneTrial& trial) {
    (*this)(trial.tunables, trial.status, trial.seconds, trial.reason);
  }

  void visit(TuneResult& result) {
    (*this)(result.tunables, result.default_seconds, result.seconds, result.trials,
            result.out_of_time, result.saved);
  }

  void visit(Message& message) {
    (*this)(message.kind, message.row, message.seconds, message.devices.devices,
            message.devices.unavailable, message.ceilings, message.text, message.exit_code,
            message.tuning);
  }

  template <class List>
  void resize(List& list) {
    std::size_t size = list.size();
    visit(size);
    list.resize(size);
  }
};

template <class Move>
void walk_members(Message& message, Move move_bytes) {
  MemberWalk<Move>{move_bytes}(message);
}

}  // namespace

std::string encode(Message message) {
  std::string bytes(sizeof(std::size_t), '\0');
  walk_members(message, [&](const void* from, std::size_t count) {
    bytes.append(static_cast<const char*>(from), count);
  });
  const std::size_t length = bytes.size();
  std::memcpy(bytes.data(), &length, sizeof(length));
  return bytes;
}

std::optional<Message> decode(std::string& bytes) {
  std::size_t length = 0;
  if (bytes.size() < sizeof(length)) return std::nullopt;
  std::memcpy(&length, bytes.data(), sizeof(length));
  if (bytes.size() < length) return std::nullopt;
  Message message;
  std::size_t at = sizeof(length);
  walk_members(message, [&](void* to, std::size_t count) {
    at += bytes.copy(static_cast<char*>(to), count, at);
  });
  bytes.erase(0, length);
  return message;
}

}  // namespace crosslane::tool
