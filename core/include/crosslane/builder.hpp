#pragma once

// Describes a kernel whose types are known only at run time, and launches it. The C++ kernel
// language, the models and every other front end record through these calls.
//
// A kernel's function calls them while it is traced, on the tracing thread. Each checks its
// operands, and throws a `UsageError` that names the line `where`. Nothing converts by itself.
// Outside a trace, those for values, variables and control flow act at once, on the host.

#include <crosslane/detail/lifetime.hpp>
#include <crosslane/detail/types.hpp>
#include <crosslane/error.hpp>
#include <crosslane/traits.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace crosslane {

class Device;
class Queue;
struct LaunchSize;

struct KernelOptions {
  /// Overrides the device's math mode.
  std::optional<Math> math = std::nullopt;
  /// The function runs only at the first launch, so nothing notices when what it read has changed,
  /// or when a traced branch or loop assigns to a variable of the host.
  bool trace_once = false;
};

namespace detail {

struct RawView;

/// What the runtime knows of a kernel.
class KernelDefinition {
 public:
  KernelDefinition(std::string kernel_name, KernelOptions kernel_options, Location location)
      : name(std::move(kernel_name)), options(kernel_options), where(location) {}
  KernelDefinition(const KernelDefinition&) = delete;
  KernelDefinition& operator=(const KernelDefinition&) = delete;
  virtual ~KernelDefinition() = default;

  virtual void trace(std::string_view fixed) const = 0;

  const std::string name;
  const KernelOptions options;
  const Location where;
};

}  // namespace detail

namespace builder {

using detail::Access;
using detail::AtomicOp;
using detail::Op;
using detail::Type;

// Types, and numbers of the host.

int size_of(Type type);
/// Such as "f32".
std::string_view name_of(Type type);

/// A number and its type. The bits of a signed integer are sign-extended.
struct Literal {
  Type type;
  std::uint64_t bits;
};

template <detail::Leaf T>
constexpr Literal literal(T number) {
  if constexpr (Real16<T>) {
    return {detail::type_of<T>, number.bits()};
  } else if constexpr (Real<T>) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    return {detail::type_of<T>, std::bit_cast<Bits>(number)};
  } else {
    return {detail::type_of<T>, static_cast<std::uint64_t>(+number)};
  }
}

/// As `convert` does it in a kernel.
Literal converted(Literal number, Type to);
/// A floating-point type takes any number, and another type the integers that it holds.
bool fits(Literal number, Type type);
std::string to_string(Literal number);

// Handles. Each is valid until the branch or loop in which it was made ends.

template <class Tag>
struct Handle {
  std::uint32_t id = 0;
  std::uint32_t trace = 0;
  /// Outside a kernel, the number itself.
  std::uint64_t bits = 0;
};

/// A scalar that never changes.
using Value = Handle<struct ValueTag>;
/// A scalar of one item that branches and loops may change.
using Variable = Handle<struct VariableTag>;
/// Elements along one or more axes. Axis 0 is x, whose elements are neighbours.
using Memory = Handle<struct MemoryTag>;
/// The body of a branch or loop.
using Region = Handle<struct RegionTag>;

// Lines and errors.

/// While it lives, this thread is in a routine that was called at `where`. Statements that are
/// recorded meanwhile have that caller, and outside a trace so have the errors of launches.
class CalledFrom {
 public:
  explicit CalledFrom(Location where);
  CalledFrom(const CalledFrom&) = delete;
  CalledFrom& operator=(const CalledFrom&) = delete;
  ~CalledFrom();

 private:
  detail::HostCall call_;
  /// Null within a trace.
  const detail::HostCall** innermost_ = nullptr;
};

/// Throws a `UsageError` in the form of the builder's own. It needs no trace.
[[noreturn]] void refuse(Location where, std::string_view reason);

// Parameters. A launch gives the scalars, and the buffers, in the order of these calls.

Value scalar_parameter(Type type, Location where = Location::current());
/// A buffer of 1 to 3 axes. Buffers come before all arrays and messages.
Memory buffer_parameter(Access access, int axes, std::size_t element_bytes,
                        Location where = Location::current());

// Values and variables.

Type type_of(Value value, Location where = Location::current());
/// The least and the greatest that an `i64` can be, as far as the builder can tell.
std::array<std::int64_t, 2> range_of(Value value, Location where = Location::current());

/// `number` as a value of a type that it fits.
Value constant(Type type, Literal number, Location where = Location::current());
/// Any operation but the two conversions. Its operands have one type, which but for a comparison is
/// that of the result; `select` takes a bool before them.
Value apply(Op op, std::span<const Value> operands, Location where = Location::current());
Value apply(Op op, std::initializer_list<Value> operands, Location where = Location::current());
Value convert(Value value, Type to, Location where = Location::current());
Value bit_cast(Value value, Type to, Location where = Location::current());

/// It has the type of `initial` for good.
Variable declare(Value initial, Location where = Location::current());
Value read(Variable variable, Location where = Location::current());
void write(Variable variable, Value value, Location where = Location::current());

// Memory. Indices and extents are `i64`, and count elements.

/// Unwritten elements of one group, and of one item.
Memory shared_array(std::int64_t count, std::size_t element_bytes,
                    Location where = Location::current());
Memory private_array(std::int64_t count, std::size_t element_bytes,
                     Location where = Location::current());
