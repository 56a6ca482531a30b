#pragma once

#include "core/compiler/ir/function.hpp"
#include "core/compiler/trace/messages.hpp"
#include "core/compiler/trace/transcript.hpp"

#include <crosslane/device.hpp>

namespace crosslane::trace {

/// What a kernel may ask about while it is traced.
struct Environment {
  Traits traits;
  Math math = Math::standard;
  std::span<const Tunable> overrides;
  /// From the tuner, by their bare names. Each counts only where it is an open tunable's candidate.
  std::span<const Tunable> tuned;
};

/// A tunable that has candidates and no override, outside exact math.
struct OpenTunable {
  std::string name;
  int usual = 0;
  int value = 0;
  std::vector<int> candidates;
};

/// From `first_slot` on, the scalar arguments hold a buffer's extents and then its pitches.
struct BufferParameter {
  int dimensions = 1;
  std::size_t first_slot = 0;
  std::size_t element_bytes = 0;
  ir::Location where;
};

struct ScalarParameter {
  ir::Type type{};
  ir::Location where;
};

struct TracedKernel {
  ir::Function function;
  std::vector<BufferParameter> buffers;
  std::vector<ScalarParameter> scalars;
  /// Of `print` and `check`. If there are any, one more buffer receives their records.
  std::vector<MessageFormat> messages;
  std::vector<Tunable> tunables;
  std::vector<OpenTunable> open;
  int item_group_size = 0;
  bool has_usual_group_size = false;
  /// The bytes that the function of shared tunables made; empty for a kernel.
  std::string shared;
  /// Of the branches and loops that were recorded, each once.
  std::vector<Site> sites;
  /// Empty unless the host's state is watched.
  Transcript transcript;
};

enum class HostState : std::uint8_t { trusted, watched };

/// Runs the kernel's function and verifies what it recorded.
TracedKernel trace_kernel(const detail::KernelDefinition& kernel, std::string_view fixed,
                          const Environment& environment, HostState host = HostState::trusted);

}  // namespace crosslane::trace
