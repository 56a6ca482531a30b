#pragma once

// A plan says what a kernel computes at one position of its launch. It holds no size and no
// coefficient, so its bytes are the key under which the kernel is kept.

#include "core/algorithms/record_variable.hpp"
#include "core/models/shapes.hpp"

#include <crosslane/border.hpp>

#include <map>
#include <mutex>

namespace crosslane::models {

using detail::Record;
using detail::RecordVariable;

/// The place of a step in its plan.
using StepId = std::int16_t;
inline constexpr StepId no_step = -1;

struct Step {
  enum class Kind : std::uint8_t {
    /// The launch's coordinate `number`.
    position,
    /// The bits in `number`.
    constant,
    /// The scalar argument `number`.
    argument,
    /// The coordinate that stands in for operand 0 on an axis as long as operand 1, and whether it
    /// stands for itself. With a `number` of 1 it does so throughout the plan's interior.
    stand_in,
    is_inside,
    /// The field at byte `number` of an element. Operand 0 counts buffers; coordinates follow.
    load,
    operation,
    /// Calls the `ElementFunction` whose address is `number`.
    function,
  };

  Kind kind = Kind::constant;
  detail::Type type = detail::Type::i64;
  detail::Op op = detail::Op::add;
  Border border = Border::clamp;
  std::array<StepId, 6> operands{no_step, no_step, no_step, no_step, no_step, no_step};
  std::uint64_t number = 0;

  friend bool operator==(const Step&, const Step&) = default;
};

struct Outcome {
  StepId value = no_step;
  /// Where it goes, as a load that would read it there. A fold adds the coordinates.
  Step place;
  /// For a fold; `op` counts only if that has no function of its own.
  detail::Op op = detail::Op::add;
  std::uint64_t identity = 0;
};

struct Plan {
  std::vector<Step> steps;
  std::vector<detail::BufferForm> buffers;
  std::vector<Outcome> outcomes;
  /// The steps that give the first x of the interior and the first after it, if there is one.
  std::array<StepId, 2> interior{no_step, no_step};

  /// Adds a step unless the plan has its like.
  StepId add(const Step& step);
  StepId add_operation(detail::Op op, detail::Type type, std::initializer_list<StepId> operands);
  [[nodiscard]] std::string key() const;
};

/// A plan with the arguments of one launch.
struct Job {
  Plan plan;
  builder::Arguments arguments;

  StepId add_buffer(const Squeezed& squeezed, detail::Access access);
  StepId add_argument(detail::Type type, std::uint64_t bits);
  StepId add_constant(std::int64_t number);
  /// Arguments for a distance, and for a length, which is not negative. A small one has its range
  /// told to the compiler, which then counts in 32 bits.
  StepId add_distance(std::int64_t distance);
  StepId add_length(std::int64_t length);
  /// A load from `buffer`; `position` has a step for each axis.
  Step load_from(StepId buffer, const Squeezed& squeezed, const std::array<StepId, 3>& position,
                 detail::Type type, std::size_t offset = 0);
};

/// A plan while its kernel is traced. Constructing it declares the kernel's arguments.
class TracedPlan {
 public:
  using Position = std::array<builder::Value, 3>;

  explicit TracedPlan(const Plan& plan);

  /// The value of each outcome. `in_interior` promises that x lies there.
  [[nodiscard]] Record outcomes_at(const Position& position, bool in_interior = false) const;
  void store_outcomes(const Position& position, const Record& outcomes) const;

  /// The value of a step that needs no load.
  [[nodiscard]] builder::Value index_step(StepId id, const Position& position = {}) const;
  [[nodiscard]] builder::Place place_at(const Step& load, builder::Value index) const;

 private:
  [[nodiscard]] builder::Place place_of(const Step& load,
                                        std::span<const builder::Value> values) const;
  [[nodiscard]] builder::Value value_of(const Step& step, std::span<const builder::Value> values,
                                        const Position& position, bool in_interior) const;

  const Plan& plan_;
  std::vector<builder::Memory> buffers_;
  std::vector<builder::Value> scalars_;
};

/// While tracing: the constant with these bits.
builder::Value traced_bits(detail::Type type, std::uint64_t bits);

/// The kernels that were used last, for all devices. Any thread may use it.
class KernelShelf {
 public:
  builder::Kernel find(const std::string& key, const std::function<builder::Kernel()>& make);

 private:
  struct Entry {
    builder::Kernel kernel;
    std::uint64_t last_use;
  };

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::uint64_t uses_ = 0;
};

}  // namespace crosslane::models