/// Elements that are compiled into the kernel.
Memory table(std::span<const std::byte> bytes, std::size_t element_bytes,
             Location where = Location::current());

Value extent_of(Memory memory, int axis, Location where = Location::current());
/// The elements at `index` along the last axis: a plane of a box, or a row of a plane.
Memory slice(Memory memory, Value index, Location where = Location::current());

/// The scalar that lies `offset` bytes into an element of a memory with one axis.
struct Place {
  Memory memory;
  Value index;
  std::size_t offset = 0;
};

Value load(const Place& place, Type type, Location where = Location::current());
void store(const Place& place, Value value, Location where = Location::current());
/// Returns what was there. `load` has no operand, `compare_exchange` two, and the others one.
Value atomic(AtomicOp op, const Place& place, Type type, std::initializer_list<Value> operands,
             Order order, Scope scope, Location where = Location::current());
void fence(Scope scope, Location where = Location::current());

// Control flow. What follows a `begin` belongs to its region, up to the `end` of that.

Region begin_if(Value condition, Location where = Location::current());
/// Directly after the end of `then_region`.
Region begin_else(Region then_region, Location where = Location::current());
/// Repeats until a jump leaves it.
Region begin_loop(Location where = Location::current());

struct CountedLoop {
  Region body;
  Value counter;
};

/// Counts from `first` to just short of `limit`: down if `step` is a negative constant. `unroll` is
/// a hint to the device's compiler, or 0.
CountedLoop begin_for(Value first, Value limit, Value step, int unroll = 0,
                      Location where = Location::current());
void end(Region region);

enum class Jump : std::uint8_t { break_loop, continue_loop, exit_kernel };
void jump(Jump kind, Location where = Location::current());

/// While it lives, a jump out of what is recorded meanwhile is refused for this reason.
class NoWayOut {
 public:
  explicit NoWayOut(std::string reason);
  NoWayOut(const NoWayOut&) = delete;
  NoWayOut& operator=(const NoWayOut&) = delete;
  ~NoWayOut();
};

// Items and groups.

/// Makes the kernel a group kernel, each of whose groups `covers` so much of a launch's extent.
void declare_groups(std::array<int, 3> size, std::array<std::int64_t, 3> covers,
                    Location where = Location::current());

/// All are `i64` but `item_in_group`, an `i32`. The last three need groups.
enum class Coordinate : std::uint8_t { item, extent, item_in_group, group, group_count };
Value coordinate(Coordinate which, int dimension, Location where = Location::current());
/// The item's place among all of its group, as an `i32`.
Value local_id(Location where = Location::current());

void barrier(Location where = Location::current());
/// `value` as it is in a lane of the subgroup. The lane is an `i32`, taken modulo the width.
Value shuffle(Value value, Value lane, Location where = Location::current());
/// A `u64` with a bit for each lane in which `predicate` holds.
Value ballot(Value predicate, Location where = Location::current());

// Messages, with a `{}` in the format for each value.

void print(std::string_view format, std::span<const Value> values,
           Location where = Location::current());
void check(Value condition, std::string_view format, std::span<const Value> values,
           Location where = Location::current());

// Kernels and launches.

/// Copies share their compiled code.
class Kernel {
 public:
  /// `function(fixed)` records the kernel. It runs for each device and each value of
  /// `Arguments::fixed`, and again at some later launches, where it must record the same.
  template <std::invocable<std::string_view> Function>
  Kernel(std::string name, Function function, KernelOptions options = {},
         Location where = Location::current())
      : definition_(std::make_shared<Definition<Function>>(std::move(name), std::move(function),
                                                           options, where)) {}

  [[nodiscard]] const std::string& name() const { return definition_->name; }
  [[nodiscard]] const auto& definition() const { return definition_; }

 private:
  template <class Function>
  class Definition final : public detail::KernelDefinition {
   public:
    Definition(std::string kernel_name, Function function, KernelOptions kernel_options,
               Location location)
        : KernelDefinition(std::move(kernel_name), kernel_options, location),
          function_(std::move(function)) {}

    void trace(std::string_view fixed) const override { function_(fixed); }

   private:
    Function function_;
  };

  detail::Held<const detail::KernelDefinition> definition_;
};

/// A view that knows only the size of its elements, as `View::raw` gives it.
using View = detail::RawView;

/// `count` unwritten elements.
View allocate(const Device& device, std::int64_t count, std::size_t element_bytes);

struct Arguments {
  std::vector<View> buffers;
  /// Each has the very type of its parameter.
  std::vector<Literal> scalars;
  /// Whatever else the kernel's function depends on, such as the types of the arguments.
  std::string fixed;
};

/// As `Queue::launch`. Arguments that do not suit the parameters are a `UsageError`.
void launch(const Queue& queue, const Kernel& kernel, const LaunchSize& size,
            const Arguments& arguments);

/// What a kernel amounts to, once that which has no effect is gone.
struct Outline {
  std::int64_t statements = 0;
  /// Of private arrays and tables.
  std::int64_t array_bytes = 0;
  /// Whether it has groups, or asks for its item's position.
  bool knows_its_place = false;
};

/// Traces the kernel for no device, which shows its mistakes before any launch.
Outline outline(const Kernel& kernel, std::string_view fixed = {});

}  // namespace builder
}  // namespace crosslane
